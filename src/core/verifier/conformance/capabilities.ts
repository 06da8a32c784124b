import { NO_INST, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { isInterpolation } from '../../semantics/codes';
import { Version, versionText } from '../../spirv/binary';
import { BuiltIn, Capability, Decoration, GroupOperation, Kind, Op } from '../../spirv/generated/enums';
import { enumerantsIn, INSTRUCTIONS, OPERAND_KINDS, type GrammarEntry } from '../../spirv/grammar';
import { EXTENSION_VERSIONS } from '../../spirv/lowest-version';
import { CONTINUATION, OperandDecoder } from '../../spirv/operands';
import { anyOf, describeOp } from '../utils/describe';
import type { RuleTable } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';
import { versionNeed } from '../well-formed/availability';
import { hasAmdSmallTypes } from '../well-formed/storage-only';

const STORAGE_8 = [Capability.StorageBuffer8BitAccess, Capability.StoragePushConstant8];
const STORAGE_16 = [
  Capability.StorageBuffer16BitAccess,
  Capability.StoragePushConstant16,
  Capability.StorageInputOutput16,
];
/** Every `gl_PerVertex` names these, whether or not the shader uses them. */
const FREE_BUILT_INS: readonly BuiltIn[] = [BuiltIn.PointSize, BuiltIn.ClipDistance, BuiltIn.CullDistance];

/** The module's version, capabilities and extensions provide each enumerant that it uses. Each is reported once. */
export function checkOperandAvailability(check: Verification): void {
  const { ir } = check;
  // Neither OpSwitch nor OpExtInst is decoded.
  const decoder = new OperandDecoder({ selectorWords: () => 1, extendedSet: () => undefined });
  const seen = new Set<GrammarEntry>();
  const use = (inst: Inst, kind: Kind, entry: GrammarEntry | undefined): void => {
    if (!entry || seen.has(entry)) return;
    seen.add(entry);
    const need = isFree(check, kind, entry.value) ? undefined : unmetNeed(check, kind, entry);
    if (need) check.report(inst, `${OPERAND_KINDS[kind].name} ${entry.name} needs ${need}`);
  };
  for (const [op, group] of check.byOpcode) {
    const entry = INSTRUCTIONS.get(op)!;
    if (!entry.operands.some(({ kind }) => isEnum(kind))) continue;
    let previous = NO_INST;
    for (const inst of group) {
      if (ir.argCount(inst) === entry.requiredIds || (previous && haveSameLiterals(ir, inst, previous))) continue;
      previous = inst;
      const words: number[] = ir.args(inst);
      decoder.decode(entry, words, 0, words.length);
      for (let i = 0; i < words.length; i++) {
        const kind: Kind = decoder.kinds[i];
        if (kind !== CONTINUATION) for (const enumerant of enumerantsIn(kind, words[i])) use(inst, kind, enumerant);
      }
    }
  }
}

function haveSameLiterals(ir: Module, a: Inst, b: Inst): boolean {
  const count = ir.argCount(a);
  if (count !== ir.argCount(b)) return false;
  for (let i = 0; i < count; i++) if (!ir.isIdArg(a, i) && ir.literal(a, i) !== ir.literal(b, i)) return false;
  return true;
}

function isEnum(kind: Kind): boolean {
  const { category } = OPERAND_KINDS[kind];
  return category === 'ValueEnum' || category === 'BitEnum';
}

function isFree(check: Verification, kind: Kind, value: number): boolean {
  if (kind === Kind.BuiltIn) return FREE_BUILT_INS.includes(value);
  const isPlainScan = kind === Kind.GroupOperation && value <= (GroupOperation.ExclusiveScan as number);
  return isPlainScan && check.extensions.has('SPV_AMD_shader_ballot');
}

function capabilityNeed(check: Verification, capabilities: readonly Capability[]): string | undefined {
  return capabilities.length === 0 || check.has(...capabilities)
    ? undefined
    : `the capability ${anyOf(Kind.Capability, capabilities)}`;
}

function unmetNeed(check: Verification, kind: Kind, entry: GrammarEntry): Fault {
  const { version } = check.ir;
  const { lastVersion, extensions } = entry;
  const isRounding = kind === Kind.Decoration && entry.value === (Decoration.FPRoundingMode as number);
  // A capability lists those that it implies, not those that it needs.
  const capabilities = kind === Kind.Capability ? [] : isRounding && check.isVulkan ? STORAGE_16 : entry.capabilities;
  const need = capabilityNeed(check, capabilities);
  if (need) return need;
  if (version > lastVersion) return `SPIR-V ${versionText(lastVersion)} or older`;
  return !extensions.some((name) => check.extensions.has(name)) && versionNeed(check.ir, entry);
}

function widthFault(check: Verification, inst: Inst): string | undefined {
  const { ir } = check;
  const width = ir.literal(inst, 0);
  const isInt = ir.op(inst) === Op.TypeInt;
  // An encoding has a capability of its own.
  if (width === 32 || width === 64 || (!isInt && ir.argCount(inst) > 1) || hasAmdSmallTypes(check)) return undefined;
  const subject = `${isInt ? 'an integer' : 'a float'} of ${width} bits`;
  let enablers: Capability[];
  if (width === 16) {
    const own = isInt ? [Capability.Int16] : [Capability.Float16, Capability.Float16Buffer];
    enablers = [...own, ...STORAGE_16, Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR];
  } else if (width === 8 && isInt) {
    enablers = [Capability.Int8, ...STORAGE_8, Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR];
  } else {
    const isAnyWidth = check.has(Capability.ArbitraryPrecisionIntegersALTERA, Capability.Int4TypeINTEL);
    return isInt && isAnyWidth ? undefined : `${subject} is no type of SPIR-V`;
  }
  return check.has(...enablers)
    ? undefined
    : `${subject} needs ${capabilityNeed(check, enablers.slice(0, 1))}, or one for ${width}-bit storage`;
}

function extensionFault({ ir }: Verification, inst: Inst): string | false {
  const name = ir.string(inst, 0);
  const first = EXTENSION_VERSIONS.get(name) ?? 0;
  return ir.version < first && `${name} needs SPIR-V ${versionText(first)}`;
}

function importFault({ ir, extensions }: Verification, inst: Inst): string | false {
  const isAllowed = ir.version >= (Version.V1_6 as number) || extensions.has('SPV_KHR_non_semantic_info');
  return (
    !isAllowed &&
    ir.string(inst, 0).startsWith('NonSemantic.') &&
    'a non-semantic instruction set needs SPIR-V 1.6 or SPV_KHR_non_semantic_info'
  );
}

function interpolationFault(check: Verification, inst: Inst): string | false {
  const { ir } = check;
  return (
    isInterpolation(ir, inst) &&
    !check.has(Capability.InterpolationFunction) &&
    `${describeOp(ir, inst)} needs the capability InterpolationFunction`
  );
}

/** What the specification asks only in words. */
export const CAPABILITY_RULES: RuleTable = [
  [[Op.TypeInt, Op.TypeFloat], widthFault],
  [[Op.Extension], extensionFault],
  [[Op.ExtInstImport], importFault],
  [[Op.ExtInst], interpolationFault],
];
