import type { BoundScene } from '../../../core/exec/scenes';
import { constantsOf } from '../../../core/exec/scenes/declarations';
import { toLiteral } from '../../../core/exec/resources/literals';
import { declaredBitsOf } from '../../../core/exec/shader/shader';
import type { Module } from '../../../core/ir/module';
import type { ConstantField } from './models';

/** The specialization constants of a session's own module, one for each id. */
export function constantFieldsOf({ input }: BoundScene, ir: Module): ConstantField[] {
  const fields = new Map<string, ConstantField>();
  for (const { id, name, address, place, layout } of constantsOf(ir)) {
    const type = layout.type.name;
    if (!type || (fields.has(address) && !name)) continue;
    const given = input.values?.findLast(({ at }) => at === place)?.value;
    const text = String(given ?? toLiteral(declaredBitsOf(ir, ir.def(id)), type));
    fields.set(address, {
      specId: address,
      label: name || `SpecId ${address}`,
      type,
      text,
      isGiven: given !== undefined,
    });
  }
  return [...fields.values()];
}
