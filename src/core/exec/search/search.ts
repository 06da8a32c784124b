import { branchTargets } from '../../analysis/cfg';
import { memoized } from '../../base/maps';
import type { Block, Id } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';
import type { Machine } from '../interpreter/machine';
import { anyValue, Dice, numberBits, STYLE_COUNT, styleOf } from '../resources/generate';
import type { Input, InputValue, PlainInput } from '../resources/input';
import { toLiteral } from '../resources/literals';
import type { Shader } from '../shader/shader';
import { isComparison } from './dependence';
import { constantNumberOf } from './solver';

/** Larger inputs are not kept for varying. */
const MAX_KEPT_VALUES = 5000;

/** The launch is not the shader's input, and a spec constant may only take what `verify` offers. */
const FIXED_PLACES = /^(first |spec id |WorkgroupId|NumWorkgroups|Launch)| (length|levels|samples|size)(\[\d\])?$/;

interface Candidate {
  readonly input: Input & Required<PlainInput>;
  readonly covered: ReadonlySet<Block>;
}

/** The constants that a condition is computed from, found a few instructions back. */
function constantsBehind({ ir }: Shader, condition: Id): number[] {
  const seen = new Set([condition]);
  const constants: number[] = [];
  for (const id of seen) {
    const def = ir.def(id);
    if (ir.op(def) === Op.Constant) {
      constants.push(constantNumberOf(ir, id));
    } else if (ir.op(def) !== Op.Load && seen.size < 12) {
      for (const operand of ir.idArgs(def)) seen.add(operand);
    }
  }
  return constants.filter(Number.isFinite);
}

/** Offers inputs for a shader: first from seeds, then by varying those that reached new blocks. */
export class InputSearch {
  private readonly covered = new Set<Block>();
  /** How many inputs ago the last new block was reached. */
  staleness = 0;
  /** Also by runs that did not end. */
  private readonly reached = new Set<Block>();
  private readonly candidates: Candidate[] = [];
  private readonly dice: Dice;
  private readonly hintsOf = memoized((block: Block) => this.findHints(block));
  private offered = 0;
  private seeds = 0;

  constructor(
    private readonly shader: Shader,
    private readonly firstSeed: number,
  ) {
    this.dice = new Dice(firstSeed);
  }

  next(): Input {
    const isVaried = ++this.offered > STYLE_COUNT && this.offered % 3 !== 0 && this.candidates.length > 0;
    return isVaried ? this.varied() : { seed: this.firstSeed + this.seeds++ };
  }

  /** Tells how an input did. */
  learn(run: Machine): void {
    const { covered } = run;
    const progress = (): number => this.reached.size + this.covered.size;
    const before = progress();
    for (const block of covered) this.reached.add(block);
    if (run.status === 'finished') for (const block of covered) this.covered.add(block);
    this.staleness = progress() > before ? 0 : this.staleness + 1;
    if (this.staleness === 0) this.keep(run);
  }

  /** Makes a run's input one of those that are varied. */
  keep(run: Machine): void {
    const [read, { covered, inputs }] = [run.inputRead(), run];
    const input = { ...read, values: read.values.filter((value) => !inputs.fixes(value)) };
    if (input.values.length > 0 && input.values.length <= MAX_KEPT_VALUES) this.candidates.push({ input, covered });
  }

  private varied(): Input {
    const { dice, candidates } = this;
    const { input, covered } = dice.fraction() < 0.4 ? candidates.at(-1)! : dice.pick(candidates);
    const open = [...covered].filter((block) => this.isOpen(block));
    // Once every branch has gone both ways, the boundaries of the conditions are still worth a try.
    const targets = open.length > 0 && dice.fraction() < 0.8 ? open : [...covered];
    const hints = [0, 1, 2].flatMap(() => this.hintsOf(dice.pick(targets)));
    const values = [...input.values];
    const free = values.flatMap((value, i) => (FIXED_PLACES.test(value.at) || value.type === 'address' ? [] : [i]));
    const integers = free.filter((i) => !values[i].type.startsWith('f'));
    const changes = free.length > 0 ? dice.between(1, 2 + (free.length >> dice.between(1, 4))) : 0;
    for (let n = 0; n < changes; n++) {
      const index = dice.pick(integers.length > 0 && dice.fraction() < 0.7 ? integers : free);
      values[index] = this.changed(values[index], hints);
    }
    // A new seed gives new answers from outside, and new values wherever the run goes further.
    return { ...input, seed: input.seed + STYLE_COUNT * dice.between(0, 3), values };
  }

  private changed(value: InputValue, hints: readonly number[]): InputValue {
    const { dice } = this;
    const { type } = value;
    if (type === 'bool') return { ...value, value: !value.value };
    const isHinted = hints.length > 0 && dice.fraction() < 0.7;
    const nudge = dice.pick([0, 0, 0, 1, -1]) * (type.startsWith('f') ? 0.01 : 1);
    const bits = isHinted
      ? numberBits(dice.pick(hints) + nudge, type)
      : anyValue(dice, type, styleOf(dice.between(1, STYLE_COUNT - 1)));
    return { ...value, value: toLiteral(bits, type) };
  }

  /** Whether it has a branch that no run has taken. */
  private isOpen(block: Block): boolean {
    const { ir } = this.shader;
    return branchTargets(ir, ir.terminator(block)).some((target) => !this.covered.has(target));
  }

  /** Numbers at which the comparisons and the branch of a block may turn. */
  private findHints(block: Block): readonly number[] {
    const { ir } = this.shader;
    const branch = ir.terminator(block);
    const cases = ir.op(branch) === Op.Switch ? ir.args(branch).filter((_, i) => !ir.isIdArg(branch, i)) : [];
    const comparisons = ir.body(block).filter((inst) => isComparison(ir.op(inst)));
    const conditions = [
      ...comparisons.map((inst) => ir.id(inst)),
      ...(ir.argCount(branch) > 1 ? [ir.arg(branch, 0)] : []),
    ];
    return [...cases, ...conditions.slice(-32).flatMap((id) => constantsBehind(this.shader, id))];
  }
}
