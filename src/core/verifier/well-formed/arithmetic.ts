import { mayHaveCapability } from '../../ir/capabilities';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { bitWidthOf, elementCountOf, elementTypeOf, isPointerType, scalarTypeOf } from '../../ir/types';
import { FLOAT_COMPARISONS, INTEGER_COMPARISONS, SHIFTS } from '../../semantics/codes';
import { isHandleType } from '../../semantics/pointers';
import { Version } from '../../spirv/binary';
import { Capability, Op } from '../../spirv/generated/enums';
import { range } from '../../spirv/opcodes';
import { describeType } from '../utils/describe';
import {
  BOOL,
  BOOL_VECTOR,
  BOOLS,
  componentCountOf,
  either,
  expectOperand,
  FLOAT,
  FLOAT_VECTOR,
  FLOATS,
  INT,
  INTS,
  INTS_LIKE_RESULT,
  involvesUnmodelledType,
  MATRIX,
  POINTER,
  RESULT_COMPONENT,
  RESULT_TYPE,
  signature,
  such,
  UINTS,
  VECTOR,
  withResultCount,
  withWidth,
  type Expectation,
} from '../utils/expectations';
import type { RuleTable } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';

function firstType(ir: Module, inst: Inst): Id {
  return ir.typeOf(ir.arg(inst, 0));
}

function columnOf(ir: Module, matrix: Id): Id {
  return elementTypeOf(ir, matrix, 0);
}

function haveSameComponents(ir: Module, a: Id, b: Id): boolean {
  return scalarTypeOf(ir, a) === scalarTypeOf(ir, b);
}

const FIRST_TYPE: Expectation = {
  text: "the first operand's type",
  holds: (ir, type, inst) => type === firstType(ir, inst),
};
const INTS_BY_COUNT = withResultCount(INTS);
const FLOATS_BY_COUNT = withResultCount(FLOATS);

const INTS_LIKE_FIRST = such(INTS_BY_COUNT, "and the first operand's width", (ir, type, inst) => {
  return bitWidthOf(ir, type) === bitWidthOf(ir, firstType(ir, inst));
});
const INTS_OF_OTHER_WIDTH = such(INTS_BY_COUNT, 'and another width', (ir, type, inst) => {
  return bitWidthOf(ir, type) !== bitWidthOf(ir, ir.type(inst));
});
const FLOATS_OF_OTHER_WIDTH = such(FLOATS_BY_COUNT, 'and another width', (ir, type, inst) => type !== ir.type(inst));

const VECTOR_OF_RESULT = such(FLOAT_VECTOR, "with the result's component type", (ir, type, inst) => {
  return haveSameComponents(ir, type, ir.type(inst));
});
const DOT_PARTNER = such(
  VECTOR_OF_RESULT,
  "and the first operand's size",
  (ir, type, inst) => type === firstType(ir, inst),
);

const MATRIX_COMPONENT: Expectation = {
  text: "the result's component type",
  holds: (ir, type, inst) => type === scalarTypeOf(ir, columnOf(ir, ir.type(inst))),
};
const MATRIX_AFTER_VECTOR = such(
  MATRIX,
  'with a row per component of the vector and a column per component of the result',
  (ir, type, inst) => {
    return (
      columnOf(ir, type) === firstType(ir, inst) && elementCountOf(ir, type) === componentCountOf(ir, ir.type(inst))
    );
  },
);
const MATRIX_OF_RESULTS = such(
  MATRIX,
  'whose columns have the result type',
  (ir, type, inst) => columnOf(ir, type) === ir.type(inst),
);
const VECTOR_AFTER_MATRIX = such(VECTOR_OF_RESULT, 'and a component per column of the matrix', (ir, type, inst) => {
  return componentCountOf(ir, type) === elementCountOf(ir, firstType(ir, inst));
});
const LEFT_MATRIX = such(
  MATRIX,
  "with the result's column type",
  (ir, type, inst) => columnOf(ir, type) === columnOf(ir, ir.type(inst)),
);
const RIGHT_MATRIX = such(
  MATRIX,
  "with a row per column of the left one, and the result's columns and component type",
  (ir, type, inst) => {
    const column = columnOf(ir, type);
    return (
      componentCountOf(ir, column) === elementCountOf(ir, firstType(ir, inst)) &&
      elementCountOf(ir, type) === elementCountOf(ir, ir.type(inst)) &&
      haveSameComponents(ir, column, columnOf(ir, ir.type(inst)))
    );
  },
);
const RESULT_COLUMN: Expectation = {
  text: "the result's column type",
  holds: (ir, type, inst) => type === columnOf(ir, ir.type(inst)),
};
const RESULT_ROW = such(FLOAT_VECTOR, 'that makes a row of the result', (ir, type, inst) => {
  return (
    componentCountOf(ir, type) === elementCountOf(ir, ir.type(inst)) &&
    haveSameComponents(ir, type, columnOf(ir, ir.type(inst)))
  );
});
const TRANSPOSED = such(MATRIX, "with the result's rows for columns", (ir, type, inst) => {
  return (
    RESULT_ROW.holds(ir, columnOf(ir, type), inst) &&
    elementCountOf(ir, type) === componentCountOf(ir, columnOf(ir, ir.type(inst)))
  );
});

function pairOf(member: Expectation): Expectation {
  return {
    text: `a struct of two members of one type, ${member.text}`,
    holds: (ir, type, inst) => {
      const first = elementTypeOf(ir, type, 0);
      return (
        ir.opOf(type) === Op.TypeStruct &&
        elementCountOf(ir, type) === 2 &&
        first === elementTypeOf(ir, type, 1) &&
        member.holds(ir, first, inst)
      );
    },
  };
}
const RESULT_MEMBER: Expectation = { ...RESULT_COLUMN, text: "the type of the result's members" };

const CASTABLE = either(either(INTS, FLOATS), POINTER);
const CAST_SOURCE = such(CASTABLE, 'with as many bits as the result', (ir, type, inst) => {
  const bitsOf = (numbers: Id): number => componentCountOf(ir, numbers) * bitWidthOf(ir, numbers);
  return isPointerType(ir, type) || isPointerType(ir, ir.type(inst)) || bitsOf(type) === bitsOf(ir.type(inst));
});

const SELECT_CONDITION = either(BOOL, withResultCount(BOOL_VECTOR));

function checkSelect(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  const op = ir.opOf(ir.type(inst));
  const isOld = ir.version < (Version.V1_4 as number);
  const isAggregate = op === Op.TypeStruct || op === Op.TypeArray || op === Op.TypeMatrix;
  if (isAggregate && isOld) return `OpSelect on ${describeType(ir, ir.type(inst))} needs SPIR-V 1.4`;
  // glslang makes this of HLSL's `?:`, and legalizing it is no harder than for a phi.
  const choosesHandles = check.options.beforeHlslLegalization || mayHaveCapability(ir, Capability.BindlessTextureNV);
  if (op === Op.TypeVoid || (isHandleType(ir, ir.type(inst)) && !choosesHandles))
    return `OpSelect cannot choose between values of type ${describeType(ir, ir.type(inst))}`;
  if (!expectOperand(check, inst, 0, SELECT_CONDITION)) return;
  const choosesWholeVector = op === Op.TypeVector && ir.opOf(firstType(ir, inst)) === Op.TypeBool;
  if (isOld && choosesWholeVector && !involvesUnmodelledType(ir, inst))
    check.report(inst, 'OpSelect on vectors with a scalar condition needs SPIR-V 1.4');
  if (expectOperand(check, inst, 1, RESULT_TYPE)) expectOperand(check, inst, 2, RESULT_TYPE);
  return undefined;
}

/** Arithmetic, bit, logical, comparison, conversion and derivative instructions. */
export const ARITHMETIC_RULES: RuleTable = [
  [
    [Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FRem, Op.FMod, Op.FmaKHR, ...range(Op.DPdx, Op.FwidthCoarse)],
    signature(FLOATS, [RESULT_TYPE, RESULT_TYPE, RESULT_TYPE]),
  ],
  [
    [Op.SNegate, Op.IAdd, Op.ISub, Op.IMul, Op.SDiv, Op.SRem, Op.SMod, ...range(Op.BitwiseOr, Op.Not)],
    signature(INTS, [INTS_LIKE_RESULT, INTS_LIKE_RESULT]),
  ],
  [[Op.UDiv, Op.UMod], signature(UINTS, [RESULT_TYPE, RESULT_TYPE])],
  [[Op.IAddCarry, Op.ISubBorrow, Op.UMulExtended], signature(pairOf(UINTS), [RESULT_MEMBER, RESULT_MEMBER])],
  [[Op.SMulExtended], signature(pairOf(INTS), [RESULT_MEMBER, RESULT_MEMBER])],

  [[Op.Dot], signature(FLOAT, [VECTOR_OF_RESULT, DOT_PARTNER])],
  [[Op.VectorTimesScalar], signature(FLOAT_VECTOR, [RESULT_TYPE, RESULT_COMPONENT])],
  [[Op.MatrixTimesScalar], signature(MATRIX, [RESULT_TYPE, MATRIX_COMPONENT])],
  [[Op.VectorTimesMatrix], signature(FLOAT_VECTOR, [VECTOR_OF_RESULT, MATRIX_AFTER_VECTOR])],
  [[Op.MatrixTimesVector], signature(FLOAT_VECTOR, [MATRIX_OF_RESULTS, VECTOR_AFTER_MATRIX])],
  [[Op.MatrixTimesMatrix], signature(MATRIX, [LEFT_MATRIX, RIGHT_MATRIX])],
  [[Op.OuterProduct], signature(MATRIX, [RESULT_COLUMN, RESULT_ROW])],
  [[Op.Transpose], signature(MATRIX, [TRANSPOSED])],

  [SHIFTS, signature(INTS, [INTS_LIKE_RESULT, INTS_BY_COUNT])],
  [[Op.BitFieldInsert], signature(INTS, [RESULT_TYPE, RESULT_TYPE, INT, INT])],
  [[Op.BitFieldSExtract, Op.BitFieldUExtract, Op.BitReverse], signature(INTS, [RESULT_TYPE, INT, INT])],
  [[Op.BitCount], signature(INTS, [INTS_BY_COUNT])],

  [[Op.Any, Op.All], signature(BOOL, [BOOL_VECTOR])],
  [range(Op.LogicalEqual, Op.LogicalNot), signature(BOOLS, [RESULT_TYPE, RESULT_TYPE])],
  [INTEGER_COMPARISONS, signature(BOOLS, [INTS_BY_COUNT, INTS_LIKE_FIRST])],
  [[...range(Op.IsNan, Op.Unordered), ...FLOAT_COMPARISONS], signature(BOOLS, [FLOATS_BY_COUNT, FIRST_TYPE])],
  [[Op.Select], checkSelect],

  [[Op.ConvertFToU], signature(UINTS, [FLOATS_BY_COUNT])],
  [[Op.ConvertFToS], signature(INTS, [FLOATS_BY_COUNT])],
  [[Op.ConvertSToF, Op.ConvertUToF], signature(FLOATS, [INTS_BY_COUNT])],
  [[Op.UConvert], signature(UINTS, [INTS_OF_OTHER_WIDTH])],
  [[Op.SConvert], signature(INTS, [INTS_OF_OTHER_WIDTH])],
  [[Op.FConvert], signature(FLOATS, [FLOATS_OF_OTHER_WIDTH])],
  [[Op.QuantizeToF16], signature(withWidth(FLOATS, 32), [RESULT_TYPE])],
  [[Op.ConvertPtrToU], signature(INTS, [either(POINTER, VECTOR)])],
  [[Op.ConvertUToPtr], signature(either(POINTER, VECTOR), [INTS])],
  [[Op.Bitcast], signature(CASTABLE, [CAST_SOURCE])],
];
