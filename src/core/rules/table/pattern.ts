import { NO_ID, NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Code } from '../../semantics/codes';
import type { Constant } from '../../semantics/constants/folder';
import { allDefined } from '../../semantics/operations/operation';
import { encodeFloat } from '../../semantics/values/floats';
import { Domain, type ValueType } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';
import type { Argument } from '../notation/functions';
import type { Matcher } from '../matcher';
import { printRule } from '../notation/print';
import { ANY_MODE, FLAGS, isComputed, type Node, type Operation, type PatternRule } from '../notation/tree';
import { typesOf, type ComponentType } from '../notation/types';
import type { Outcome, Simplification, Term } from '../simplification';
import { splatOf } from './lanes';

const DOMAINS = { int: Domain.Integer, float: Domain.Float, bool: Domain.Boolean };

/** A node of a pattern. It refers to others by their index in the order in which they are written. */
interface Place {
  readonly node: Node;
  /** The first that has its name, or else itself. */
  readonly first: number;
  readonly user: number;
  readonly operands: number[];
}

function scalarFor(text: string, { domain, width }: ValueType): bigint | boolean {
  if (domain === Domain.Boolean) return text === 'true';
  return domain === Domain.Float ? encodeFloat(Number(text), width) : BigInt.asUintN(width, BigInt(text));
}

function isLiteral(m: Matcher, id: Id, text: string): boolean {
  if (text === 'undef') return m.ir.opOf(id) === Op.Undef;
  if (text === '+-0') return m.isFloatZero(id);
  const scalar = m.scalar(id);
  if (typeof scalar !== 'bigint') return scalar !== undefined && text === String(scalar);
  return text !== 'true' && text !== 'false' && scalar === scalarFor(text, m.typeOf(id)!);
}

/** Runs one rule of the table. What is not needed to turn an instruction down waits until one fits. */
export class Pattern implements Simplification {
  readonly name: string;
  readonly codes: readonly Code[];
  readonly needs: number | undefined;
  readonly inexact: true | undefined;

  private readonly places: Place[] = [];
  /** What stands at each place, in the attempt that is under way. */
  private readonly values: Id[] = [];
  private root: Inst = NO_INST;
  private types: ReadonlyMap<Node, ComponentType> | undefined;

  constructor(
    private readonly rule: PatternRule,
    readonly reason: string,
  ) {
    const flags = rule.flags.reduce((all, flag) => all | FLAGS.get(flag)!, 0);
    this.name = rule.name;
    this.codes = [rule.pattern.opcode.code];
    this.needs = flags || (rule.types.startsWith('f') && !rule.flags.includes(ANY_MODE)) ? flags : undefined;
    this.inexact = flags ? true : undefined;
  }

  get line(): string {
    return printRule(this.rule);
  }

  match(m: Matcher, inst: Inst): Outcome {
    if (this.places.length === 0) this.place(this.rule.pattern, 0);
    this.root = inst;
    this.values[0] = m.ir.id(inst);
    return this.matchOperands(m, 0, inst, this.rule.pattern);
  }

  private place(node: Node, user: number): number {
    const at = this.values.push(NO_ID) - 1;
    const earlier = node.name ? this.placeOf(node.name) : -1;
    const place: Place = { node, first: earlier < 0 ? at : earlier, user, operands: [] };
    this.places.push(place);
    if (node.kind === 'operation') for (const operand of node.operands) place.operands.push(this.place(operand, at));
    return at;
  }

  private placeOf(name: string): number {
    return this.places.findIndex(({ node }) => node.name === name);
  }

  /** Goes on from a place to the end of the rule, so that a failure anywhere comes back to try another order. */
  private matchFrom(m: Matcher, at: number): Outcome {
    const { places, values } = this;
    for (; at < places.length; at++) {
      const { node, first } = places[at];
      const id = values[at];
      if (node.kind === 'operation') return this.matchOperation(m, at, node);
      if (id !== values[first]) return undefined;
      if (node.kind === 'literal' ? !isLiteral(m, id, node.text) : node.kind === 'constant' && !m.constant(id))
        return undefined;
    }
    return this.conclude(m);
  }

  private matchOperation(m: Matcher, at: number, node: Operation): Outcome {
    const { places, values } = this;
    const id = values[at];
    const { name, code } = node.opcode;
    if (name === 'Splat') return (values[at + 1] = splatOf(m, id)) && this.matchFrom(m, at + 1);
    if (node.isOnce && values.indexOf(id) < at) return undefined;
    const def = node.isOnce ? m.soleDef(id, code, m.ir.def(values[places[at].user])) : m.def(id, code);
    if (!def) return undefined;
    const outcome = this.matchOperands(m, at, def, node);
    if (!outcome) m.lookedThrough.pop();
    return outcome;
  }

  private matchOperands(m: Matcher, at: number, inst: Inst, { opcode }: Operation): Outcome {
    const { values } = this;
    const { operands } = this.places[at];
    for (let i = 0; i < operands.length; i++) values[operands[i]] = m.operand(inst, i);
    const outcome = this.matchFrom(m, at + 1);
    if (outcome || !opcode.commutes) return outcome;
    const first = values[operands[0]];
    values[operands[0]] = values[operands[1]];
    values[operands[1]] = first;
    return this.matchFrom(m, at + 1);
  }

  private conclude(m: Matcher): Outcome {
    for (const { callee, operands } of this.rule.conditions) {
      if (!('holds' in callee)) continue;
      const a = this.compute(m, operands[0]);
      const b = operands.length > 1 ? this.compute(m, operands[1]) : a;
      if (!a || !b || !callee.holds(m, this.root, a, b)) return callee.otherwise;
    }
    if (!this.places.every(({ node }, at) => this.hasType(m, node, this.values[at]))) return undefined;
    const term = this.build(m, this.rule.result);
    // An instruction that is itself the result loses nothing, so it need grant no more than the rule's flags.
    const kept = typeof term === 'number' && !this.inexact ? m.lookedThrough.indexOf(m.ir.def(term)) : -1;
    if (kept >= 0) m.lookedThrough.splice(kept, 1);
    return term;
  }

  private typeOf(node: Node): ComponentType {
    return (this.types ??= typesOf(this.rule)).get(node)!;
  }

  /** The first value that was matched at the type of a node. */
  private peerOf(node: Node): Id {
    const type = this.typeOf(node);
    return this.values[this.places.findIndex((place) => this.typeOf(place.node) === type)];
  }

  private hasType(m: Matcher, node: Node, id: Id): boolean {
    const { domain, widths } = this.typeOf(node);
    const peer = this.peerOf(node);
    if (domain === 'any') return m.typeIdOf(id) === m.typeIdOf(peer);
    const type = m.typeOf(id);
    if (type?.domain !== DOMAINS[domain]) return false;
    return domain === 'bool' || (widths.includes(type.width) && type.width === m.widthOf(peer));
  }

  private build(m: Matcher, node: Node): Term | undefined {
    if (node.kind !== 'operation' || isComputed(node)) return this.compute(m, node);
    const operands = allDefined(node.operands.map((operand) => this.build(m, operand)));
    if (!operands) return undefined;
    // Where only the first operand of a commuting root changes, the second stays where it stood.
    const { opcode } = node;
    const isSameRoot = node === this.rule.result && opcode === this.rule.pattern.opcode && opcode.commutes;
    const isSwapped = isSameRoot && node.operands[1].kind === 'variable' && operands[1] === m.operand(this.root, 0);
    return m.build(
      opcode.code,
      this.root,
      ...(isSwapped ? [operands[1], operands[0], ...operands.slice(2)] : operands),
    );
  }

  private compute(m: Matcher, node: Node): Argument | undefined {
    if (!('operands' in node)) {
      if (node.kind !== 'literal') return this.values[this.placeOf(node.name)];
      const peer = this.peerOf(node);
      return m.filled(m.typeIdOf(peer), scalarFor(node.text, m.typeOf(peer)!));
    }
    const operands = allDefined(node.operands.map((operand) => this.compute(m, operand)));
    if (!operands) return undefined;
    if (node.kind === 'operation') return this.fold(m, node, operands);
    return 'compute' in node.callee ? node.callee.compute(m, this.root, operands[0], operands[1]) : undefined;
  }

  /** A constant keeps its own sign and shape, unless it is combined with another into the type of the result. */
  private fold(m: Matcher, node: Operation, operands: readonly Argument[]): Constant | undefined {
    const isCombined = operands.length > 1 && this.typeOf(node) === this.typeOf(this.rule.pattern);
    const isLikeOperand = !isCombined && this.typeOf(node) === this.typeOf(node.operands[0]);
    const type = m.typeIdOf(isLikeOperand ? operands[0] : this.peerOf(node));
    const constants = operands.map((operand) => m.spread(type, m.constant(operand)!));
    return m.folder.compute(node.opcode.code, type, constants);
  }
}
