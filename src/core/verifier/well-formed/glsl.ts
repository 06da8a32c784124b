import { SetKind } from '../../ir/extended-sets';
import type { Inst } from '../../ir/handles';
import { elementCountOf, elementTypeOf, pointeeOf, scalarTypeOf } from '../../ir/types';
import { Glsl, Op } from '../../spirv/generated/enums';
import { range } from '../../spirv/opcodes';
import {
  componentCountOf,
  declaredBy,
  FLOAT,
  FLOAT_VECTOR,
  FLOATS,
  INT,
  INT_VECTOR,
  INTS,
  INTS_LIKE_RESULT,
  MATRIX,
  POINTER,
  RESULT_TYPE,
  signature,
  such,
  withCount,
  withResultCount,
  withWidth,
  type Expectation,
} from '../utils/expectations';
import { applyRule, indexRules, type Rule, type RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

/** After the set and the instruction's number. */
const FIRST_OPERAND = 2;

function takes(result: Expectation, ...operands: Expectation[]): Rule {
  return signature(result, operands, FIRST_OPERAND);
}

const INT32 = withWidth(INT, 32);
const FLOAT32_VECTOR = withWidth(FLOAT_VECTOR, 32);
const INT32_PAIR = withCount(withWidth(INT_VECTOR, 32), 2);

const FLOATS_OF_RESULT = such(FLOATS, 'whose component type is the result type', (ir, type, inst) => {
  return scalarTypeOf(ir, type) === ir.type(inst);
});
const DISTANCE_PARTNER = such(FLOATS_OF_RESULT, "and the first operand's size", (ir, type, inst) => {
  return type === ir.typeOf(ir.arg(inst, FIRST_OPERAND));
});
const SQUARE_MATRIX = such(MATRIX, 'that is square', (ir, type) => {
  return elementCountOf(ir, type) === componentCountOf(ir, elementTypeOf(ir, type, 0));
});
const SQUARE_OF_RESULT = such(SQUARE_MATRIX, 'and whose component type is the result type', (ir, type, inst) => {
  return scalarTypeOf(ir, elementTypeOf(ir, type, 0)) === ir.type(inst);
});
const POINTER_TO_RESULT = such(POINTER, 'to the result type', (ir, type, inst) => {
  return ir.opOf(type) !== Op.TypePointer || pointeeOf(ir, type) === ir.type(inst);
});
const PAIR = such(
  declaredBy(Op.TypeStruct, 'a struct'),
  'of two members',
  (ir, type) => elementCountOf(ir, type) === 2,
);
const FIRST_MEMBER: Expectation = {
  text: "the type of the result's first member",
  holds: (ir, type, inst) => type === elementTypeOf(ir, ir.type(inst), 0),
};

const SIGNATURES = indexRules<Glsl>([
  [
    [
      ...range(Glsl.Round, Glsl.FAbs),
      Glsl.FSign,
      ...range(Glsl.Floor, Glsl.InverseSqrt),
      Glsl.FMin,
      Glsl.FMax,
      Glsl.FClamp,
      Glsl.FMix,
      ...range(Glsl.Step, Glsl.Fma),
      ...range(Glsl.Normalize, Glsl.Reflect),
      ...range(Glsl.NMin, Glsl.NClamp),
    ],
    takes(FLOATS, RESULT_TYPE, RESULT_TYPE, RESULT_TYPE),
  ],
  [
    [
      Glsl.SAbs,
      Glsl.SSign,
      Glsl.UMin,
      Glsl.SMin,
      Glsl.UMax,
      Glsl.SMax,
      Glsl.UClamp,
      Glsl.SClamp,
      ...range(Glsl.FindILsb, Glsl.FindUMsb),
    ],
    takes(INTS, INTS_LIKE_RESULT, INTS_LIKE_RESULT, INTS_LIKE_RESULT),
  ],
  [[Glsl.Determinant], takes(FLOAT, SQUARE_OF_RESULT)],
  [[Glsl.MatrixInverse], takes(SQUARE_MATRIX, RESULT_TYPE)],
  [[Glsl.Modf], takes(FLOATS, RESULT_TYPE, POINTER_TO_RESULT)],
  [[Glsl.Frexp], takes(FLOATS, RESULT_TYPE, POINTER)],
  [[Glsl.ModfStruct, Glsl.FrexpStruct], takes(PAIR, FIRST_MEMBER)],
  [[Glsl.Ldexp], takes(FLOATS, RESULT_TYPE, withResultCount(INTS))],
  [[Glsl.PackSnorm4x8, Glsl.PackUnorm4x8], takes(INT32, withCount(FLOAT32_VECTOR, 4))],
  [range(Glsl.PackSnorm2x16, Glsl.PackHalf2x16), takes(INT32, withCount(FLOAT32_VECTOR, 2))],
  [[Glsl.PackDouble2x32], takes(withWidth(FLOAT, 64), INT32_PAIR)],
  [range(Glsl.UnpackSnorm2x16, Glsl.UnpackHalf2x16), takes(withCount(FLOAT32_VECTOR, 2), INT32)],
  [[Glsl.UnpackSnorm4x8, Glsl.UnpackUnorm4x8], takes(withCount(FLOAT32_VECTOR, 4), INT32)],
  [[Glsl.UnpackDouble2x32], takes(INT32_PAIR, withWidth(FLOAT, 64))],
  [[Glsl.Length, Glsl.Distance], takes(FLOAT, FLOATS_OF_RESULT, DISTANCE_PARTNER)],
  [[Glsl.Cross], takes(withCount(FLOAT_VECTOR, 3), RESULT_TYPE, RESULT_TYPE)],
  [[Glsl.Refract], takes(FLOATS, RESULT_TYPE, RESULT_TYPE, FLOAT)],
  [range(Glsl.InterpolateAtCentroid, Glsl.InterpolateAtOffset), checkInterpolation],
]);

const INTERPOLATION = takes(FLOATS, POINTER_TO_RESULT);

/** Before legalization, HLSL compilers pass the loaded value instead of the pointer. */
function checkInterpolation(check: Verification, inst: Inst): void {
  if (!check.options.beforeHlslLegalization) applyRule(check, INTERPOLATION, inst);
}

function checkGlsl(check: Verification, inst: Inst): void {
  if (check.ir.setKind(inst) !== SetKind.Glsl) return;
  for (const rule of SIGNATURES.get(check.ir.literal(inst, 1)) ?? []) applyRule(check, rule, inst);
}

export const GLSL_RULES: RuleTable = [[[Op.ExtInst], checkGlsl]];
