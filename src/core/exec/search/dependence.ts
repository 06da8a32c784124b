// Watches a run, and finds out which inputs the condition of each branch was computed from.
import { append, memoized } from '../../base/maps';
import { decorationValue } from '../../ir/decorations';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import { phisOf } from '../../ir/phis';
import { BuiltIn, Decoration, Op } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import { phiSourcesOf } from '../interpreter/instructions/control';
import { worksByLane } from '../interpreter/instructions/evaluate';
import { compilePure } from '../interpreter/instructions/pure';
import { Machine } from '../interpreter/machine';
import { BufferRegion } from '../interpreter/state/buffers';
import type { Invocation } from '../interpreter/state/invocation';
import { MAX_INVOCATIONS } from '../interpreter/state/launch';
import type { Executed, MemoryAccess } from '../interpreter/state/results';
import { Site } from '../interpreter/state/site';
import { isComposite, leavesOf, mapLeaves, Pointer, type Datum, type Scalar } from '../interpreter/state/values';
import type { Input } from '../resources/input';
import type { Reading } from '../resources/source';
import type { Shader } from '../shader/shader';

/** One execution of an instruction. It can be found again in a run that goes the same way up to there. */
export interface Moment {
  readonly inst: Inst;
  readonly invocation: number;
  /** How often the invocation had run it before. */
  readonly occurrence: number;
  /** Of the whole run up to there. */
  readonly steps: number;
  readonly lane: number;
}

/** How a scalar that depends on the input came about. */
export class Term {
  constructor(
    readonly inst: Inst,
    readonly operands: readonly Term[],
    readonly value?: Datum,
    /** Of a comparison. */
    readonly moment?: Moment,
    /** Of an input. */
    readonly reading?: Reading,
  ) {}
}

/** What samples, ray queries and other answers from outside depend on besides their operands. */
export const SEED = new Term(NO_INST, []);

/** An execution of a branch, or of a comparison, with the term of its condition. */
export interface Decision {
  readonly moment: Moment;
  readonly term: Term;
}

/** These only move scalars about. */
// prettier-ignore
export const MOVES: ReadonlySet<Op> = new Set([
  Op.CopyObject, Op.CopyLogical, Op.CompositeExtract, Op.CompositeInsert, Op.CompositeConstruct, Op.VectorShuffle,
  Op.Transpose,
]);

const ASKS_OUTSIDE = /^Op(Image(Sparse)?(Sample|Fetch|Gather|Dref|Texels)|RayQuery|HitObject|Trace|Execute|Report)/;

const MAX_DECISIONS_KEPT = 8;

export function isComparison(op: Op): boolean {
  return op >= Op.IEqual && op <= Op.FUnordGreaterThanEqual;
}

export function laneOf(value: Datum, lane: number): Datum {
  return isComposite(value) ? value[lane] : value;
}

// A shadow has the shape of its value, with a term in place of each scalar that depends on the input.
const asScalar = (term: Term): Scalar => term as unknown as Scalar;

function termsIn(shadow: Datum): Term[] {
  return (leavesOf(shadow) as unknown[]).filter((leaf) => leaf instanceof Term);
}

function joined(inst: Inst, terms: readonly Term[]): Term | undefined {
  return terms.length > 1 ? new Term(inst, terms) : terms.at(0);
}

type Rule = (executed: Executed, shadows: Datum[], at: Invocation) => Datum | undefined;

export class DependenceTracer {
  readonly machine: Machine;
  /** By branch or comparison: its first few executions that depended on the input, and its last. */
  readonly decisions = new Map<Inst, Decision[]>();
  /** Those of the watched ids that depended on the input. */
  readonly dependent = new Set<Id>();
  private readonly constants: Datum[];
  private readonly shadows: (Datum[] | undefined)[] = [];
  private readonly cells: (Map<number, Term | undefined> | undefined)[] = [];
  private readonly ruleOf = memoized((inst: Inst) => this.makeRule(inst));
  private readonly occurrences = new Map<number, number>();
  private readonly readings: Reading[] = [];

  /** `specializations` are the places of the constants that count as inputs. */
  constructor(
    private readonly shader: Shader,
    input: Input,
    specializations: ReadonlySet<string>,
    maxSteps: number,
    private readonly watched?: ReadonlySet<Id>,
  ) {
    const { ir, slots } = shader;
    this.machine = new Machine(shader, input, { maxSteps, observer: (executed) => this.observe(executed) });
    const { inputs, program } = this.machine;
    const constants = (this.constants = program.registers.slice());
    for (const { inst, at } of shader.specConstants)
      if (specializations.has(at)) constants[slots[ir.id(inst)]] = asScalar(this.inputTerm(inst, inputs.find(at)!));
    for (const inst of shader.globals) {
      const slot = slots[ir.id(inst)];
      if (ir.op(inst) !== Op.SpecConstantOp && ir.op(inst) !== Op.SpecConstantComposite) continue;
      const terms = ir.idArgs(inst).flatMap((id) => termsIn(constants[slots[id]]));
      if (terms.length > 0) constants[slot] = mapLeaves(constants[slot], () => asScalar(new Term(inst, terms)));
    }
    inputs.onRead = (reading) => this.readings.push(reading);
    this.machine.advance();
  }

  private observe(executed: Executed): void {
    const { inst, invocation, result } = executed;
    const shadows = (this.shadows[invocation] ??= this.constants.slice());
    const shadow = this.ruleOf(inst)(executed, shadows, this.machine.invocations[invocation]);
    if (result && shadow !== undefined) shadows[this.shader.slots[result]] = shadow;
    if (this.watched?.has(result) && termsIn(shadows[this.shader.slots[result]]).length > 0) this.dependent.add(result);
    if (this.readings.length > 0) this.readings.length = 0;
  }

  private makeRule(inst: Inst): Rule {
    const { ir, slots } = this.shader;
    const op = ir.op(inst);
    const slotsOf = (ids: readonly Id[]): number[] => ids.map((id) => slots[id]);
    const operands = slotsOf(ir.idArgs(inst)).filter(Boolean);
    const assign = (shadows: Datum[], targets: readonly number[], sources: readonly number[]): undefined => {
      // One phi may take the old value of another.
      for (const [i, shadow] of sources.map((slot) => shadows[slot]).entries()) shadows[targets[i]] = shadow;
    };
    switch (op) {
      case Op.Label: {
        const phis = phisOf(ir, ir.id(inst));
        const [targets, sources] = [slotsOf(phis.map((phi) => ir.id(phi))), phiSourcesOf(this.shader, phis)];
        return (_, shadows, at) => assign(shadows, targets, sources.get(at.previousBlock) ?? []);
      }
      case Op.Phi:
      case Op.FunctionParameter:
      case Op.Branch:
        return () => undefined;
      case Op.FunctionCall: {
        const [targets, sources] = [slotsOf(ir.parameters(ir.arg(inst, 0))), slotsOf(ir.args(inst, 1))];
        return (_, shadows) => assign(shadows, targets, sources);
      }
      case Op.ReturnValue:
        return (_, shadows) => shadows[operands[0]];
      case Op.BranchConditional:
      case Op.Switch:
        return (executed, shadows) => {
          this.decide(this.momentOf(executed), termsIn(shadows[operands[0]]).at(0));
        };
      case Op.Load:
        return (executed, shadows) => this.load(executed, termsIn(shadows[operands[0]]));
      case Op.Store:
        return ({ accesses }, shadows) => {
          const leaves: unknown[] = leavesOf(shadows[operands[1]]);
          accesses.forEach((cell, i) => this.write(cell, leaves[i] instanceof Term ? leaves[i] : undefined));
        };
      case Op.ArrayLength:
        return ({ value }, _, { registers }) => {
          const pointer = registers[operands[0]];
          const region = pointer instanceof Pointer ? pointer.region : undefined;
          const length = region instanceof BufferRegion && this.machine.inputs.find(`${region.buffer.at} length`);
          return length ? asScalar(this.inputTerm(inst, length)) : value;
        };
      default:
    }
    const site = new Site(this.machine.program, inst);
    const move = MOVES.has(op) && site.type.isSupported && compilePure(site);
    if (move)
      return ({ value }, registers) => (value === undefined ? value : move({ registers, estimator: undefined }));
    const isByLane = worksByLane(ir, inst) || op === Op.Select;
    return isByLane ? this.byLane(inst, operands) : this.asWhole(inst, operands);
  }

  private byLane(inst: Inst, operands: readonly number[]): Rule {
    const op = this.shader.ir.op(inst);
    return (executed, shadows, { registers }) => {
      const first = isComparison(op) ? this.momentOf(executed) : undefined;
      const shadowOf = (value: Datum, lane: number): Datum => {
        const used =
          op === Op.Select ? [operands[0], operands[laneOf(registers[operands[0]], lane) ? 1 : 2]] : operands;
        const terms = used.flatMap((slot) => termsIn(laneOf(shadows[slot], lane)));
        if (terms.length === 0) return value;
        const term = new Term(inst, terms, value, first && { ...first, lane });
        if (term.moment) this.decide(term.moment, term);
        return mapLeaves(value, () => asScalar(term));
      };
      const { value } = executed;
      return value === undefined ? value : isComposite(value) ? value.map(shadowOf) : shadowOf(value, 0);
    };
  }

  /** All that it gives and writes depends on all that it takes and reads. */
  private asWhole(inst: Inst, operands: readonly number[]): Rule {
    const outside = ASKS_OUTSIDE.test(opName(this.shader.ir.op(inst))) ? [SEED] : [];
    return ({ value, accesses }, shadows) => {
      const terms = [
        // An access chain reads the length of an array only to check its index.
        ...(value instanceof Pointer ? [] : this.readings).map((reading) => this.inputTerm(inst, reading)),
        ...accesses.flatMap((cell) => (cell.isWrite ? [] : (this.cells[cell.space]?.get(cell.offset) ?? []))),
        ...operands.flatMap((slot) => termsIn(shadows[slot])),
        ...outside,
      ];
      const term = terms.length > 0 ? new Term(inst, terms, value) : undefined;
      for (const cell of accesses) if (cell.isWrite) this.write(cell, term);
      return term && value !== undefined ? mapLeaves(value, () => asScalar(term)) : value;
    };
  }

  private load({ inst, value, accesses }: Executed, address: readonly Term[]): Datum | undefined {
    if (value === undefined) return value;
    const { ir } = this.shader;
    const inputs = this.readings.map((reading) => this.inputTerm(inst, reading));
    const first = accesses.length > 0 && this.machine.inputs.find('first invocation');
    if (first && isPosition(decorationValue(ir, accesses[0].region.variable, Decoration.BuiltIn)))
      address = [...address, this.inputTerm(inst, first)];
    const isOneEach = inputs.length === accesses.length;
    const all = isOneEach ? undefined : joined(inst, inputs);
    let index = 0;
    return mapLeaves(value, (leaf) => {
      const cell = accesses.at(index++);
      const source = isOneEach ? inputs.at(index - 1) : ((cell && this.cells[cell.space]?.get(cell.offset)) ?? all);
      const term = address.length === 0 ? source : joined(inst, source ? [source, ...address] : address);
      return term ? asScalar(term) : leaf;
    });
  }

  private write({ space, offset }: MemoryAccess, term: Term | undefined): void {
    if (term || this.cells[space]) (this.cells[space] ??= new Map()).set(offset, term);
  }

  private inputTerm(inst: Inst, reading: Reading): Term {
    return new Term(inst, [], undefined, undefined, reading);
  }

  private momentOf({ inst, invocation }: Executed): Moment {
    const key = inst * MAX_INVOCATIONS + invocation;
    const occurrence = this.occurrences.get(key) ?? 0;
    this.occurrences.set(key, occurrence + 1);
    return { inst, invocation, occurrence, steps: this.machine.steps, lane: 0 };
  }

  private decide(moment: Moment, term: Term | undefined): void {
    if (!term) return;
    const kept = this.decisions.get(moment.inst);
    if (kept?.length === MAX_DECISIONS_KEPT) kept.pop();
    append(this.decisions, moment.inst, { moment, term });
  }
}

function isPosition(builtIn: BuiltIn | undefined): boolean {
  return [BuiltIn.LocalInvocationId, BuiltIn.GlobalInvocationId, BuiltIn.LocalInvocationIndex].includes(builtIn!);
}
