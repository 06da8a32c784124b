import type { Shader } from '../../exec';
import { isPointerType } from '../../ir/types';
import { storageOf, writeTargetOf } from '../../semantics/pointers';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';

const OWN_STORAGE = [StorageClass.Function, StorageClass.Private, StorageClass.Output];

/** Whether one invocation may see what another wrote. */
export function writesResources({ ir, functions }: Shader): boolean {
  return functions.some((func) =>
    ir.functionInstructions(func).some((inst) => {
      const op = ir.op(inst);
      const isAtomic = opName(op).includes('Atomic') && op !== Op.AtomicLoad;
      const target = writeTargetOf(ir, inst);
      if (op === Op.ImageWrite || isAtomic) return true;
      return target && isPointerType(ir, ir.typeOf(target)) && !OWN_STORAGE.includes(storageOf(ir, target));
    }),
  );
}
