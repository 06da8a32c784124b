import { Op } from '../spirv/generated/enums';

/** Holds the operands that did not fit into the instruction before it. */
export function isContinuation(op: Op): boolean {
  return (
    (op >= Op.TypeStructContinuedINTEL && op <= Op.SpecConstantCompositeContinuedINTEL) ||
    op === Op.CompositeConstructContinuedINTEL
  );
}
