// What may become of each decoration and execution mode. One that is not listed, or is newer, must stay as it is.
import { append } from '../../../base/maps';
import { integerValue } from '../../../ir/constants';
import { decorationValue } from '../../../ir/decorations';
import { NO_INST, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { perModule } from '../../../ir/module-cache';
import { Section } from '../../../ir/sections';
import { Decoration, ExecutionMode, Kind } from '../../../spirv/generated/enums';
import { enumerantName, opName } from '../../../spirv/grammar';
import { isDecoration, isMemberDecoration } from '../../../spirv/opcodes';
import { typeName } from '../../report/interface/type-names';

export enum Rule {
  /** It must be the same, wherever it stands. */
  Fixed,
  /** It must be the same on each part of the interface that both modules have. */
  Interface,
  /** It binds the driver, so it may be gained but not lost. */
  Demand,
  /** It frees the driver, so it may be lost but not gained. */
  Permission,
  /** Runs show what it does, or a check of its own. */
  Elsewhere,
  /** It changes no result. */
  Hint,
}

function table<Key>(rows: readonly (readonly [Rule, readonly Key[]])[]): ReadonlyMap<Key, Rule> {
  return new Map(rows.flatMap(([rule, keys]) => keys.map((key) => [key, rule] as const)));
}

const D = Decoration;
// prettier-ignore
const DECORATIONS = table<Decoration>([
  [Rule.Interface, [
    D.NoPerspective, D.Flat, D.Patch, D.Centroid, D.Sample, D.Stream, D.XfbBuffer, D.XfbStride, D.Offset, D.Index,
    D.InputAttachmentIndex, D.GLSLShared, D.GLSLPacked, D.ExplicitInterpAMD, D.OverrideCoverageNV, D.ViewportRelativeNV,
    D.SecondaryViewportRelativeNV, D.PerPrimitiveEXT, D.PerViewNV, D.PerTaskNV, D.PerVertexKHR, D.WeightTextureQCOM,
    D.BlockMatchTextureQCOM, D.BlockMatchSamplerQCOM, D.BindlessSamplerNV, D.BindlessImageNV, D.BoundSamplerNV,
    D.BoundImageNV, D.BankNV, D.MemberOffsetNV, D.HitObjectShaderRecordBufferNV, D.HitObjectShaderRecordBufferEXT,
  ]],
  [Rule.Demand, [D.Invariant, D.Coherent, D.Volatile, D.Aliased, D.AliasedPointer]],
  [Rule.Permission, [
    D.RelaxedPrecision, D.NonWritable, D.NonReadable, D.Restrict, D.RestrictPointer, D.Constant, D.Alignment,
    D.AlignmentId, D.MaxByteOffset, D.MaxByteOffsetId, D.FuncParamAttr, D.AliasScopeINTEL, D.NoAliasINTEL,
  ]],
  [Rule.Elsewhere, [
    D.SpecId, D.Block, D.BufferBlock, D.RowMajor, D.ColMajor, D.ArrayStride, D.MatrixStride, D.ArrayStrideIdEXT,
    D.OffsetIdEXT, D.BuiltIn, D.Location, D.Component, D.Binding, D.DescriptorSet, D.Uniform, D.UniformId, D.NoSignedWrap,
    D.NoUnsignedWrap, D.NoContraction, D.FPFastMathMode, D.FPRoundingMode, D.NonUniform,
  ]],
  [Rule.Hint, [D.UserSemantic, D.UserTypeGOOGLE, D.CounterBuffer, D.LinkageAttributes]],
]);

const M = ExecutionMode;
// prettier-ignore
const MODES = table<ExecutionMode>([
  [Rule.Demand, [
    M.ContractionOff, M.DenormPreserve, M.SignedZeroInfNanPreserve, M.RoundingModeRTE, M.SubgroupUniformControlFlowKHR,
    M.MaximallyReconvergesKHR,
  ]],
  [Rule.Elsewhere, [M.LocalSize, M.LocalSizeId]],
  [Rule.Hint, [M.LocalSizeHint, M.LocalSizeHintId, M.VecTypeHint]],
]);

/** A decoration or an execution mode, in words that any two modules share. */
export interface Trait {
  readonly text: string;
  readonly name: string;
  readonly rule: Rule;
  readonly inst: Inst;
}

export function describeId(ir: Module, id: Id): string {
  const specId = decorationValue(ir, id, Decoration.SpecId);
  if (specId !== undefined) return `spec id ${specId}`;
  const name = opName(ir.opOf(id));
  return name.startsWith('OpType') ? typeName(ir, id) : String(integerValue(ir, id) ?? name);
}

export function traitOf(kind: Kind, word: number, parameters: readonly (number | string)[], inst = NO_INST): Trait {
  const name = enumerantName(kind, word);
  const rule = (kind === Kind.Decoration ? DECORATIONS.get(word) : MODES.get(word)) ?? Rule.Fixed;
  return { text: [name, ...parameters].join(' '), name, rule, inst };
}

/** Of an instruction that gives a decoration or an execution mode. */
export function traitStatedBy(ir: Module, inst: Inst): Trait {
  const op = ir.op(inst);
  const kind = isDecoration(op) || isMemberDecoration(op) ? Kind.Decoration : Kind.ExecutionMode;
  const first = isMemberDecoration(op) ? 3 : 2;
  const parameters = ir.args(inst, first).map((word, i) => (ir.isIdArg(inst, first + i) ? describeId(ir, word) : word));
  return traitOf(kind, ir.literal(inst, first - 1), parameters, inst);
}

/** The instructions that give each decoration in a module. */
export const decorationsUsedBy = perModule((ir) => {
  const used = new Map<Decoration, Inst[]>();
  for (const inst of ir.section(Section.Decorations)) {
    if (!isDecoration(ir.op(inst)) && !isMemberDecoration(ir.op(inst))) continue;
    const decoration: Decoration = ir.literal(inst, isDecoration(ir.op(inst)) ? 1 : 2);
    append(used, decoration, inst);
  }
  return used;
});

/** What counts wherever in the module it stands: each fixed decoration, and each kind of permission. */
export const looseTraitsOf = perModule((ir): Trait[] =>
  [...decorationsUsedBy(ir)].flatMap(([decoration, instructions]) => {
    const [rule, first] = [DECORATIONS.get(decoration), traitStatedBy(ir, instructions[0])];
    if (rule === Rule.Permission) return [{ ...first, text: first.name }];
    if (rule !== undefined) return [];
    const traits = instructions.map((inst) => traitStatedBy(ir, inst));
    return [...new Map(traits.map((trait) => [trait.text, trait])).values()];
  }),
);

/** A trait that the second list may not have lost or gained, and what the other list has of that name. */
export function changeOf(a: readonly Trait[], b: readonly Trait[]): readonly [Trait?, Trait?] | undefined {
  const onlyIn = (own: readonly Trait[], other: readonly Trait[], rule: Rule): Trait | undefined => {
    const texts = new Set(other.map(({ text }) => text));
    return own.find((trait) => (trait.rule <= Rule.Interface || trait.rule === rule) && !texts.has(trait.text));
  };
  const [lost, gained] = [onlyIn(a, b, Rule.Demand), onlyIn(b, a, Rule.Permission)];
  return (lost ?? gained) && [lost, gained];
}
