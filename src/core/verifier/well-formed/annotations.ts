import type { Inst } from '../../ir/handles';
import { Section } from '../../ir/sections';
import { Decoration, Kind, Op } from '../../spirv/generated/enums';
import { enumerantName, opName } from '../../spirv/grammar';
import { isVariable } from '../../spirv/opcodes';
import { counted } from '../utils/describe';
import { isConstant, isCoreOp, isTypeDeclaration, type RuleTable } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';

interface Target {
  readonly text: string;
  accepts(op: Op): boolean;
}

function oneOf(text: string, ...ops: Op[]): Target {
  return { text, accepts: (op) => ops.includes(op) };
}

const STRUCT = oneOf('a struct type', Op.TypeStruct);
const VARIABLE = oneOf('a variable', Op.Variable);
const MEMORY_OBJECT = oneOf('a variable or a parameter', Op.Variable, Op.FunctionParameter);
const WRAPPING = oneOf(
  'integer arithmetic that can overflow',
  Op.IAdd,
  Op.ISub,
  Op.IMul,
  Op.ShiftLeftLogical,
  Op.SNegate,
  Op.ExtInst,
);

/** The decorations that a pass might leave on, or copy to, the wrong kind of instruction. */
const TARGETS: ReadonlyMap<Decoration, Target> = new Map([
  [
    Decoration.SpecId,
    oneOf('a scalar specialization constant', Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse),
  ],
  [Decoration.Block, STRUCT],
  [Decoration.BufferBlock, STRUCT],
  [Decoration.GLSLShared, STRUCT],
  [Decoration.GLSLPacked, STRUCT],
  [Decoration.ArrayStride, oneOf('an array or pointer type', Op.TypeArray, Op.TypeRuntimeArray, Op.TypePointer)],
  [Decoration.BuiltIn, { text: 'a variable or a constant', accepts: (op) => isVariable(op) || isConstant(op) }],
  [Decoration.RelaxedPrecision, { text: 'what is not a type', accepts: (op) => !isTypeDeclaration(op) }],
  [Decoration.NoSignedWrap, WRAPPING],
  [Decoration.NoUnsignedWrap, WRAPPING],
  ...[
    Decoration.Location,
    Decoration.Index,
    Decoration.Binding,
    Decoration.DescriptorSet,
    Decoration.InputAttachmentIndex,
    Decoration.Invariant,
  ].map((decoration) => [decoration, VARIABLE] as const),
  ...[
    Decoration.Flat,
    Decoration.NoPerspective,
    Decoration.Patch,
    Decoration.Centroid,
    Decoration.Sample,
    Decoration.Component,
    Decoration.Stream,
    Decoration.XfbBuffer,
    Decoration.XfbStride,
    Decoration.Restrict,
    Decoration.Aliased,
    Decoration.Volatile,
    Decoration.Coherent,
    Decoration.NonWritable,
    Decoration.NonReadable,
    Decoration.RestrictPointer,
    Decoration.AliasedPointer,
  ].map((decoration) => [decoration, MEMORY_OBJECT] as const),
]);

export function isForMemoryObjects(decoration: Decoration): boolean {
  return TARGETS.get(decoration) === MEMORY_OBJECT;
}

function checkDecoration(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  const [id, decoration] = [ir.arg(inst, 0), ir.literal(inst, 1)];
  const op = ir.opOf(id);
  const target = TARGETS.get(decoration);
  if (!target || target.accepts(op) || op === Op.DecorationGroup || !isCoreOp(op)) return;
  return `${enumerantName(Kind.Decoration, decoration)} is for ${target.text}, but %${id} is an ${opName(op)}`;
}

/** Operand `index` is a struct, and the next one is the number of one of its members. */
function checkMember(check: Verification, inst: Inst, index = 0): Fault {
  const { ir } = check;
  const [struct, member] = [ir.arg(inst, index), ir.literal(inst, index + 1)];
  if (ir.opOf(struct) !== Op.TypeStruct) return `%${struct} is not a struct type`;
  const count = ir.argCount(ir.def(struct));
  return member >= count && `struct %${struct} has no member ${member}: it has ${counted(count, 'member')}`;
}

function checkGroup(check: Verification, inst: Inst): void {
  const { ir } = check;
  if (ir.opOf(ir.arg(inst, 0)) !== Op.DecorationGroup)
    check.report(inst, `%${ir.arg(inst, 0)} is not a decoration group`);
  if (ir.op(inst) === Op.GroupMemberDecorate)
    for (let i = 1; i < ir.argCount(inst); i += 2) check.report(inst, checkMember(check, inst, i));
}

/** No id or member has the same decoration twice. */
export function checkRepeatedDecorations(check: Verification): void {
  const { ir } = check;
  const seen = new Set<string>();
  for (const inst of ir.section(Section.Decorations)) {
    const isMember = ir.op(inst) === Op.MemberDecorate;
    if (!isMember && ir.op(inst) !== Op.Decorate) continue;
    const target = ir.arg(inst, 0);
    const decoration: Decoration = ir.literal(inst, isMember ? 2 : 1);
    if (!isSingular(decoration) || ir.opOf(target) === Op.DecorationGroup) continue;
    const subject = isMember ? `member ${ir.literal(inst, 1)} of %${target}` : `%${target}`;
    const key = `${subject} ${decoration}`;
    if (seen.has(key))
      check.report(inst, `${subject} is decorated with ${enumerantName(Kind.Decoration, decoration)} twice`);
    seen.add(key);
  }
}

function isSingular(decoration: Decoration): boolean {
  if (decoration <= Decoration.MaxByteOffsetId) return decoration !== Decoration.FuncParamAttr;
  return (
    decoration === Decoration.NonUniform ||
    decoration === Decoration.NoSignedWrap ||
    decoration === Decoration.NoUnsignedWrap
  );
}

export const ANNOTATION_RULES: RuleTable = [
  [[Op.Decorate], checkDecoration],
  [[Op.MemberName, Op.MemberDecorate], checkMember],
  [[Op.GroupDecorate, Op.GroupMemberDecorate], checkGroup],
];
