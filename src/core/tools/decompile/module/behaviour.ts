import { decorationValue, hasDecoration } from '../../../ir/decorations';
import { NO_ID, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { storageClassOf } from '../../../ir/types';
import { mustHappen } from '../../../semantics/accesses';
import { Effect, effectOf, effectOfOpcode } from '../../../semantics/effects';
import { basePointerOf } from '../../../semantics/pointers';
import { BuiltIn, Decoration, Op, StorageClass } from '../../../spirv/generated/enums';
import { isBranch, isMerge, isReturn } from '../../../spirv/opcodes';

/** What limits where in the text an instruction may be evaluated. */
export enum Behaviour {
  /** It has no text: a label, a merge, debug info. */
  Silent,
  Pure,
  /** A load. What it may be moved across depends on its pointer. */
  Loads,
  /** Depends on what any effect may change, or on the invocations that run beside it. */
  Observes,
  Acts,
}

export function behaviourOf(ir: Module, inst: Inst): Behaviour {
  const op = ir.op(inst);
  switch (op) {
    case Op.Load:
      return mustHappen(ir, inst) ? Behaviour.Acts : Behaviour.Loads;
    case Op.Variable:
    case Op.Phi:
    case Op.FunctionParameter:
      return Behaviour.Pure;
    case Op.Label:
    case Op.Nop:
    case Op.Function:
    case Op.FunctionEnd:
      return Behaviour.Silent;
    default:
  }
  if (isMerge(op)) return Behaviour.Silent;
  if (isBranch(op) || isReturn(op) || op === Op.Unreachable) return Behaviour.Pure;
  const effect = effectOfOpcode(op) === Effect.None ? Effect.None : effectOf(ir, inst);
  if (effect === Effect.Debug) return Behaviour.Silent;
  return effect <= Effect.Guarded ? Behaviour.Pure : effect === Effect.Observable ? Behaviour.Acts : Behaviour.Observes;
}

/** Behind a longer chain of pointers, the variable counts as unknown. */
const MAX_LINKS = 64;

export function nearRootOf(ir: Module, pointer: Id): Id {
  let root = pointer;
  for (let links = 0; links < MAX_LINKS; links++) {
    const base = basePointerOf(ir, ir.def(root));
    if (!base) break;
    root = base;
  }
  return root;
}

/** The function's own variable or parameter that a pointer leads into. NO_ID for any other memory. */
export function localRootOf(ir: Module, pointer: Id): Id {
  const root = nearRootOf(ir, pointer);
  const op = ir.opOf(root);
  const isObject = op === Op.Variable || op === Op.FunctionParameter;
  return isObject && storageClassOf(ir, ir.typeOf(root)) === StorageClass.Function ? root : NO_ID;
}

const CHANGING_INPUTS = [BuiltIn.HelperInvocation, BuiltIn.RayTmaxKHR];

/** Judged by the declaration alone, so that an edit to one function does not change the text of another. */
export function isFixedMemory(ir: Module, root: Id, block: Id): boolean {
  switch (storageClassOf(ir, ir.typeOf(root))) {
    case StorageClass.UniformConstant:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR:
      return true;
    case StorageClass.Uniform:
      return ir.opOf(root) === Op.Variable && !hasDecoration(ir, block, Decoration.BufferBlock);
    case StorageClass.Input:
      return !CHANGING_INPUTS.includes(decorationValue(ir, root, Decoration.BuiltIn) ?? BuiltIn.Position);
    default:
      return false;
  }
}
