import { decorationValue } from '../../../ir/decorations';
import { alignUp } from '../../../ir/types';
import { Decoration, Op } from '../../../spirv/generated/enums';
import type { Context } from '../module/context';
import type { Member } from '../module/structs';
import type { Type } from '../module/types';
import { specDefaultLength } from './constants';

export type Packing = 'std140' | 'std430' | 'scalar';

export interface BlockLayout {
  /** Undefined if none of GLSL's gives the module's strides and inner offsets. */
  readonly packing: Packing | undefined;
  /** By member, what its `layout` must say. */
  readonly members: readonly (readonly string[])[];
}

interface Extent {
  readonly size: number;
  readonly alignment: number;
}

/** Structs that nest more deeply are not measured. SPIR-V's own limit is 255. */
const MAX_DEPTH = 600;
const NO_FIT: Extent = { size: NaN, alignment: NaN };

const valueOf = ({ decorations }: Member, which: Decoration): number | undefined => decorations.get(which)?.[0];

/** Lays types out by one packing. The size is NaN where the module says otherwise. */
class Measure {
  /** By struct and order of matrices. */
  private readonly known = new Map<number, Extent>();

  constructor(
    private readonly cx: Context,
    private readonly packing: Packing,
  ) {}

  member(member: Member, isRowMajor: boolean): Extent {
    const isMatrix = member.type.withoutArrays.op === Op.TypeMatrix;
    if (member.type.depth > MAX_DEPTH || (isMatrix && member.decorations.has(Decoration.RowMajor) !== isRowMajor))
      return NO_FIT;
    return this.type(member.type, isRowMajor, valueOf(member, Decoration.MatrixStride));
  }

  private vector(width: number, count: number): Extent {
    const bytes = width / 8;
    return { size: bytes * count, alignment: this.packing === 'scalar' ? bytes : bytes * (count === 3 ? 4 : count) };
  }

  private array(element: Extent, count: number, stride: number | undefined): Extent {
    const alignment = this.packing === 'std140' ? Math.max(element.alignment, 16) : element.alignment;
    const own = alignUp(element.size, alignment);
    if (own !== (stride ?? own)) return NO_FIT;
    return { size: this.packing === 'scalar' && count > 0 ? own * (count - 1) + element.size : own * count, alignment };
  }

  private type(type: Type, isRowMajor: boolean, matrixStride: number | undefined): Extent {
    if (type.isArray) {
      const stride = decorationValue(this.cx.ir, type.id, Decoration.ArrayStride);
      return this.array(
        this.type(type.element!, isRowMajor, matrixStride),
        type.count || specDefaultLength(this.cx, type),
        stride,
      );
    }
    if (type.op === Op.TypeMatrix) {
      const [columns, rows] = [type.count, type.element!.count];
      return this.array(
        this.vector(type.width, isRowMajor ? columns : rows),
        isRowMajor ? rows : columns,
        matrixStride,
      );
    }
    if (type.op !== Op.TypeStruct) return type.scalar ? this.vector(type.width, type.count) : this.vector(64, 1);
    const key = 2 * type.id + Number(isRowMajor);
    if (!this.known.has(key)) this.known.set(key, this.struct(type, isRowMajor));
    return this.known.get(key)!;
  }

  private struct(type: Type, isRowMajor: boolean): Extent {
    let [end, alignment] = [type.count === 0 ? 4 : 0, this.packing === 'std140' ? 16 : 1];
    for (const member of this.cx.members(type)) {
      const extent = this.member(member, isRowMajor);
      const offset = alignUp(end, extent.alignment);
      if (offset !== (valueOf(member, Decoration.Offset) ?? offset)) return NO_FIT;
      [end, alignment] = [offset + extent.size, Math.max(alignment, extent.alignment)];
    }
    return { size: this.packing === 'scalar' ? end : alignUp(end, alignment), alignment };
  }
}

function layOut(cx: Context, block: readonly Member[], packing: Packing): string[][] | undefined {
  const measure = new Measure(cx, packing);
  const members: string[][] = [];
  let end = 0;
  for (const member of block) {
    const byColumns = measure.member(member, false);
    const isRowMajor = Number.isNaN(byColumns.size);
    const { size, alignment } = isRowMajor ? measure.member(member, true) : byColumns;
    const natural = alignUp(end, alignment);
    const offset = valueOf(member, Decoration.Offset) ?? natural;
    if (Number.isNaN(size) || offset % alignment !== 0) return undefined;
    members.push([...(isRowMajor ? ['row_major'] : []), ...(offset === natural ? [] : [`offset = ${offset}`])]);
    end = offset + size;
  }
  return members;
}

/** What the module states of a member, for a block that no packing fits. */
function stated(cx: Context, member: Member): string[] {
  const strides = [
    ['__ArrayStride', decorationValue(cx.ir, member.type.id, Decoration.ArrayStride)],
    ['__MatrixStride', valueOf(member, Decoration.MatrixStride)],
    ['offset', valueOf(member, Decoration.Offset)],
  ] as const;
  const order = member.decorations.has(Decoration.RowMajor) ? ['row_major'] : [];
  return [...order, ...strides.flatMap(([name, value]) => (value === undefined ? [] : `${name} = ${value}`))];
}

/** `usual` is the packing that GLSL gives such a block by itself. */
export function layoutOf(cx: Context, block: readonly Member[], usual: Packing): BlockLayout {
  for (const packing of new Set<Packing>([usual, 'std140', 'std430', 'scalar'])) {
    const members = layOut(cx, block, packing);
    if (members) return { packing, members };
  }
  return { packing: undefined, members: block.map((member) => stated(cx, member)) };
}
