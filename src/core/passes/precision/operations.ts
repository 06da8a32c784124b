import type { Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { elementTypeOf, scalarTypeOf } from '../../ir/types';
import { codeOf, FLOAT_COMPARISONS, glsl, type Code } from '../../semantics/codes';
import { FloatControls } from '../../semantics/float-controls';
import { Obligation } from '../../semantics/obligation';
import { statedOn } from '../../semantics/stated';
import { Glsl, Op } from '../../spirv/generated/enums';
import { range } from '../../spirv/opcodes';

const PRECISE: Rule = {
  name: 'precise-operation',
  reason: '{0} keeps its precision: it is precise, or feeds what is.',
};
const INVARIANT: Rule = {
  name: 'feeds-invariant',
  reason: '{0} keeps its precision: it may bear on an Invariant output, which other shaders must match.',
};
const CONTROLLED: Rule = {
  name: 'float-controls',
  reason: '{0} keeps its precision: a decoration or an execution mode fixes how it rounds, or what it preserves.',
};

/** Operations that SPIR-V and Vulkan have for floats of any width. */
export const ARITHMETIC: ReadonlySet<Code> = new Set([
  ...[Op.ConvertSToF, Op.ConvertUToF, Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FRem, Op.FMod],
  ...range(Op.VectorTimesScalar, Op.Dot),
  ...range(glsl(Glsl.Round), glsl(Glsl.MatrixInverse)),
  ...range(glsl(Glsl.FMin), glsl(Glsl.Fma)),
  glsl(Glsl.Ldexp),
  ...range(glsl(Glsl.Length), glsl(Glsl.Refract)),
  ...range(glsl(Glsl.NMin), glsl(Glsl.NClamp)),
]);

/** Those that round nothing, and so give the same in any width that holds their operands. */
export const EXACT: ReadonlySet<Code> = new Set([
  ...[Op.Phi, Op.Select],
  ...range(Op.VectorExtractDynamic, Op.Transpose),
  ...FLOAT_COMPARISONS,
]);

/** A float of that width, or a vector or a matrix of them. */
export function isFloatShape(ir: Module, type: Id, width: number): boolean {
  const column = ir.opOf(type) === Op.TypeMatrix ? elementTypeOf(ir, type, 0) : type;
  const scalar = ir.def(scalarTypeOf(ir, column));
  return ir.op(scalar) === Op.TypeFloat && ir.argCount(scalar) === 1 && ir.literal(scalar, 0) === width;
}

/** The instructions that give or compare 32-bit floats, each after those that dominate it. */
export function floatOperationsOf(ir: Module): Inst[] {
  return ir.instructions().filter((inst) => {
    if (!ir.blockOf(inst)) return false;
    const isComparison = FLOAT_COMPARISONS.includes(codeOf(ir, inst));
    return isFloatShape(ir, isComparison ? ir.typeOf(ir.arg(inst, 0)) : ir.type(inst), 32);
  });
}

/** For each of these operations that may not lose precision, the reason. */
export function pinnedAmong(ir: Module, operations: readonly Inst[]): Map<Inst, Rule> {
  const controls = new FloatControls(ir);
  const precise = new Set(operations.filter((inst) => controls.isPrecise(ir.id(inst), 32)));
  for (const inst of precise) {
    for (const id of ir.idArgs(inst)) if (isFloatShape(ir, ir.typeOf(id), 32)) precise.add(ir.def(id));
  }
  const pinned = new Map<Inst, Rule>();
  for (const inst of operations) {
    const isSpecial = statedOn(ir, ir.id(inst)) & (Obligation.AltersResult | Obligation.Opaque);
    if (controls.feedsInvariant(inst)) pinned.set(inst, INVARIANT);
    else if (precise.has(inst)) pinned.set(inst, PRECISE);
    else if (isSpecial || controls.isControlled(32)) pinned.set(inst, CONTROLLED);
  }
  return pinned;
}
