import { decorationValue, memberDecorationsOf } from '../../ir/decorations';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { elementCountOf, elementTypeOf, isPointerType } from '../../ir/types';
import { isArrayType } from '../../semantics/pointers';
import { Decoration, Op } from '../../spirv/generated/enums';

/** Vulkan's extended, base and scalar alignment. */
export type Packing = 'std140' | 'std430' | 'scalar';

export interface Member {
  readonly index: number;
  readonly type: Id;
  /** NaN if a specialization constant gives it. */
  offset?: number;
  matrixStride?: number;
  isRowMajor?: boolean;
}

interface Extent {
  /** Up to the last byte of data. Where that depends on what is not known yet, the least that it can be. */
  readonly size: number;
  readonly alignment: number;
}

/** The bytes that explicitly laid out types take, and the alignment that they need. */
export class Extents {
  private readonly structs = new Map<Id, Extent & { readonly members: readonly Member[] }>();
  private readonly least: number;

  constructor(
    private readonly ir: Module,
    private readonly packing: Packing,
    private readonly isRelaxed: boolean,
  ) {
    this.least = packing === 'std140' ? 16 : 1;
    for (const inst of ir.section(Section.Globals)) if (ir.op(inst) === Op.TypeStruct) this.measure(ir.id(inst));
  }

  /** In the order of their offsets. */
  membersOf(struct: Id): readonly Member[] {
    return this.structs.get(struct)!.members;
  }

  /** The relaxed rules align a vector as its components. As in spirv-val, that also loosens the struct around it. */
  ofMember(member: Member): Extent {
    const own = this.of(member.type, member);
    if (!this.isRelaxed || this.ir.opOf(member.type) !== Op.TypeVector) return own;
    return { size: own.size, alignment: this.ofVector(elementTypeOf(this.ir, member.type, 0), 1).alignment };
  }

  /** `member` holds the type, and says how its matrices lie. */
  of(type: Id, member: Member): Extent {
    const { ir } = this;
    let [element, lastStart] = [type, 0];
    for (; isArrayType(ir, element); element = elementTypeOf(ir, element, 0))
      lastStart +=
        ((elementCountOf(ir, element) ?? 1) - 1) * (decorationValue(ir, element, Decoration.ArrayStride) ?? 0);
    const own = this.ofElement(element, member);
    if (element === type) return own;
    return {
      size: elementCountOf(ir, type) ? lastStart + own.size : 0,
      alignment: Math.max(own.alignment, this.least),
    };
  }

  /** A row or a column: what the MatrixStride steps over. */
  ofStridedVector(matrix: Id, isRowMajor: boolean | undefined): Extent {
    const { ir } = this;
    const column = elementTypeOf(ir, matrix, 0);
    return this.ofVector(elementTypeOf(ir, column, 0), elementCountOf(ir, isRowMajor ? matrix : column)!);
  }

  private ofElement(type: Id, { matrixStride = 0, isRowMajor }: Member): Extent {
    const { ir } = this;
    const part = elementTypeOf(ir, type, 0);
    const count = elementCountOf(ir, type) ?? 1;
    if (ir.opOf(type) === Op.TypeVector) return this.ofVector(part, count);
    if (ir.opOf(type) !== Op.TypeMatrix) return this.structs.get(type) ?? this.ofVector(type, 1);
    const rows = elementCountOf(ir, part)!;
    const { size, alignment } = this.ofStridedVector(type, isRowMajor);
    return {
      size: isRowMajor ? (rows - 1) * matrixStride + size : count * matrixStride,
      alignment: Math.max(alignment, this.least),
    };
  }

  private ofVector(scalar: Id, count: number): Extent {
    const { ir } = this;
    const isNumber = ir.opOf(scalar) === Op.TypeInt || ir.opOf(scalar) === Op.TypeFloat;
    const bytes = isNumber ? Math.ceil(ir.literal(ir.def(scalar), 0) / 8) : isPointerType(ir, scalar) ? 8 : 1;
    return { size: count * bytes, alignment: bytes * (this.packing === 'scalar' ? 1 : count > 2 ? 4 : count) };
  }

  private measure(struct: Id): void {
    const { ir } = this;
    const members = ir.args(ir.def(struct)).map((type, index): Member => ({ index, type }));
    for (const { member, decoration, parameters } of memberDecorationsOf(ir, struct)) {
      if (decoration === Decoration.Offset) members[member].offset = parameters[0];
      if (decoration === Decoration.OffsetIdEXT) members[member].offset = NaN;
      if (decoration === Decoration.MatrixStride) members[member].matrixStride = parameters[0];
      if (decoration === Decoration.RowMajor || decoration === Decoration.ColMajor)
        members[member].isRowMajor = decoration === Decoration.RowMajor;
    }
    let [size, alignment] = [0, this.least];
    for (const member of members) {
      const own = this.ofMember(member);
      size = Math.max(size, (member.offset || 0) + own.size);
      alignment = Math.max(alignment, own.alignment);
    }
    members.sort((a, b) => (a.offset || 0) - (b.offset || 0));
    this.structs.set(struct, { size, alignment, members });
  }
}
