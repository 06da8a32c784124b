import { append } from '../../../base/maps';
import { NO_INST, type Id, type Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import { isBranch } from '../../../spirv/opcodes';
import { isSpelledShuffle, isSplat, stretchesOfShuffle, vectorBehind } from '../expressions/composites';
import { hasReferenceInCoordinate } from '../expressions/images';
import { mayBeInParts } from '../expressions/memory';
import { Behaviour } from '../module/behaviour';
import type { Context } from '../module/context';
import type { Body } from './body';
import { callFedBy, laneStoreEndingIn } from './idioms';
import { inOrder, type Item } from './item';
import type { Copy, Run } from './runs';

/** Which values the text of each instruction names, and how often. */
export class Uses {
  private readonly cx: Context;
  private readonly storeOfArgument = new Map<Id, Inst>();
  private operands: Item[] = [];
  /** The instruction that is being listed. */
  private user!: Item;

  constructor(private readonly body: Body) {
    this.cx = body.cx;
  }

  /** Returns the operands of all the run's instructions. Globals are left out. */
  listAll(run: Run): readonly Item[] {
    const { items } = run;
    const operands: Item[] = (this.operands = []);
    for (const item of items) {
      item.isAbsorbed = item.absorbs > 0;
      item.count = item.reads;
      item.laneStore = undefined;
    }
    for (const item of items) this.prepare((this.user = item));
    this.findCopies(run);
    for (let place = items.length - 1; place >= 0; place--) {
      const item = (this.user = items[place]);
      item.firstOperand = item.firstConditional = operands.length;
      if (item.isShown) this.list(item.inst, this.cx.ir.op(item.inst));
      item.endOperand = operands.length;
    }
    return operands;
  }

  private prepare(item: Item): void {
    const { cx } = this;
    const { ir } = cx;
    const { inst } = item;
    const op = ir.op(inst);
    item.behaviour = isBranch(op) && inst !== item.run.exit ? Behaviour.Silent : cx.behaviourOf(inst);
    item.isArgument = op === Op.Store && callFedBy(cx, inst) !== NO_INST;
    if (item.isArgument) {
      this.storeOfArgument.set(ir.arg(inst, 0), inst);
      item.behaviour = Behaviour.Pure;
      this.absorb(ir.def(ir.arg(inst, 0)));
    }
    const choice = op === Op.Phi ? this.body.runs.choices.get(inst) : undefined;
    if (choice?.computes) item.behaviour = Behaviour.Observes;
    if (choice) this.absorb(choice.absorbed);
  }

  private findCopies(run: Run): void {
    const { ir } = this.cx;
    const copies: Copy[] = [];
    for (const block of run.blocks) {
      for (const use of ir.uses(block)) {
        const [user, index] = [ir.user(use), ir.argIndex(use)];
        const isCopy = ir.op(user) === Op.Phi && index % 2 === 1 && !this.body.runs.choices.has(user);
        const phi = isCopy && this.body.items.find(user);
        if (phi) copies.push({ phi, value: ir.arg(user, index - 1) });
      }
    }
    run.copies = copies.length > 0 ? new Map() : undefined;
    for (const copy of copies.sort((a, b) => inOrder(a.phi, b.phi) || a.value - b.value))
      append(run.copies!, copy.phi.run.blocks[0], copy);
  }

  private absorb(inst: Inst): void {
    const [item, by] = [this.body.items.find(inst), this.user.run];
    if (item?.run === by) item.isAbsorbed = true;
    else if (item) by.claims.push({ item, by, kind: 'absorbs', place: 0, isWithdrawn: false });
  }

  private add(id: Id, isConditional = false): void {
    this.addInst(this.cx.ir.def(id), isConditional);
  }

  private addInst(inst: Inst, isConditional: boolean): void {
    const item = this.body.items.find(inst);
    if (!item) return;
    if (item.run === this.user.run) item.count++;
    this.operands.push(item);
    if (!isConditional) this.user.firstConditional = this.operands.length;
  }

  private addAll(inst: Inst, firstConditional = Infinity): void {
    const { ir } = this.cx;
    for (let i = 0, count = ir.argCount(inst); i < count; i++)
      if (ir.isIdArg(inst, i)) this.add(ir.arg(inst, i), i >= firstConditional);
  }

  private list(inst: Inst, op: Op): void {
    const { cx } = this;
    const { ir } = cx;
    switch (op) {
      case Op.Phi:
        return this.body.runs.choices.get(inst)?.operands.forEach((id, index) => this.add(id, index > 0));
      case Op.Branch:
      case Op.BranchConditional:
      case Op.Switch:
        if (op !== Op.Branch) this.add(ir.arg(inst, 0));
        return this.user.run.copies?.forEach((copies) =>
          copies.forEach(({ value }) => this.add(value, op !== Op.Branch)),
        );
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
    if (this.user.isArgument) return this.add(ir.arg(store, 1));
    const laneStore = laneStoreEndingIn(cx, store);
    if (!laneStore && mayBeInParts(cx, ir.arg(store, 0))) this.addAll(store);
    if (!laneStore) return this.addAll(store);
    this.user.laneStore = laneStore;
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
