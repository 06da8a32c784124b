import type { Func, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { shuffledFrom } from '../../ir/shuffles';
import { keepsComponentsApart } from '../../semantics/codes';
import { Op } from '../../spirv/generated/enums';
import { ALL_COMPONENTS, ComponentMasks } from './component-masks';

/** Which components of each value something reads. A mask only grows, so each value is visited a few times at most. */
export class LiveComponents {
  readonly masks: ComponentMasks;
  private readonly live: Int32Array;
  /** By id: it has been visited, and needs of its operands only what its own live components do. */
  private readonly isFollower: Uint8Array;
  private readonly pending: Id[] = [];
  private readonly spoiled = new Set<Id>();

  /** `isRoot` names the instructions that need all of their operands whether or not their result is read. */
  constructor(
    private readonly ir: Module,
    private readonly isRoot: (inst: Inst) => boolean,
  ) {
    this.masks = new ComponentMasks(ir);
    this.live = new Int32Array(ir.bound);
    this.isFollower = new Uint8Array(ir.bound);
  }

  /** Analyzes a function, and returns its instructions that are no roots, last first. */
  analyze(func: Func): Inst[] {
    const { ir } = this;
    const followers: Inst[] = [];
    for (let inst = ir.functionEnd(func), start = ir.def(func); inst !== start; inst = ir.previous(inst)) {
      if (ir.isDebugInfo(inst)) continue;
      if (!ir.type(inst) || this.isRoot(inst)) {
        this.markOperands(inst);
      } else {
        this.isFollower[ir.id(inst)] = 1;
        followers.push(inst);
        this.follow(inst);
      }
    }
    for (let id = this.pending.pop(); id; id = this.pending.pop()) this.follow(ir.def(id));
    return followers;
  }

  of(value: Id): number {
    return this.live[value];
  }

  /** The values that may change if the unread components of one do. None is given twice. */
  spoil(value: Id): Id[] {
    const { ir, spoiled } = this;
    const found: Id[] = [];
    const visit = (id: Id): void => {
      const isAllRead = this.live[id] === this.masks.whole(ir.typeOf(id));
      if (this.isFollower[id] && !isAllRead && spoiled.size < spoiled.add(id).size) found.push(id);
    };
    visit(value);
    for (const id of found) for (const user of ir.users(id)) visit(ir.id(user));
    return found;
  }

  /** Whether an insert or a shuffle gives and takes vectors that have a bit for each component. */
  isOnShortVectors(inst: Inst): boolean {
    const { ir } = this;
    const isFirstShort = ir.op(inst) === Op.CompositeInsert || this.isShortVector(ir.arg(inst, 0));
    return isFirstShort && this.isShortVector(ir.arg(inst, 1)) && this.isShortVector(ir.id(inst));
  }

  private mark(value: Id, components: number): void {
    const grown = this.live[value] | (components & this.masks.whole(this.ir.typeOf(value)));
    if (grown === this.live[value]) return;
    this.live[value] = grown;
    if (this.isFollower[value]) this.pending.push(value);
  }

  private markOperands(inst: Inst): void {
    const { ir } = this;
    for (let i = 0, count = ir.argCount(inst); i < count; i++) {
      if (ir.isIdArg(inst, i)) this.mark(ir.arg(inst, i), ALL_COMPONENTS);
    }
  }

  private follow(inst: Inst): void {
    const { ir, masks } = this;
    const live = this.live[ir.id(inst)];
    if (live === 0) return;
    switch (ir.op(inst)) {
      case Op.CompositeExtract: {
        const { mask, shift } = masks.spanOf(inst);
        return this.mark(ir.arg(inst, 0), shift === undefined ? mask : live << shift);
      }
      case Op.CompositeInsert: {
        const { mask, isExclusive, shift } = masks.spanOf(inst);
        if (live & mask) this.mark(ir.arg(inst, 0), shift === undefined ? ALL_COMPONENTS : live >> shift);
        return this.mark(ir.arg(inst, 1), isExclusive ? live & ~mask : live);
      }
      case Op.CompositeConstruct:
        return this.followConstruct(inst, live);
      case Op.VectorShuffle:
        return this.followShuffle(inst, live);
      default:
        return keepsComponentsApart(ir, inst) ? this.followComponentWise(inst, live) : this.markOperands(inst);
    }
  }

  private followConstruct(construct: Inst, live: number): void {
    const { ir, masks } = this;
    const type = ir.type(construct);
    const isSmall = masks.hasBitPerScalar(type);
    // The constituents of a vector need not be its members, nor are those of a type that counts as one scalar.
    if (isSmall ? masks.scalarCount(type) === 1 : ir.opOf(type) === Op.TypeVector) return this.markOperands(construct);
    for (let i = 0, shift = 0; i < ir.argCount(construct); i++) {
      const part = ir.arg(construct, i);
      if (isSmall) this.mark(part, live >> shift);
      else if (live & masks.memberBit(i)) this.mark(part, ALL_COMPONENTS);
      shift += masks.scalarCount(ir.typeOf(part));
    }
  }

  private followShuffle(shuffle: Inst, live: number): void {
    if (!this.isOnShortVectors(shuffle)) return this.markOperands(shuffle);
    for (let lane = 0; live >> lane; lane++) {
      const from = (live >> lane) & 1 ? shuffledFrom(this.ir, shuffle, lane) : undefined;
      if (from) this.mark(from.source, 1 << from.index);
    }
  }

  private isShortVector(value: Id): boolean {
    const type = this.ir.typeOf(value);
    return this.ir.opOf(type) === Op.TypeVector && this.masks.hasBitPerScalar(type);
  }

  private followComponentWise(inst: Inst, live: number): void {
    const { ir, masks } = this;
    const count = masks.scalarCount(ir.type(inst));
    for (let i = 0, end = ir.argCount(inst); i < end; i++) {
      if (!ir.isIdArg(inst, i)) continue;
      const operand = ir.arg(inst, i);
      this.mark(operand, masks.scalarCount(ir.typeOf(operand)) === count ? live : ALL_COMPONENTS);
    }
  }
}
