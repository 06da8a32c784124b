// Two modules that differ in a few instructions may agree only because the inputs hid what those do. This runs both
// again, and compares what corresponding instructions were given.
import { append, getOrAdd, memoized } from '../../../base/maps';
import { isComposite, leavesOf, Machine, type Shader } from '../../../exec';
import { MAX_INVOCATIONS } from '../../../exec/interpreter/state/launch';
import { DependenceTracer, isComparison, MOVES } from '../../../exec/search/dependence';
import { NO_ID, NO_INST, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { isPointerType } from '../../../ir/types';
import { Op } from '../../../spirv/generated/enums';
import { opName } from '../../../spirv/grammar';
import type { Changes } from './changes';
import type { Doubt } from './gate';
import { isOverwritten, storesNothingNew } from './idle-stores';
import { Likeness, likenessesOf, likenessOf } from './likeness';
import { Substitution, type Execution } from './substitution';

const MAX_EXECUTIONS = 100_000;

const ARITHMETIC: ReadonlySet<Op> = new Set([Op.IAdd, Op.FAdd, Op.ISub, Op.FSub, Op.IMul, Op.FMul, Op.FDiv]);
const CANCELLING = [Op.ISub, Op.FSub, Op.BitwiseXor];
const ABSORBING = [Op.IMul, Op.FMul, Op.VectorTimesScalar, Op.BitwiseAnd];
const CARRIERS: ReadonlySet<Op> = new Set([...MOVES, Op.Store, Op.ImageWrite, Op.FunctionCall, Op.ReturnValue]);

/** Such as `x - x` or `x * 0`, which has one value whatever `x` is. */
function isDegenerate(ir: Module, inst: Inst): boolean {
  const [op, ids] = [ir.op(inst), ir.idArgs(inst)];
  if (ids.length === 2 && ids[0] === ids[1]) return isComparison(op) || CANCELLING.includes(op);
  const isZero = (id: Id): boolean =>
    ir.opOf(id) === Op.ConstantComposite
      ? ir.args(ir.def(id)).every(isZero)
      : [Op.Constant, Op.ConstantNull].includes(ir.opOf(id)) && !ir.args(ir.def(id)).some(Boolean);
  return ABSORBING.includes(op) && ids.some(isZero);
}

function greatest(all: readonly Likeness[]): Likeness {
  return all.reduce((most, one) => (one > most ? one : most), Likeness.Equal);
}

export class Contrast {
  /** Instructions of the first module that were given other values than their counterparts, without effect. */
  readonly masking = new Set<Inst>();
  /** Comparisons of the first module that differ from their counterparts only on a tie, and have met none. */
  readonly untied = new Set<Inst>();
  /** Changes that only the code could clear, and does not: another operation on the same operands, or a lost store. */
  private readonly unproven: Inst[] = [];
  private readonly substitutions = new Map<Inst, Substitution[]>();
  private readonly overwritten = new Map<Inst, boolean>();
  private readonly hasSameBlocks: boolean;
  private readonly watched = [new Map<Inst, Inst>(), new Map<Inst, Inst>()];

  constructor(
    private readonly shaders: readonly [Shader, Shader],
    private readonly changes: Changes,
  ) {
    const [a, b] = shaders.map(({ ir }) => ir);
    const [first, second] = changes.sides;
    this.hasSameBlocks = changes.sides.every(({ isRestructured }) => !isRestructured);
    const withoutTie = (op: Op): string => opName(op).replace('ThanEqual', 'Than');
    for (const inst of shaders[0].blocks.flatMap((block) => a.body(block))) {
      const other = changes.counterparts.get(inst)!;
      const isLost = !other && second.changed.size === 0 && a.op(inst) === Op.Store && first.changed.has(inst);
      if (isLost && !storesNothingNew(a, inst) && !this.isOverwritten(inst)) this.unproven.push(inst);
      if (!first.live.has(inst) || !second.live.has(other)) continue;
      const [op, otherOp] = [a.op(inst), b.op(other)];
      const [ids, otherIds] = [this.operandsOf(0, inst), this.operandsOf(1, other)];
      if (ids.length !== otherIds.length || op === Op.Phi) continue;
      const replaced = [...ids.keys()].filter((i) => !this.correspond(ids[i], otherIds[i]));
      if (op !== otherOp) {
        if (replaced.length > 0 || ids.length !== 2) continue;
        const isTie = isComparison(op) && withoutTie(op) === withoutTie(otherOp);
        if (isTie) this.untied.add(inst);
        else if (!this.hasChangedUser(inst)) this.unproven.push(inst);
        if (!isTie) continue;
      }
      if (replaced.length > 0) this.noteSubstitutions(inst, other, replaced);
      this.watched[0].set(inst, inst);
      this.watched[1].set(other, inst);
    }
  }

  get doubts(): Doubt[] {
    const thin = [...this.substitutions].flatMap(([inst, all]) => (all.some(({ isThin }) => isThin) ? inst : []));
    return [
      ...[...this.masking].map((inst): Doubt => [inst, 'masked']),
      ...[...this.untied].map((inst): Doubt => [inst, 'tie']),
      ...(this.masking.size > 0 ? [] : [...this.unproven, ...thin]).map((inst): Doubt => [inst, 'unproven']),
    ];
  }

  /** Takes two runs that showed no difference that counts, and gives the steps that it spent. */
  learn(runs: readonly [Machine, Machine], isEvidence: boolean): number {
    const [ofA, ofB] = runs.map((run, side) => this.executionsOf(run, side));
    const [listsA, listsB] = [ofA, ofB].map((executions) => {
      const lists = new Map<number, Execution[]>();
      for (const execution of executions) append(lists, execution.key, execution);
      return lists;
    });
    const twins = new Map<Execution, Execution | undefined>();
    for (const [key, list] of listsA) {
      const others = listsB.get(key) ?? [];
      // Where the branches have changed, only equal counts suggest that the executions correspond.
      if (this.hasSameBlocks || others.length === list.length) list.forEach((one, i) => twins.set(one, others[i]));
    }
    for (const { inst, operands } of ofA) {
      if (!isEvidence || !this.untied.has(inst)) continue;
      const [left, right] = operands.map((operand) => leavesOf(operand));
      if (left.some((leaf, i) => typeof leaf === 'bigint' && leaf === right[i])) this.untied.delete(inst);
    }
    // Whatever follows the first difference follows from it.
    for (const execution of ofA) {
      const twin = twins.get(execution);
      const likeness = twin ? this.likenessOf(runs[0], execution, twin) : Likeness.Equal;
      if (likeness === Likeness.Apart) this.masking.add(execution.inst);
      if (likeness !== Likeness.Equal) break;
    }
    for (const [own, twin] of isEvidence ? twins : [])
      if (twin) for (const site of this.substitutions.get(own.inst) ?? []) site.learn(runs[0], own, twin);
    return 2 * (runs[0].steps + runs[1].steps) + this.noteDependence(runs);
  }

  private noteSubstitutions(inst: Inst, other: Inst, positions: readonly number[]): void {
    const [a, b] = this.shaders.map(({ ir }) => ir);
    if (this.hasChangedUser(inst) || (a.op(inst) === Op.Store && this.isOverwritten(inst))) return;
    const termsOf = (ir: Module, id: Id): Id[] => (ARITHMETIC.has(ir.opOf(id)) ? ir.args(ir.def(id)) : []);
    const isKept = (x: Id, y: Id): boolean => this.correspond(x, y) && !this.changes.sides[0].changed.has(a.def(x));
    for (const position of positions) {
      const [x, y] = [this.operandsOf(0, inst)[position], this.operandsOf(1, other)[position]];
      if (isPointerType(a, a.typeOf(x)) || isDegenerate(a, a.def(x))) continue;
      // Where `y` stands for `y + z` or the like, or the other way round, no input may reach `z`.
      const [ofX, ofY] = [termsOf(a, x), termsOf(b, y)];
      const [i, j] = [ofX.findIndex((id) => isKept(id, y)), ofY.findIndex((id) => isKept(x, id))];
      const extras = i >= 0 ? [ofX[1 - i], NO_ID] : j >= 0 && [NO_ID, ofY[1 - j]];
      const site = extras ? new Substitution(extras) : new Substitution([x, y], position, [a.id(inst), b.id(other)]);
      append(this.substitutions, inst, site);
    }
  }

  private correspond(x: Id, y: Id): boolean {
    return this.changes.counterparts.get(this.shaders[0].ir.def(x)) === this.shaders[1].ir.def(y);
  }

  /** A value that no input reaches cannot be asked to vary. Gives the steps that it spent. */
  private noteDependence(runs: readonly Machine[]): number {
    const open = [...this.substitutions.values()].flat().filter((site) => !site.hasVaried && !site.dependsOnInput);
    if (open.length === 0) return 0;
    for (const [side, { shader, inputs, steps }] of runs.entries()) {
      const watched = new Set(open.map(({ witnesses }) => witnesses[side]));
      const { dependent } = new DependenceTracer(shader, inputs.input, new Set(), steps, watched);
      for (const site of open) site.dependsOnInput ||= dependent.has(site.witnesses[side]);
    }
    return 2 * (runs[0].steps + runs[1].steps);
  }

  /** One may make up for another result, as when a negation is folded into a comparison. */
  private hasChangedUser(inst: Inst): boolean {
    const [{ ir }, { changed }] = [this.shaders[0], this.changes.sides[0]];
    return ir.users(ir.id(inst)).some((user) => changed.has(user));
  }

  /** Of the first module. What the second lacks does not read it. */
  private isOverwritten(store: Inst): boolean {
    const isKept = (inst: Inst): boolean => this.changes.counterparts.get(inst) !== NO_INST;
    return getOrAdd(this.overwritten, store, () => isOverwritten(this.shaders[0].ir, store, isKept));
  }

  private likenessOf({ program, shader: { ir } }: Machine, a: Execution, b: Execution): Likeness {
    const ids = this.operandsOf(0, a.inst);
    const likeness = greatest(
      a.operands.map((value, i) => {
        if (value === b.operands[i]) return Likeness.Equal;
        const all = likenessesOf(program.types.of(ir.typeOf(ids[i])), value, b.operands[i]);
        // A part of a composite that is only carried along may be of no use to anything.
        return CARRIERS.has(ir.op(a.inst)) && all.includes(Likeness.Equal) ? Likeness.Equal : greatest(all);
      }),
    );
    // A changed instruction may make up for what it is given.
    const [first, second] = this.changes.sides;
    const isChanged = first.changed.has(a.inst) || second.changed.has(b.inst);
    if (!isChanged || likeness !== Likeness.Apart) return likeness;
    if (ir.op(a.inst) === Op.Store) return this.isOverwritten(a.inst) ? Likeness.Equal : likeness;
    if (a.result === undefined || isComposite(a.result) || this.hasChangedUser(a.inst)) return Likeness.Equal;
    return likenessOf({ type: program.types.of(ir.type(a.inst)), value: a.result }, b.result);
  }

  private operandsOf(side: number, inst: Inst): Id[] {
    const { ir, slots } = this.shaders[side];
    return ir.idArgs(inst).filter((id) => slots[id]);
  }

  private executionsOf({ shader, inputs, steps }: Machine, side: number): Execution[] {
    const executions: Execution[] = [];
    const operandsOf = memoized((inst: Inst) => this.operandsOf(side, inst));
    const machine: Machine = new Machine(shader, inputs, {
      maxSteps: steps,
      observer: ({ inst, invocation, value }) => {
        const inA = this.watched[side].get(inst);
        if (!inA || (executions.length >= MAX_EXECUTIONS && !this.substitutions.has(inA))) return;
        const { registers } = machine.invocations[invocation];
        const operands = operandsOf(inst).map((id) => registers[shader.slots[id]]);
        const result = shader.ir.id(inst) ? value : undefined;
        executions.push({ inst, key: inA * MAX_INVOCATIONS + invocation, operands, result });
      },
    });
    machine.advance();
    return executions;
  }
}
