import { append } from '../../../base/maps';
import { NO_NODE } from '../../../analysis/cfg';
import type { Id, Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import { isBranch } from '../../../spirv/opcodes';
import { isSpelledShuffle, isSplat, stretchesOfShuffle, vectorBehind } from '../expressions/composites';
import { hasReferenceInCoordinate } from '../expressions/images';
import { mayBeInParts } from '../expressions/memory';
import { Behaviour } from '../module/behaviour';
import type { Context } from '../module/context';
import { callFedBy, laneStoreEndingIn, type LaneStore } from './idioms';
import type { Run, Runs } from './runs';

export const NOWHERE = -1;

/** What a phi is given on one edge. */
export interface Copy {
  readonly phi: Inst;
  readonly value: Id;
}

/** Which values the text of each instruction names, and how often. Instructions go by their positions in `Runs`. */
export class Uses {
  readonly behaviour: Uint8Array;
  /** It is written as a part of another instruction. */
  readonly isAbsorbed: Uint8Array;
  readonly count: Int32Array;
  readonly runAt: Int32Array;
  /** The operands of the instruction at `at` are those from `firstOperand[at]` up to `endOperand[at]`. */
  readonly firstOperand: Int32Array;
  readonly endOperand: Int32Array;
  /** The position of each, or its complement if it is evaluated only under a condition. Globals are left out. */
  readonly operands: number[] = [];
  /** The stores that are written as the argument of a call. */
  readonly arguments = new Set<Inst>();
  readonly laneStores = new Map<Inst, LaneStore>();
  private readonly storeOfArgument = new Map<Id, Inst>();
  private readonly copies = new Map<number, Copy[]>();
  private readonly copiesFrom = new Map<Run, Id[]>();

  constructor(
    private readonly cx: Context,
    readonly runs: Runs,
  ) {
    const { ir, positions } = cx;
    const { insts } = runs;
    this.behaviour = new Uint8Array(insts.length);
    this.isAbsorbed = new Uint8Array(insts.length);
    this.count = new Int32Array(insts.length);
    this.runAt = new Int32Array(insts.length);
    this.firstOperand = new Int32Array(insts.length);
    this.endOperand = new Int32Array(insts.length);
    for (let at = 0; at < insts.length; at++) positions[insts[at]] = at;
    for (const run of runs.all) {
      this.runAt.fill(run.index, run.start, run.end);
      for (let at = run.start; at < run.end; at++) this.prepare(insts[at], at, run);
    }
    for (let at = insts.length - 1; at >= 0; at--) {
      this.firstOperand[at] = this.operands.length;
      if (this.behaviour[at] !== (Behaviour.Silent as number) && !this.isAbsorbed[at])
        this.list(insts[at], at, ir.op(insts[at]));
      this.endOperand[at] = this.operands.length;
    }
  }

  positionOf(inst: Inst): number {
    const at = this.cx.positions[inst];
    return this.runs.insts[at] === inst ? at : NOWHERE;
  }

  copiesOn(from: Run, to: Run): readonly Copy[] {
    return this.copies.get(from.index * this.runs.all.length + to.index) ?? [];
  }

  private prepare(inst: Inst, at: number, run: Run): void {
    const { cx, runs } = this;
    const { ir } = cx;
    const op = ir.op(inst);
    this.behaviour[at] = isBranch(op) && inst !== run.exit ? Behaviour.Silent : cx.behaviourOf(inst);
    if (op === Op.Store && callFedBy(cx, inst)) {
      this.arguments.add(inst);
      this.storeOfArgument.set(ir.arg(inst, 0), inst);
      this.behaviour[at] = Behaviour.Pure;
      this.absorb(ir.def(ir.arg(inst, 0)));
    }
    if (op !== Op.Phi) return;
    const choice = runs.choices.get(inst);
    if (choice?.computes) this.behaviour[at] = Behaviour.Observes;
    if (choice) return this.absorb(choice.absorbed);
    for (let index = 0; index + 1 < ir.argCount(inst); index += 2) {
      const node = runs.cfg.node(ir.arg(inst, index + 1));
      if (node === NO_NODE) continue;
      const [from, value] = [runs.runOf[node], ir.arg(inst, index)];
      append(this.copies, from.index * runs.all.length + run.index, { phi: inst, value });
      append(this.copiesFrom, from, value);
    }
  }

  private absorb(inst: Inst): void {
    const at = this.positionOf(inst);
    if (at !== NOWHERE) this.isAbsorbed[at] = 1;
  }

  private add(id: Id, isConditional = false): void {
    this.addInst(this.cx.ir.def(id), isConditional);
  }

  private addInst(inst: Inst, isConditional: boolean): void {
    const at = this.positionOf(inst);
    if (at === NOWHERE) return;
    this.count[at]++;
    this.operands.push(isConditional ? ~at : at);
  }

  private addAll(inst: Inst, firstConditional = Infinity): void {
    const { ir } = this.cx;
    for (let i = 0, count = ir.argCount(inst); i < count; i++)
      if (ir.isIdArg(inst, i)) this.add(ir.arg(inst, i), i >= firstConditional);
  }

  private list(inst: Inst, at: number, op: Op): void {
    const { cx } = this;
    const { ir } = cx;
    switch (op) {
      case Op.Phi:
        return this.runs.choices.get(inst)?.operands.forEach((id, index) => this.add(id, index > 0));
      case Op.Branch:
      case Op.BranchConditional:
      case Op.Switch:
        if (op !== Op.Branch) this.add(ir.arg(inst, 0));
        return this.copiesFrom.get(this.runs.all[this.runAt[at]])?.forEach((id) => this.add(id, op !== Op.Branch));
      case Op.Select:
      case Op.LogicalAnd:
      case Op.LogicalOr:
        return this.addAll(inst, 1);
      case Op.VectorShuffle: {
        const stretches = stretchesOfShuffle(cx, ir.arg(inst, 0), ir.arg(inst, 1), ir.args(inst, 2));
        if (!isSpelledShuffle(cx, cx.type(ir.type(inst)), stretches)) return this.addAll(inst);
        return stretches.forEach(({ source }) => this.add(source));
      }
      case Op.CompositeConstruct:
        return this.listConstruct(inst);
      case Op.FunctionCall:
        return ir.args(inst, 1).forEach((id) => this.addInst(this.storeOfArgument.get(id) ?? ir.def(id), false));
      case Op.Store:
        return this.listStore(inst);
      case Op.Load:
        if (mayBeInParts(cx, ir.arg(inst, 0))) this.addAll(inst);
        return this.addAll(inst);
      case Op.CopyLogical:
        if (cx.typeCode(cx.type(ir.type(inst))).text !== cx.typeCode(cx.typeOf(ir.arg(inst, 0))).text)
          this.addAll(inst);
        return this.addAll(inst);
      case Op.ImageSampleDrefImplicitLod:
      case Op.ImageSampleDrefExplicitLod:
        if (!hasReferenceInCoordinate(cx, inst)) return this.addAll(inst);
        this.absorb(ir.def(ir.arg(inst, 2)));
        return ir.idArgs(inst).forEach((id, index) => index === 2 || this.add(id));
      case Op.CopyMemory:
      case Op.CompositeConstructReplicateEXT:
      case Op.ImageSampleProjDrefImplicitLod:
      case Op.ImageSampleProjDrefExplicitLod:
        // These write an operand more than once.
        this.addAll(inst);
        return this.addAll(inst);
      default:
        return this.addAll(inst);
    }
  }

  private listStore(store: Inst): void {
    const { cx } = this;
    const { ir } = cx;
    if (this.arguments.has(store)) return this.add(ir.arg(store, 1));
    const laneStore = laneStoreEndingIn(cx, store);
    if (!laneStore && mayBeInParts(cx, ir.arg(store, 0))) this.addAll(store);
    if (!laneStore) return this.addAll(store);
    this.laneStores.set(store, laneStore);
    for (const part of laneStore.parts) this.absorb(part);
    this.add(ir.arg(store, 0));
    this.add(laneStore.value);
  }

  /** Neighbouring lanes of one vector become a swizzle. */
  private listConstruct(construct: Inst): void {
    const { cx } = this;
    const { ir } = cx;
    const type = cx.type(ir.type(construct));
    if (!type.isVector) return this.addAll(construct);
    if (isSplat(ir, construct, type)) return this.add(ir.arg(construct, 0));
    const parts = ir.args(construct);
    const isOwn = (id: Id): boolean => ir.hasOneUse(id) && ir.blockOf(ir.def(id)) === ir.blockOf(construct);
    const vectors = parts.map((id) => (isOwn(id) ? vectorBehind(cx, id) : 0));
    for (const [index, id] of parts.entries()) {
      const vector = vectors[index];
      const isJoined = vector !== 0 && (vector === vectors[index - 1] || vector === vectors[index + 1]);
      if (isJoined) this.absorb(ir.def(id));
      if (!isJoined || vector !== vectors[index - 1]) this.add(isJoined ? vector : id);
    }
  }
}
