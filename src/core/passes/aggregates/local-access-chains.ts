import { accessesOf, localVariablesOf, type VariableAccesses } from '../../analysis/variable-accesses';
import { integerValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import {
  containsType,
  elementCountOf,
  elementTypeOf,
  isChoosableType,
  isPointerType,
  isVariablePointerType,
  pointeeOf,
} from '../../ir/types';
import { inherit } from '../../semantics/inheritance';
import { Obligation } from '../../semantics/obligation';
import { Op } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';
import { portableHintsOf } from './memory-operands';

const TO_VALUES: Rule = {
  name: 'access-whole-variable',
  reason:
    'Every index into {0} is constant, so it is loaded and stored whole, and its parts are extracted and inserted.',
};
const ESCAPES: Rule = {
  name: 'variable-escapes',
  reason: '{0} keeps its access chains, because {1} is no plain load or store.',
};
const OPEN_INDEX: Rule = {
  name: 'index-not-fixed',
  reason: '{0} keeps its access chains, because {1} has an index that is not a constant within bounds.',
};
const NOT_A_VALUE: Rule = {
  name: 'type-stays-in-memory',
  reason: '{0} keeps its access chains, because values of {1} may not be chosen between or taken apart.',
};

/** SPIR-V's limit for access chains, extracts and inserts alike. */
export const MAX_INDEXES = 255;

export const convertLocalAccessChains: Pass = {
  name: 'convert-local-access-chains',
  description: 'Turns constant-index loads and stores of local variables into extracts and inserts on the whole value.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) {
      for (const variable of localVariablesOf(ir, func)) {
        if (elementTypeOf(ir, pointeeOf(ir, ir.typeOf(variable)), 0)) convertAccesses(editor, accessesOf(ir, variable));
      }
    }
  },
};

/** Such a pointer may be loaded and stored, but not extracted or inserted. */
export function holdsVariablePointer(ir: Module, type: Id): boolean {
  return containsType(ir, type, (part) => isPointerType(ir, part) && isVariablePointerType(ir, part));
}

function convertAccesses(editor: Editor, accesses: VariableAccesses): void {
  const { ir } = editor;
  const { variable, chains, partialLoads, partialStores, obstacle } = accesses;
  const def = ir.def(variable);
  const type = pointeeOf(ir, ir.type(def));
  if (chains.length === 0) return;
  if (obstacle) return editor.remark(ESCAPES, def, obstacle);
  if (!isChoosableType(ir, type) || holdsVariablePointer(ir, type))
    return editor.remark(NOT_A_VALUE, def, ir.def(type));
  const retyping = partialStores.find(
    (store) => ir.typeOf(ir.arg(store, 1)) !== pointeeOf(ir, ir.typeOf(ir.arg(store, 0))),
  );
  if (retyping) return editor.remark(ESCAPES, def, retyping);
  const paths = new Map<Id, readonly number[]>();
  const pathTo = (pointer: Id): readonly number[] => paths.get(pointer) ?? [];
  for (const chain of chains) {
    const path = extendedPath(ir, pathTo(ir.arg(chain, 0)), chain);
    if (!path) return editor.remark(OPEN_INDEX, def, chain);
    paths.set(ir.id(chain), path);
  }

  editor.step(TO_VALUES, def);
  const emitWhole = (access: Inst, op: Op, args: readonly number[]): Id => {
    const whole = editor.emit(access, op, type, args, access);
    inherit(editor, variable, whole, Obligation.Relaxed);
    return whole;
  };
  for (const access of [...partialLoads, ...partialStores]) {
    const path = pathTo(ir.arg(access, 0));
    if (path.length === 0) {
      editor.setArg(access, 0, variable);
      continue;
    }
    const hints = portableHintsOf(ir, access);
    const old = emitWhole(access, Op.Load, [variable, ...hints]);
    if (ir.op(access) === Op.Load) {
      editor.rewrite(access, Op.CompositeExtract, [old, ...path]);
    } else {
      const updated = emitWhole(access, Op.CompositeInsert, [ir.arg(access, 1), old, ...path]);
      editor.rewrite(access, Op.Store, [variable, updated, ...hints]);
    }
  }
  for (const chain of chains.toReversed()) editor.remove(chain);
}

/** The path to a chain's base followed by its own indices; undefined unless each is a constant within bounds. */
function extendedPath(ir: Module, basePath: readonly number[], chain: Inst): number[] | undefined {
  const path = [...basePath];
  let type = pointeeOf(ir, ir.typeOf(ir.arg(chain, 0)));
  for (let i = 1; i < ir.argCount(chain); i++) {
    const index = integerValue(ir, ir.arg(chain, i)) ?? -1;
    // However an array is specialized, it has a first element.
    const count = elementCountOf(ir, type) ?? (ir.opOf(type) === Op.TypeArray ? 1 : 0);
    if (index < 0 || index >= count || index > 0xffffffff) return undefined;
    path.push(index);
    type = elementTypeOf(ir, type, index);
  }
  return path.length <= MAX_INDEXES ? path : undefined;
}
