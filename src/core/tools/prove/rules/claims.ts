// What must hold for a rule to be right at one choice of types.
import { getOrAdd } from '../../../base/maps';
import {
  ANY_MODE,
  isComputed,
  nodesOf,
  reassociates,
  type Call,
  type Literal,
  type Node,
  type Operation,
} from '../../../rules/notation/tree';
import { faultAt } from '../../../rules/notation/types';
import { Domain } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { BOOL, coneOf, FAULTS, Graph, IS_UNDEFINED, type Expression } from '../model/graph';
import { lanesOf, type Lanes } from '../model/lanes';
import { MEANINGS } from '../model/meanings';
import { isCostly, Query, type Arithmetic } from '../model/query';
import { and, not } from '../model/smt';
import { countFor, type Instance } from './instances';
import { TWINS } from './twins';

/** For one component: wherever all that is `given` holds, `after` may stand for `before`, and all that is `owed` holds. */
export interface Claim {
  readonly before: Expression;
  readonly after: Expression;
  readonly given: readonly Expression[];
  /** That the new side does not fault, and keeps the promises of the flags that it inherits. */
  readonly owed: readonly Expression[];
  readonly arithmetic: Arithmetic;
  readonly ignoresZeroSign: boolean;
}

const isFloat = ({ type }: Expression): boolean => type.domain === Domain.Float;

export function isGuard({ callee }: Call): boolean {
  return 'holds' in callee && callee.isGuard === true;
}

export function inputsOf(expressions: readonly Expression[]): Expression[] {
  return coneOf(expressions).filter(({ kind }) => kind === 'unknown');
}

class Translation {
  readonly graph = new Graph();
  readonly given: Expression[] = [];
  readonly owed: Expression[] = [];
  private readonly named = new Map<string, Lanes>();
  private readonly isReal: boolean;

  constructor(private readonly instance: Instance) {
    this.isReal = reassociates(instance.rule);
  }

  pattern(node: Node): Lanes {
    const make = (): Lanes => {
      if (node.kind === 'operation')
        return this.executed(
          node,
          node.operands.map((operand) => this.pattern(operand)),
          this.given,
        );
      const count = this.instance.countOf(node);
      return Array.from({ length: count }, (_, lane) => {
        const suffix = count > 1 ? `_${lane}` : '';
        return node.kind === 'literal'
          ? this.literal(node, suffix)
          : this.graph.unknown(node.name! + suffix, this.instance.typeOf(node));
      });
    };
    return node.name ? getOrAdd(this.named, node.name, make) : make();
  }

  result(node: Node): Lanes {
    const { graph } = this;
    if (node.kind === 'literal') return [this.literal(node, '')];
    if (!('operands' in node)) return this.named.get(node.name)!;
    const operands = node.operands.map((operand) => this.result(operand));
    if (node.kind === 'call') return this.called(node, operands);
    if (!isComputed(node)) return this.executed(node, operands, this.owed);
    const lanes = this.applied(node, operands);
    for (const lane of lanes) {
      if (lane.isPartial || (this.isReal && isFloat(lane))) this.given.push(graph.not(graph.test(IS_UNDEFINED, lane)));
      if (isFloat(lane) && !this.isReal) this.given.push(graph.not(graph.test(Op.IsNan, lane)));
    }
    return lanes;
  }

  /** An instruction of the shader. `promises` takes what it relies on. */
  private executed(node: Operation, operands: readonly Lanes[], promises: Expression[]): Lanes {
    const { graph, isReal } = this;
    const { flags } = this.instance.rule;
    const lanes = this.applied(node, operands);
    for (const lane of lanes)
      if (MEANINGS.get(node.opcode.code)?.faults ?? (isReal && node.opcode.name === 'FDiv'))
        promises.push(graph.not(graph.test(FAULTS, lane)));
    for (const lane of isReal ? [] : [...operands.flat(), ...lanes].filter(isFloat)) {
      if (flags.includes('NotNaN')) promises.push(graph.not(graph.test(Op.IsNan, lane)));
      if (flags.includes('NotInf')) promises.push(graph.not(graph.test(Op.IsInf, lane)));
    }
    return lanes;
  }

  private applied(node: Operation, operands: readonly Lanes[]): Lanes {
    const { size, typeOf } = this.instance;
    const { name, code, shapes } = node.opcode;
    const count = shapes ? countFor(shapes[0], size) : Math.max(...operands.map(({ length }) => length));
    if (name === 'Splat') return new Array<Expression>(count).fill(operands[0][0]);
    const spread = operands.map((lanes, i) =>
      shapes && lanes.length === 1 ? new Array<Expression>(countFor(shapes[i + 1], size)).fill(lanes[0]) : lanes,
    );
    if (shapes && spread.some((lanes, i) => lanes.length !== countFor(shapes[i + 1], size)))
      throw faultAt(node.column, 'the shapes here do not agree');
    return lanesOf(this.graph, code, { type: typeOf(node), count, rows: size }, spread)!;
  }

  private called(node: Call, operands: readonly Lanes[]): Lanes {
    const { graph, isReal, instance } = this;
    const twin = TWINS[node.callee.name];
    if (!twin) throw faultAt(node.column, `${node.callee.name} has no twin for the solver`);
    const { width } = instance.typeOf(instance.rule.pattern);
    const require = (condition: Expression): void => void this.given.push(condition);
    return Array.from({ length: Math.max(...operands.map(({ length }) => length)) }, (_, lane) => {
      const [a, b] = operands.map((lanes) => lanes[lane % lanes.length]);
      return twin({ graph, width, lane, rows: instance.size, isReal, require }, a, b);
    });
  }

  private literal(node: Literal, suffix: string): Expression {
    const { graph } = this;
    const [type, { text }] = [this.instance.typeOf(node), node];
    if (text === 'undef') return graph.undefined(type);
    if (type === BOOL) return graph.constant(type, text === 'true');
    if (type.domain === Domain.Integer) return graph.constant(type, BigInt(text));
    if (text !== '+-0') return graph.float(type, Number(text));
    return graph.select(
      graph.unknown(`negative${node.column}${suffix}`, BOOL),
      graph.float(type, -0),
      graph.float(type, 0),
    );
  }
}

/** One for each component. None if the types alone make a condition false. */
export function claimsOf(instance: Instance): Claim[] {
  const { rule } = instance;
  const translation = new Translation(instance);
  const [before, after] = [translation.pattern(rule.pattern), translation.result(rule.result)];
  if (after.length > 1 && after.length !== before.length)
    throw faultAt(rule.result.column, 'the result has another shape than the pattern');
  for (const condition of rule.conditions)
    if (!isGuard(condition)) translation.given.push(...translation.result(condition));
  if (translation.given.some(({ kind, bits }) => kind === 'constant' && bits === 0n)) return [];
  const given = [...new Set(translation.given)];
  const owed = [...new Set(translation.owed)].filter((promise) => !given.includes(promise));
  const arithmetics: Arithmetic[] = reassociates(rule)
    ? ['reals']
    : rule.flags.includes(ANY_MODE)
      ? ['ieee', 'flushing']
      : ['ieee'];
  const ignoresZeroSign = rule.flags.includes('NSZ');
  const others = (lane: number): Expression[] => after.filter((each) => each !== after[lane % after.length]);
  return arithmetics.flatMap((arithmetic) =>
    before.map((each, lane) => {
      // What is owed for another component is that one's to show.
      const own = owed.filter((promise) => !others(lane).includes(promise.operands[0].operands[0]));
      return { before: each, after: after[lane % after.length], given, owed: own, arithmetic, ignoresZeroSign };
    }),
  );
}

/** The matcher also tries a commuting operation the other way round, which these claims allow. */
export function swapsOf({ rule, typeOf }: Instance): Claim[] {
  const commuting = nodesOf(rule.pattern)
    .filter((node) => node.kind === 'operation')
    .filter(({ opcode }) => opcode.commutes);
  return commuting.map((node) => {
    const graph = new Graph();
    // Dot and Fma swap only the factors of products.
    const code = MEANINGS.has(node.opcode.code) ? node.opcode.code : Op.FMul;
    const [x, y] = ['x', 'y'].map((name) => graph.unknown(name, typeOf(node.operands[0])));
    const [before, after] = [graph.apply(code, typeOf(node), x, y), graph.apply(code, typeOf(node), y, x)];
    return {
      before,
      after,
      given: [],
      owed: [],
      arithmetic: reassociates(rule) ? 'reals' : 'ieee',
      ignoresZeroSign: false,
    };
  });
}

/** Without what is given of other components, so that equal components make equal queries. */
export function narrowed(claim: Claim): Claim {
  const own = new Set(inputsOf([claim.before, claim.after, ...claim.owed]));
  return { ...claim, given: claim.given.filter((condition) => inputsOf([condition]).every((input) => own.has(input))) };
}

/** Satisfiable where the rule applies. */
export function premisesOf({ before, after, given, owed, arithmetic }: Claim, free?: ReadonlySet<Expression>): Query {
  const kept = new Set(coneOf([after, ...owed]));
  const old = new Set(coneOf([before]));
  const query = new Query({
    arithmetic,
    isFree: (each) => free?.has(each) === true,
    isSettled: (each) => old.has(each) && !kept.has(each),
  });
  for (const condition of given) query.assert(query.value(condition));
  return query;
}

/** The float operations that both sides share. A claim seldom rests on what they compute, and they cost much. */
export function sharedWorkOf({ before, after }: Claim): Set<Expression> {
  const old = new Set(coneOf([before]));
  return new Set(coneOf([after]).filter((each) => old.has(each) && isCostly(each)));
}

/** Satisfiable where the claim fails, if the `free` expressions may be anything. */
export function denialOf(claim: Claim, free?: ReadonlySet<Expression>): Query {
  const query = premisesOf(claim, free);
  const { before, after, owed } = claim;
  return query.assert(not(and(query.refines(before, after, claim), ...owed.map((promise) => query.value(promise)))));
}
