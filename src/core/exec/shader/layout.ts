import { memoized } from '../../base/maps';
import { decorationsByMember, decorationValue, findDecoration } from '../../ir/decorations';
import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { alignUp } from '../../ir/types';
import { Shape } from '../../semantics/values/values';
import { Decoration, Op } from '../../spirv/generated/enums';
import { bytesOf, vectorOf, type DataType, type DataTypes } from './types';

/** What the offsets in a piece of memory count. */
export enum Packing {
  /** Scalars, for memory whose layout nobody can see. */
  Slots,
  Bytes,
  /** Blocks, in an array of buffers. */
  Descriptors,
}

/** Where the parts of a type lie. */
export interface Layout {
  readonly type: DataType;
  readonly size: number;
  readonly alignment: number;
  readonly parts: readonly Layout[];
  /** Of a struct's members. Other composites have a stride. */
  readonly offsets: readonly number[] | undefined;
  readonly stride: number;
}

/** The bytes that a descriptor takes in a heap. */
export const DESCRIPTOR_SIZE = 64;

interface MatrixLayout {
  readonly stride: number;
  readonly isRowMajor: boolean;
}

export function offsetOf({ offsets, stride }: Layout, index: number): number {
  return offsets ? offsets[index] : index * stride;
}

export function partLayoutOf({ offsets, parts }: Layout, index: number): Layout {
  return parts[offsets ? index : 0];
}

/** The length of the runtime array that ends a buffer of so many bytes. Infinity if the layout has none. */
export function elementsIn({ type, offsets, parts, stride }: Layout, bytes: number): number {
  if (offsets?.length) return elementsIn(parts.at(-1)!, bytes - offsets.at(-1)!);
  return type.shape === Shape.Array && type.count === undefined ? Math.max(Math.floor(bytes / stride), 0) : Infinity;
}

function leaf(type: DataType, size: number): Layout {
  return { type, size, alignment: size, parts: [], offsets: undefined, stride: 0 };
}

function repeated(type: DataType, part: Layout, stride = alignUp(part.size, part.alignment)): Layout {
  const size = type.count === undefined ? Infinity : (type.count - 1) * stride + part.size;
  return { type, size, alignment: part.alignment, parts: [part], offsets: undefined, stride };
}

/** Lays types out as their decorations say, and as C would where they say nothing. */
export class Layouts {
  private readonly known = [Packing.Slots, Packing.Bytes, Packing.Descriptors].map(() => new Map<DataType, Layout>());
  /** Four components. */
  readonly texelOf = memoized((component: DataType) => this.of(vectorOf(component, 4), Packing.Slots));

  constructor(
    private readonly ir: Module,
    private readonly types: DataTypes,
  ) {}

  of(type: DataType, packing: Packing): Layout {
    let layout = this.known[packing].get(type);
    if (!layout) this.known[packing].set(type, (layout = this.make(type, packing)));
    return layout;
  }

  /** Any number of elements, one after the other. */
  arrayOf(element: Layout): Layout {
    return repeated({ ...element.type, shape: Shape.Array, parts: [element.type], count: undefined }, element);
  }

  /** The ArrayStride of an array or pointer type. */
  strideOf(type: Id): number | undefined {
    const byId = findDecoration(this.ir, type, Decoration.ArrayStrideIdEXT);
    return byId ? this.types.numberOf(this.ir.arg(byId, 2)) : decorationValue(this.ir, type, Decoration.ArrayStride);
  }

  private make(type: DataType, packing: Packing): Layout {
    if (packing === Packing.Descriptors && type.shape !== Shape.Array) return leaf(type, 1);
    if (type.shape === Shape.Scalar)
      return leaf(type, packing === Packing.Slots ? 1 : type.name ? bytesOf(type.name) : DESCRIPTOR_SIZE);
    if (type.shape === Shape.Struct) return this.struct(type, packing);
    const stride = packing === Packing.Bytes ? this.strideOf(type.id) : undefined;
    const layout = repeated(type, this.of(type.parts[0], packing), stride);
    if (packing !== Packing.Bytes || type.op !== Op.TypeVector) return layout;
    return { ...layout, alignment: layout.stride * 2 ** Math.ceil(Math.log2(type.count!)) };
  }

  private struct(type: DataType, packing: Packing): Layout {
    const declared = packing === Packing.Bytes ? decorationsByMember(this.ir, type.id) : [];
    const offsets: number[] = [];
    let [size, alignment] = [0, 1];
    const parts = type.parts.map((member, i) => {
      const own = declared.at(i);
      const [stride, offsetId] = [own?.get(Decoration.MatrixStride), own?.get(Decoration.OffsetIdEXT)];
      const isRowMajor = own?.has(Decoration.RowMajor) === true;
      const part = stride ? this.withMatrices(member, { stride, isRowMajor }) : this.of(member, packing);
      const given = offsetId ? this.types.numberOf(offsetId as Id) : own?.get(Decoration.Offset);
      offsets.push(given ?? alignUp(size, part.alignment));
      size = Math.max(size, offsets[i] + part.size);
      alignment = Math.max(alignment, part.alignment);
      return part;
    });
    return { type, size, alignment, parts, offsets, stride: 0 };
  }

  private withMatrices(type: DataType, matrix: MatrixLayout): Layout {
    if (type.shape === Shape.Array)
      return repeated(type, this.withMatrices(type.parts[0], matrix), this.strideOf(type.id));
    if (type.shape !== Shape.Matrix) return this.of(type, Packing.Bytes);
    const column = this.of(type.parts[0], Packing.Bytes);
    if (!matrix.isRowMajor) return repeated(type, column, matrix.stride);
    return repeated(type, repeated(column.type, column.parts[0], matrix.stride), column.stride);
  }
}

export interface PathStep {
  readonly type: DataType;
  readonly index: number;
}

/** The composites that lead to an offset, down to a scalar or to the type `until`. */
export function pathTo(layout: Layout, offset: number, until?: DataType): PathStep[] {
  const path: PathStep[] = [];
  while (layout.parts.length > 0 && !(offset === 0 && layout.type === until)) {
    const { offsets, parts, stride, type } = layout;
    const isRowMajor = !offsets && parts[0].stride > stride;
    const index = offsets
      ? offsets.findLastIndex((start, i) => start <= offset && offset < start + parts[i].size)
      : Math.floor((isRowMajor ? offset % parts[0].stride : offset) / (stride || 1));
    if (index < 0) break;
    path.push({ type, index });
    offset -= offsetOf(layout, index);
    layout = partLayoutOf(layout, index);
  }
  return path;
}
