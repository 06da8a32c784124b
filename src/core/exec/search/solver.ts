// Changes the inputs behind a comparison until it comes out another way. Each guess is tried by a run up to there.
import { numberOf } from '../engine/words';
import { integerValue } from '../../ir/constants';
import type { Block, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { decodeFloat } from '../../semantics/values/floats';
import { Domain } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import { Machine } from '../interpreter/machine';
import type { Datum } from '../interpreter/state/values';
import { anyValue, numberBits, STYLE_COUNT, styleOf, type Dice } from '../resources/generate';
import { scalarsOf, type Input } from '../resources/input';
import { toLiteral } from '../resources/literals';
import type { Reading } from '../resources/source';
import { declaredBitsOf, type Shader } from '../shader/shader';
import { componentOf, type DataType } from '../shader/types';
import { DependenceTracer, isComparison, laneOf, SEED, type Decision, type Moment, type Term } from './dependence';

/** A block that a branch should lead to, or what a comparison should give. */
export type Wish = { readonly target: Block } | 'other result' | 'tie';

/** What a run had at a moment. For a branch, `left` is its condition or selector. */
interface Sight {
  readonly isMet: boolean;
  readonly left: number;
  readonly right: number;
}

interface Guess {
  readonly input: Input;
  readonly sight: Sight;
}

/** Undefined if the run did not get there. */
type Probe = (input: Input) => Sight | undefined;

/** For one wish: how many comparisons are turned, and for each how many inputs and seeds are tried. */
const [MAX_ROUNDS, MAX_READINGS, MAX_SEEDS] = [5, 5, 6];
const MAX_SECANT_STEPS = 5;
const MAX_SLICE = 400;

/** In steps: what a step costs with all its terms, and what a run and each value that it is given cost. */
const [TRACE_COST, RUN_COST, VALUE_COST] = [4, 60, 3];

/** A size is from 1 to what every device allows. */
const SIZES = /^(NumWorkgroups|LaunchSize|PatchVertices)| (levels|samples|size)(\[\d\])?$/;
const POSITIONS = /^(first |WorkgroupId|LaunchId)/;
const MAX_SIZE = 4096;

const gapOf = ({ left, right }: Sight): number => left - right;

function isAllowed({ at }: Reading, value: number): boolean {
  if (SIZES.test(at)) return value >= 1 && value <= MAX_SIZE;
  if (at.startsWith('first pixel') && value % 2 !== 0) return false;
  return !POSITIONS.test(at) || (value >= 0 && value < MAX_SIZE);
}

function withValue(input: Input, { at, offset, invocation, type }: Reading, bits: bigint): Input {
  const others = (input.values ?? [])
    .flatMap(scalarsOf)
    .filter((value) => value.at !== at || value.offset !== offset || value.invocation !== invocation);
  return { ...input, values: [...others, { at, offset, invocation, type, value: toLiteral(bits, type) }] };
}

export class Solver {
  /** In steps. */
  work = 0;

  constructor(
    private readonly shader: Shader,
    private readonly specializations: ReadonlySet<string>,
    private readonly dice: Dice,
  ) {}

  trace(input: Input, maxSteps: number): DependenceTracer {
    const tracer = new DependenceTracer(this.shader, input, this.specializations, maxSteps);
    this.work += TRACE_COST * tracer.machine.steps + RUN_COST;
    return tracer;
  }

  /** An input like the traced one on which a decision goes as wished, if one is found. */
  solve(traced: DependenceTracer, first: Decision, wish: Wish): Input | undefined {
    let [{ machine }, decision]: [DependenceTracer, Decision | undefined] = [traced, first];
    const { inst, invocation, occurrence } = first.moment;
    for (let round = 0; decision && round < MAX_ROUNDS; round++) {
      const isOwn = typeof wish === 'string' || this.shader.ir.op(inst) === Op.Switch;
      const comparison = isOwn ? undefined : this.comparisonBehind(decision.term);
      const part = comparison ? { term: comparison, moment: comparison.moment! } : decision;
      const input = this.turn(machine, part, comparison ? 'other result' : wish);
      if (!input || !comparison || comparison === decision.term) return input;
      const again = this.trace(input, 2 * first.moment.steps + 100);
      machine = again.machine;
      if (typeof wish === 'object' && machine.covered.has(wish.target)) return input;
      decision = again.decisions
        .get(inst)
        ?.find(({ moment }) => moment.invocation === invocation && moment.occurrence === occurrence);
    }
    return undefined;
  }

  /** One of the comparisons that hold a condition at its value. */
  private comparisonBehind(condition: Term): Term | undefined {
    const { ir } = this.shader;
    let term = condition;
    while (!term.moment) {
      const op = ir.op(term.inst);
      const isVote = [Op.LogicalAnd, Op.LogicalOr, Op.Any, Op.All].includes(op);
      const { value } = term;
      const causes = term.operands.filter(
        (operand) => typeof operand.value === 'boolean' && (!isVote || operand.value === value),
      );
      if (causes.length === 0) return undefined;
      term = this.dice.pick(causes);
    }
    return term;
  }

  private turn(run: Machine, { term, moment }: Decision, wish: Wish): Input | undefined {
    const { dice } = this;
    const probe = this.probeOf(moment, wish, term.value);
    const { readings, constants, isSeeded } = this.sliceOf(term);
    const { input } = run.inputs;
    const sight = probe(input);
    if (!sight) return undefined;
    let best: Guess = { input, sight };
    // The nearest inputs are the likeliest, but a later attempt should not fail on the same ones.
    const chosen = readings
      .map((reading, i) => ({ reading, rank: (i + 2) * dice.fraction() }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MAX_READINGS);
    for (const { reading } of chosen) if (!best.sight.isMet) best = this.vary(best, reading, probe, constants);
    if (best.sight.isMet) return best.input;
    const pinned = isSeeded ? run.inputRead() : undefined;
    for (let i = 0; pinned && i < MAX_SEEDS; i++) {
      const reseeded = { ...pinned, seed: pinned.seed + STYLE_COUNT * dice.between(1, 1000) };
      if (probe(reseeded)?.isMet) return reseeded;
    }
    return undefined;
  }

  /** The best that can be had by changing one input. */
  private vary(start: Guess, reading: Reading, probe: Probe, constants: readonly number[]): Guess {
    const { dice } = this;
    const { type, bits } = reading;
    const [isFloat, old, seen] = [type.startsWith('f'), numberOf(bits, type), new Set([bits])];
    let best = start;
    const attempt = (value: number): Sight | undefined => {
      if (best.sight.isMet || Number.isNaN(value) || (!isFloat && !Number.isFinite(value))) return undefined;
      const guess = numberBits(value, type);
      if (seen.size === seen.add(guess).size || !isAllowed(reading, numberOf(guess, type))) return undefined;
      const input = withValue(start.input, reading, guess);
      const sight = probe(input);
      if (sight && (sight.isMet || Math.abs(gapOf(sight)) < Math.abs(gapOf(best.sight)))) best = { input, sight };
      return sight;
    };
    if (type === 'bool') {
      attempt(1 - old);
      return best;
    }

    const { left, right } = start.sight;
    for (const [same, other] of [
      [left, right],
      [right, left],
    ]) {
      if (same !== old) continue;
      const step = isFloat ? dice.pick([0.1, 0.001]) * Math.max(Math.abs(other), 0.1) : 1;
      const beyond = other > old ? step : -step;
      for (const value of [other + beyond, other, other - beyond]) attempt(value);
    }

    // The secant method. A float aims a little past the boundary, where rounding cannot decide.
    let [x, gap] = [old, gapOf(start.sight)];
    const aim = isFloat ? -Math.sign(gap) * dice.pick([0.05, 0.002, 0]) * Math.max(Math.abs(right), 0.1) : 0;
    let next = old + dice.pick([1, -1]) * (isFloat ? 0.1 * Math.max(Math.abs(old), 1) : 1);
    if (!isFloat && old === 0) next = 1;
    for (let step = 0; step < MAX_SECANT_STEPS; step++) {
      const sight = attempt(next);
      if (!sight || gapOf(sight) === gap) break;
      const root = next + ((aim - gapOf(sight)) * (next - x)) / (gapOf(sight) - gap);
      [x, gap, next] = [next, gapOf(sight), isFloat ? root : Math.round(root)];
    }
    if (!isFloat && x !== old) for (const value of [x + 1, x - 1]) attempt(value);

    const constant = constants.length > 0 ? dice.pick(constants) : 1;
    const random = numberOf(anyValue(dice, type, styleOf(dice.between(0, STYLE_COUNT - 1))), type);
    const others = isFloat
      ? [-old, dice.pick([old * 30, old / 30, 1])]
      : [
          old ^ constant,
          dice.between(0, 2 ** dice.between(3, 12)),
          dice.pick([-1, right * constant, right << constant, 1 << constant, old + 64]),
        ];
    for (const value of [0, constant, ...others, random]) attempt(value);
    return best;
  }

  /** What a term was computed from, nearest first. */
  private sliceOf(term: Term): { readings: Reading[]; constants: number[]; isSeeded: boolean } {
    const { ir } = this.shader;
    const [slice, readings, constants] = [new Set([term]), new Set<Reading>(), new Set<number>()];
    for (const { inst, operands, reading } of slice) {
      if (reading && reading.type !== 'address') readings.add(reading);
      if (slice.size < MAX_SLICE) for (const operand of operands) slice.add(operand);
      if (!inst || ir.op(inst) === Op.AccessChain || constants.size > 4) continue;
      for (const id of ir.idArgs(inst)) if (ir.opOf(id) === Op.Constant) constants.add(constantNumberOf(ir, id));
    }
    return { readings: [...readings], constants: [...constants], isSeeded: slice.has(SEED) };
  }

  private probeOf(moment: Moment, wish: Wish, before: Datum | undefined): Probe {
    const { shader } = this;
    const look = this.lookAt(moment.inst, moment.lane, wish, before);
    return (input) => {
      let sight: Sight | undefined;
      let passed = 0;
      const machine: Machine = new Machine(shader, input, {
        maxSteps: 2 * moment.steps + 100,
        observer: ({ inst, invocation, value }) => {
          if (inst === moment.inst && invocation === moment.invocation && passed++ === moment.occurrence)
            sight = look(machine, invocation, value);
        },
      });
      while (passed <= moment.occurrence && machine.advance(32));
      this.work += machine.steps + RUN_COST + VALUE_COST * (input.values?.length ?? 0);
      return sight;
    };
  }

  private lookAt(inst: Inst, lane: number, wish: Wish, before: Datum | undefined) {
    const { ir } = this.shader;
    const op = ir.op(inst);
    const isSigned = !opName(op).startsWith('OpU');
    const read = (bits: Datum, { domain, width }: DataType): number => {
      if (typeof bits !== 'bigint') return typeof bits === 'boolean' ? Number(bits) : NaN;
      return domain === Domain.Float ? decodeFloat(bits, width) : Number(isSigned ? BigInt.asIntN(width, bits) : bits);
    };
    const wanted = typeof wish === 'object' && op === Op.Switch ? this.caseFor(inst, wish.target) : 0.5;
    return (machine: Machine, invocation: number, result: Datum | undefined): Sight => {
      const operand = (index: number): number => {
        const found = machine.latestValueOf(ir.arg(inst, index), invocation);
        return found ? read(laneOf(found.value, lane), componentOf(found.type)) : NaN;
      };
      const [left, right] = [operand(0), isComparison(op) ? operand(1) : wanted];
      if (typeof wish === 'object')
        return { isMet: machine.invocations[invocation].block === wish.target, left, right };
      const isTurned = result !== undefined && laneOf(result, lane) === !before;
      return { isMet: wish === 'tie' ? left === right : isTurned, left, right };
    };
  }

  /** A selector that leads to a block. */
  private caseFor(branch: Inst, target: Block): number {
    const { ir } = this.shader;
    const words = ir.args(branch);
    const cases = words.flatMap((word, i) => (i > 1 && ir.isIdArg(branch, i - 1) ? [{ value: word | 0, at: i }] : []));
    const own = cases.find(({ at }) => words[ir.isIdArg(branch, at + 1) ? at + 1 : at + 2] === target);
    return own?.value ?? cases.reduce((most, { value }) => Math.max(most, value), -1) + 1;
  }
}

export function constantNumberOf(ir: Module, constant: Id): number {
  const type = ir.def(ir.typeOf(constant));
  const bits = declaredBitsOf(ir, ir.def(constant));
  return ir.op(type) === Op.TypeFloat ? decodeFloat(bits, ir.literal(type, 0)) : (integerValue(ir, constant) ?? 0);
}
