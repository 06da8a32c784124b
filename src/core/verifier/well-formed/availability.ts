import { hasCapability, hasUnknownCapability } from '../../ir/capabilities';
import type { Module } from '../../ir/module';
import { versionText } from '../../spirv/binary';
import { Kind, Op } from '../../spirv/generated/enums';
import { enumerantName, INSTRUCTIONS, type GrammarEntry } from '../../spirv/grammar';
import type { Fault, Verification } from '../utils/verification';

/** The module's version, capabilities and extensions provide each opcode that it uses. Each is reported once. */
export function checkAvailability(check: Verification): void {
  const { ir, extensions } = check;
  if (hasUnknownCapability(ir)) return;
  const isSeen = new Uint8Array(1 << 16);
  for (const inst of check.instructions) {
    const op = ir.op(inst);
    if (isSeen[op]) continue;
    isSeen[op] = 1;
    const entry = INSTRUCTIONS.get(op);
    const need = entry && unmetNeed(ir, entry, extensions);
    if (need) check.report(inst, `${entry.name} needs ${need}`);
  }
}

function unmetNeed(ir: Module, entry: GrammarEntry, extensions: ReadonlySet<string>): Fault {
  if (ir.version > entry.lastVersion) return `SPIR-V ${versionText(entry.lastVersion)} or older`;
  const hasExtension = entry.extensions.some((name) => extensions.has(name));
  if (entry.capabilities.length > 0) {
    if (!hasExtension && !entry.capabilities.some((capability) => hasCapability(ir, capability))) {
      return `the capability ${entry.capabilities.map((capability) => enumerantName(Kind.Capability, capability)).join(' or ')}`;
    }
    // Every other opcode that has a capability of its own comes with it, in any version.
    if (entry.value !== (Op.TerminateInvocation as number)) return undefined;
  }
  return !hasExtension && versionNeed(ir, entry);
}

/** For what no declared extension provides. */
export function versionNeed(ir: Module, { minVersion, extensions }: GrammarEntry): Fault {
  if (minVersion === 0) return extensions.join(' or ');
  return ir.version < minVersion && [`SPIR-V ${versionText(minVersion)}`, ...extensions].join(' or ');
}
