import { decorationsOf } from '../../../ir/decorations';
import { SetKind } from '../../../ir/extended-sets';
import type { Id, Inst } from '../../../ir/handles';
import { Decoration, Kind, Op } from '../../../spirv/generated/enums';
import { enumerantName, opName } from '../../../spirv/grammar';
import { isFixedConstant } from '../../../spirv/opcodes';
import { floatValue, shortestOf } from '../module/numbers';
import { call, Code, comment, join, owned, Precision } from '../text/code';
import { COMPOSITES } from './composites';
import { CORE_FUNCTIONS, STANDARD_FUNCTIONS } from './functions';
import { IMAGES } from './images';
import { intrinsic, rawOperands } from './intrinsics';
import { MEMORY } from './memory';
import { isPlace, Operation, type Scope, type Writer } from './operation';
import { OPERATORS } from './operators';
import { SYNCHRONIZATION } from './synchronization';

function functionCall(it: Operation): Code {
  const { cx, scope } = it;
  const callee = it.id(0);
  const passing = cx.calls.signatureOf(callee)?.passing ?? [];
  const args = it.literals(1).map((id, index) => {
    const isByValue = (passing[index] ?? (isPlace(cx, id as Id) ? 'in' : 'value')) === 'value';
    return isByValue ? it.value(index + 1) : it.place(index + 1);
  });
  return call(scope.code(callee), args).at(cx.precision(it.type, cx.isRelaxed(callee)));
}

function extended(it: Operation): Code | undefined {
  const set = it.ir.importedSet(it.ir.arg(it.inst, 0));
  const entry = set?.instructions?.get(it.ir.literal(it.inst, 1));
  if (set?.kind === SetKind.Glsl) return entry && STANDARD_FUNCTIONS.get(entry.name)?.(it);
  if (entry?.name !== 'DebugPrintf') return undefined;
  it.cx.require('EXT_debug_printf');
  return call('debugPrintfEXT', it.values());
}

function keyword(text: string, extension?: string): Writer {
  return ({ cx }) => {
    if (extension) cx.require(extension);
    return join([text]);
  };
}

const writers = new Map<Op, Writer>([
  ...OPERATORS,
  ...COMPOSITES,
  ...MEMORY,
  ...IMAGES,
  ...SYNCHRONIZATION,
  [Op.FunctionCall, functionCall],
  [Op.ExtInst, extended],
  [Op.Return, keyword('return')],
  [Op.ReturnValue, (it) => join(['return ', it.value(0)])],
  [Op.Kill, keyword('discard')],
  [Op.TerminateInvocation, keyword('terminateInvocation', 'EXT_terminate_invocation')],
  [Op.DemoteToHelperInvocation, keyword('demote', 'EXT_demote_to_helper_invocation')],
  [Op.IgnoreIntersectionKHR, keyword('ignoreIntersectionEXT')],
  [Op.TerminateRayKHR, keyword('terminateRayEXT')],
]);

function writerOf(op: Op): Writer {
  let writer = writers.get(op);
  if (!writer) writers.set(op, (writer = CORE_FUNCTIONS.get(opName(op).slice(2)) ?? intrinsic));
  return writer;
}

/** Whether it computes a new number, as opposed to moving one. */
export function computes(op: Op): boolean {
  const isBitwise = op >= Op.ShiftRightLogical && op <= Op.BitCount;
  return (
    (op >= Op.ConvertFToU && op <= Op.SMulExtended) ||
    isBitwise ||
    op === Op.ExtInst ||
    (op >= Op.DPdx && op <= Op.FwidthCoarse)
  );
}

const ARITHMETIC = new Map<Op, (a: number, b: number) => number>([
  [Op.FAdd, (a, b) => a + b],
  [Op.FSub, (a, b) => a - b],
  [Op.FMul, (a, b) => a * b],
  [Op.FDiv, (a, b) => a / b],
]);

/** glslang folds literals in double precision, and there the shortest digits of a float are another number. */
function needsAllDigits(it: Operation): boolean {
  const { ir } = it;
  const isConstant = (id: Id): boolean => ir.opOf(id) === Op.Constant || ir.opOf(id) === Op.ConstantComposite;
  if (!computes(it.op) || it.op === Op.FNegate || !it.literals(0).every((id) => isConstant(id as Id))) return false;
  const operation = ARITHMETIC.get(it.op);
  if (!operation || it.type.count > 1 || it.type.width !== 32) return true;
  const [a, b] = [0, 1].map((index) => floatValue(ir.literal(ir.def(it.id(index)), 0), 0, 32));
  return Math.fround(operation(a, b)) !== Math.fround(operation(shortestOf(a), shortestOf(b)));
}

/** What these say is in the declaration of the result or in its operands, or does not bear on its value. */
const UNMARKED = new Set([
  Decoration.RelaxedPrecision,
  Decoration.NoContraction,
  Decoration.NonUniform,
  Decoration.NoSignedWrap,
  Decoration.NoUnsignedWrap,
  Decoration.Uniform,
  Decoration.UniformId,
  Decoration.Restrict,
  Decoration.Aliased,
  Decoration.RestrictPointer,
  Decoration.AliasedPointer,
  Decoration.Alignment,
  Decoration.UserSemantic,
]);

function withDecorations({ ir, scope }: Operation, id: Id, plain: Code): Code {
  let code = plain;
  for (const inst of decorationsOf(ir, id)) {
    const decoration: Decoration = ir.literal(inst, 1);
    if (UNMARKED.has(decoration)) continue;
    const name = enumerantName(Kind.Decoration, decoration);
    const operands = rawOperands(ir, inst, 2, (index) => scope.code(ir.arg(inst, index)));
    if (decoration !== Decoration.FPFastMathMode) code = call(`__${name}`, [code, ...operands]);
    else
      code = join(
        [code, ' ', comment(`/* fast math: ${/\/\* (.*) \*\//.exec(join(operands).text)?.[1] ?? 'None'} */`)],
        code.level,
      );
  }
  return code;
}

/** An instruction as one expression, or as a statement without its semicolon. */
export function expressionFor(scope: Scope, inst: Inst): Code {
  const it = new Operation(scope, inst);
  const { cx, ir, op } = it;
  const id = ir.id(inst);
  const write = writerOf(op);
  it.isInFull = isFixedConstant(ir.opOf(it.id(0))) && needsAllDigits(it);
  let code = write(it) ?? intrinsic(it);
  if (code.precision === Precision.Medium && computes(op) && it.type.width === 32 && !cx.isRelaxed(id)) {
    it.widens = true;
    code = write(it) ?? code;
  }
  return owned(ir.isAnnotated(id) && ir.functionOf(inst) ? withDecorations(it, id, code) : code, inst);
}
