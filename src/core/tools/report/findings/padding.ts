import { defaultLengthOf } from '../../../analysis/flow/shapes';
import { decorationValue } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { alignUp, elementTypeOf } from '../../../ir/types';
import { isArrayType } from '../../../semantics/pointers';
import { Decoration, Op } from '../../../spirv/generated/enums';
import type { Field, Layouts } from '../interface/layouts';
import { memberNamesOf, typeName, unwrapArrays } from '../interface/type-names';

/** Buffers are read in rows of this many bytes, so a smaller saving is none. */
const ROW = 16;

/** The first padding in a block that its author could avoid. Structs in `checked` are skipped, and others added. */
export function paddingComplaint(ir: Module, layouts: Layouts, block: Id, checked: Set<Id>): string | undefined {
  const structs = [block];
  for (const struct of structs) {
    const { fields } = layouts.of(struct);
    if (!fields || checked.has(struct)) continue;
    checked.add(struct);
    const name = typeName(ir, struct);
    const saved = savedByReordering(ir, layouts, fields);
    if (saved >= ROW) return `Another order of its members would make ${name} ${saved} bytes smaller.`;
    for (const [index, { type }] of fields.entries()) {
      const { element } = unwrapArrays(ir, type);
      structs.push(element);
      if (!isArrayType(ir, type) || element !== elementTypeOf(ir, type, 0) || layouts.of(element).fields) continue;
      const [stride, { size }] = [decorationValue(ir, type, Decoration.ArrayStride) ?? 0, layouts.of(element)];
      if (stride < 2 * size || (stride - size) * (defaultLengthOf(ir, type) ?? Infinity) < 2 * ROW) continue;
      return `Each element of ${name}.${memberNamesOf(ir, struct)[index]} holds ${size} bytes and takes ${stride}.`;
    }
  }
  return undefined;
}

/** Packs the most aligned members first, and puts small ones into the gaps. */
function savedByReordering(ir: Module, layouts: Layouts, fields: readonly Field[]): number {
  const members = fields
    .filter(({ size }) => size > 0)
    .toSorted((a, b) => a.offset - b.offset)
    .map(({ type, offset, size }) => {
      const isAggregate = ![Op.TypeInt, Op.TypeFloat, Op.TypeVector, Op.TypePointer].includes(ir.opOf(type));
      // The module does not name its layout rules. Take the strictest that allow the member where it is.
      const strictest = Math.max(layouts.of(type).alignment, isAggregate ? ROW : 1);
      const alignment = offset ? Math.min(strictest, offset & -offset) : strictest;
      return { offset, alignment, size: isAggregate ? alignUp(size, alignment) : size };
    });
  let end = 0;
  for (const { offset, size, alignment } of members) {
    // A gap that no alignment explains is meant: it belongs to another stage, or to members that were removed.
    if (offset > alignUp(end, alignment)) return 0;
    end = offset + size;
  }
  const gaps: { start: number; readonly end: number }[] = [];
  let packed = 0;
  for (const { size, alignment } of members.sort((a, b) => b.alignment - a.alignment)) {
    const gap = gaps.at(-1);
    if (gap && alignUp(gap.start, alignment) + size <= gap.end) {
      gap.start = alignUp(gap.start, alignment) + size;
      if (gap.start === gap.end) gaps.pop();
      continue;
    }
    if (packed % alignment > 0) gaps.push({ start: packed, end: alignUp(packed, alignment) });
    packed = alignUp(packed, alignment) + size;
  }
  return alignUp(end, ROW) - alignUp(packed, ROW);
}
