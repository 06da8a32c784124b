import type { Glsl, Op } from '../../spirv/generated/enums';
import { COMPOSITE_OPERATIONS, LOGICAL_OPERATIONS } from '../operations/composites';
import { CONVERSIONS, GLSL_PACKING_OPERATIONS } from '../operations/conversions';
import { GLSL_FLOAT_OPERATIONS } from '../operations/float-functions';
import { FLOAT_OPERATIONS } from '../operations/floats';
import { GEOMETRIC_OPERATIONS, GLSL_GEOMETRIC_OPERATIONS } from '../operations/geometry';
import { GLSL_INTEGER_OPERATIONS, INTEGER_OPERATIONS } from '../operations/integers';
import type { Operation } from '../operations/operation';

const CORE = new Map([
  ...INTEGER_OPERATIONS,
  ...FLOAT_OPERATIONS,
  ...GEOMETRIC_OPERATIONS,
  ...CONVERSIONS,
  ...COMPOSITE_OPERATIONS,
  ...LOGICAL_OPERATIONS,
]);

const GLSL = new Map([
  ...GLSL_INTEGER_OPERATIONS,
  ...GLSL_FLOAT_OPERATIONS,
  ...GLSL_GEOMETRIC_OPERATIONS,
  ...GLSL_PACKING_OPERATIONS,
]);

/** What an opcode computes from values alone, rounding to nearest and keeping denormals. */
export function coreOperation(op: Op): Operation | undefined {
  return CORE.get(op);
}

export function glslOperation(instruction: Glsl): Operation | undefined {
  return GLSL.get(instruction);
}

export const EVALUATED_OPS: readonly Op[] = [...CORE.keys()];
export const EVALUATED_GLSL: readonly Glsl[] = [...GLSL.keys()];
