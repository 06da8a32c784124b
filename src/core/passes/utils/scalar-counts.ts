import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { elementCountOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';

/**
 * By type id, how many scalars a value of it holds: Infinity if that is not fixed now, and 1 for any type that is no
 * vector, matrix, array or struct with members.
 */
export function scalarCountsOf(ir: Module): Float64Array {
  const counts = new Float64Array(ir.bound);
  for (const inst of ir.section(Section.Globals)) {
    const id = ir.id(inst);
    const op = ir.op(inst);
    if (!id || ir.type(inst)) continue;
    if (op === Op.TypeStruct) {
      // A member without a count is a pointer that is declared further on.
      counts[id] = ir.args(inst).reduce<number>((sum, member) => sum + (counts[member] || 1), 0) || 1;
    } else if (op === Op.TypeVector || op === Op.TypeMatrix || op === Op.TypeArray) {
      counts[id] = (elementCountOf(ir, id) ?? Infinity) * (counts[ir.arg(inst, 0)] || 1);
    } else {
      counts[id] = 1;
    }
  }
  return counts;
}
