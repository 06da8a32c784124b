import { Kind, type Capability } from '../spirv/generated/enums';
import { OPERAND_KINDS } from '../spirv/grammar';
import type { Module } from './module';
import { perModule } from './module-cache';
import { Section } from './sections';

// No pass changes a module's capabilities.
const capabilitiesOf = perModule(declaredAndImplied);

/** Whether the module declares a capability, or one that implies it. */
export function hasCapability(ir: Module, capability: Capability): boolean {
  return capabilitiesOf(ir).has(capability);
}

function declaredAndImplied(ir: Module): Set<Capability> {
  const all = new Set<Capability>(
    ir.section(Section.Capabilities).map((inst) => ir.literal(inst, ir.argCount(inst) - 1)),
  );
  for (const capability of all) {
    for (const implied of OPERAND_KINDS[Kind.Capability].enumerants.get(capability)?.capabilities ?? [])
      all.add(implied);
  }
  return all;
}
