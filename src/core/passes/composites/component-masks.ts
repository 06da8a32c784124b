import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementCountOf, elementTypeOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import { scalarCountsOf } from '../utils/scalar-counts';

/** As many as a small integer holds. */
const MASK_BITS = 30;

export const ALL_COMPONENTS = 2 ** MASK_BITS - 1;

/** Where a part lies in the mask of its composite. */
export interface Span {
  readonly mask: number;
  /** Whether those bits stand for nothing but this part. */
  readonly isExclusive: boolean;
  /** Where the part's own mask starts among them; undefined if they do not tell its components apart. */
  readonly shift: number | undefined;
}

/**
 * Sets of components as bit masks. A small value has a bit for each scalar, however deeply that is nested. A larger one
 * has a bit for each member, and the members share bits if there are too many.
 */
export class ComponentMasks {
  private readonly scalarCounts: Float64Array;

  constructor(private readonly ir: Module) {
    this.scalarCounts = scalarCountsOf(ir);
  }

  scalarCount(type: Id): number {
    return this.scalarCounts[type];
  }

  hasBitPerScalar(type: Id): boolean {
    return this.scalarCounts[type] <= MASK_BITS;
  }

  whole(type: Id): number {
    const bits = this.hasBitPerScalar(type) ? this.scalarCounts[type] : elementCountOf(this.ir, type);
    return (1 << Math.min(bits ?? MASK_BITS, MASK_BITS)) - 1;
  }

  /** The bit of a member of a value that is too large for a bit per scalar. */
  memberBit(member: number): number {
    return 1 << (member % MASK_BITS);
  }

  /** The part that an OpCompositeExtract or OpCompositeInsert names. */
  spanOf(inst: Inst): Span {
    const { ir, scalarCounts } = this;
    const first = ir.op(inst) === Op.CompositeExtract ? 1 : 2;
    const end = ir.argCount(inst);
    let type = ir.typeOf(ir.arg(inst, first - 1));
    if (!this.hasBitPerScalar(type)) {
      const isExclusive = end === first + 1 && (elementCountOf(ir, type) ?? Infinity) <= MASK_BITS;
      return { mask: this.memberBit(ir.literal(inst, first)), isExclusive, shift: undefined };
    }
    let shift = 0;
    for (let i = first; i < end; i++) {
      const index = ir.literal(inst, i);
      // Such as a cooperative matrix, which counts as one scalar.
      if (index >= (elementCountOf(ir, type) ?? 0)) {
        return { mask: this.whole(type) << shift, isExclusive: false, shift: undefined };
      }
      const part = elementTypeOf(ir, type, index);
      if (ir.opOf(type) !== Op.TypeStruct) shift += index * scalarCounts[part];
      else for (let member = 0; member < index; member++) shift += scalarCounts[elementTypeOf(ir, type, member)];
      type = part;
    }
    return { mask: this.whole(type) << shift, isExclusive: true, shift };
  }
}
