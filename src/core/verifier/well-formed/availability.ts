import { versionText } from '../../spirv/binary';
import { Kind, Op } from '../../spirv/generated/enums';
import { enumerantName, INSTRUCTIONS, type GrammarEntry } from '../../spirv/grammar';
import { hasCapability, hasUnknownCapability } from '../../ir/capabilities';
import type { Module } from '../../ir/module';
import type { Verification } from '../utils/verification';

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

function unmetNeed(ir: Module, entry: GrammarEntry, extensions: ReadonlySet<string>): string | undefined {
  if (ir.version > entry.lastVersion) return `SPIR-V ${versionText(entry.lastVersion)} or older`;
  const hasExtension = entry.extensions.some((name) => extensions.has(name));
  if (entry.capabilities.length > 0) {
    if (!hasExtension && !entry.capabilities.some((capability) => hasCapability(ir, capability))) {
      return `the capability ${entry.capabilities.map((capability) => enumerantName(Kind.Capability, capability)).join(' or ')}`;
    }
    // Every other opcode that has a capability of its own comes with it, in any version.
    if (entry.value !== (Op.TerminateInvocation as number)) return undefined;
  }
  if (hasExtension || (entry.minVersion > 0 && ir.version >= entry.minVersion)) return undefined;
  const version = entry.minVersion > 0 ? [`SPIR-V ${versionText(entry.minVersion)}`] : [];
  return [...version, ...entry.extensions].join(' or ');
}
