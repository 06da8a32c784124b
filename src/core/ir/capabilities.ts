import { Kind, Op, type Capability } from '../spirv/generated/enums';
import { isKnownCapability, OPERAND_KINDS } from '../spirv/grammar';
import type { Module } from './module';
import { perModule } from './module-cache';
import { Section } from './sections';

// The editor forgets these when a capability comes or goes.
const capabilitiesOf = perModule((ir) =>
  impliedBy([...declared(ir), ...(hasUnknownCapability(ir) ? neededByStages(ir) : [])]),
);
const unknownCapabilitiesOf = perModule((ir) => declared(ir).filter((capability) => !isKnownCapability(capability)));

/** Whether the module declares a capability, or one that implies it. */
export function hasCapability(ir: Module, capability: Capability): boolean {
  return capabilitiesOf(ir).has(capability);
}

/** A capability newer than the grammar may imply any other, and enable any instruction, operand or type. */
export function hasUnknownCapability(ir: Module): boolean {
  return unknownCapabilitiesOf(ir).length > 0;
}

/** The question to ask before refusing a module for the lack of a capability, or relying on that lack. */
export function mayHaveCapability(ir: Module, capability: Capability): boolean {
  return hasCapability(ir, capability) || hasUnknownCapability(ir);
}

function declared(ir: Module): Capability[] {
  return ir.section(Section.Capabilities).map((inst) => ir.literal(inst, ir.argCount(inst) - 1));
}

/** What the stages need, such as Shader or Kernel. A valid module has it, if only by implication. */
function neededByStages(ir: Module): Capability[] {
  const models = OPERAND_KINDS[Kind.ExecutionModel].enumerants;
  const entryPoints = ir.section(Section.EntryPoints).filter((inst) => ir.op(inst) === Op.EntryPoint);
  return entryPoints.flatMap((inst) => models.get(ir.literal(inst, 0))?.capabilities ?? []);
}

/** The capabilities themselves, and all that they imply. */
export function impliedBy(capabilities: readonly Capability[]): Set<Capability> {
  const all = new Set(capabilities);
  for (const capability of all) {
    for (const implied of OPERAND_KINDS[Kind.Capability].enumerants.get(capability)?.capabilities ?? [])
      all.add(implied);
  }
  return all;
}
