import { callsOf, CallGraph } from '../../analysis/call-graph';
import type { Editor } from '../../ir/editor';
import { NO_ID, NO_INST, type Func, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { hasComputedOffset } from '../../ir/image-types';
import { isLogicalPointerType, pointeeOf, pointerType } from '../../ir/types';
import { isInterpolation } from '../../semantics/codes';
import { storageOf } from '../../semantics/pointers';
import { FunctionControl, Op, StorageClass } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';
import { isInterlock } from './interlock';
import { holdsResource, isResourceType } from './resource-types';

const MUST_INLINE: Rule = {
  name: 'inline-for-legality',
  reason: '{0} loses DontInline, because {1} can become legal only in the caller.',
};
const RETURN_BY_POINTER: Rule = {
  name: 'return-through-parameter',
  reason: '{0} returns a resource in several places, and no phi may join those, so it writes it to a new parameter.',
};

export const prepareResourceCalls: Pass = {
  name: 'prepare-resource-calls',
  description: 'Lets functions be inlined that are illegal as they stand, despite DontInline or several returns.',
  run({ ir, editor }) {
    const graph = new CallGraph(ir);
    const roots = new Set(graph.roots);
    const callees = graph.bottomUp().filter((func) => ir.entryBlock(func) && !roots.has(func));
    if (callees.some((func) => isKeptApart(ir, func))) allowInlining(editor, callees);
    for (const func of callees) if (holdsResource(ir, ir.typeOf(func))) returnThroughParameter(editor, func);
  },
};

function isKeptApart(ir: Module, func: Func): boolean {
  return (ir.literal(ir.def(func), 0) & FunctionControl.DontInline) !== 0;
}

/** `callees` has each function before its callers. */
function allowInlining(editor: Editor, callees: readonly Func[]): void {
  const { ir } = editor;
  const causes = new Map<Func, Inst>();
  for (const func of callees) {
    const isCause = (inst: Inst): boolean =>
      needsEntryPoint(ir, inst) || (ir.op(inst) === Op.FunctionCall && causes.has(ir.arg(inst, 0)));
    const cause = ir.functionInstructions(func).find(isCause);
    if (cause) causes.set(func, cause);
  }
  const illegalParameters = new Set<Id>();
  for (const func of callees.toReversed()) {
    const calls = callsOf(ir, func);
    for (const [i, parameter] of ir.parameters(func).entries()) {
      const isIllegal = (call: Inst): boolean =>
        illegalParameters.has(ir.arg(call, i + 1)) || !mayBePassed(ir, ir.arg(call, i + 1), parameter);
      if (!calls.some(isIllegal)) continue;
      illegalParameters.add(parameter);
      causes.set(func, ir.def(parameter));
    }
    const def = ir.def(func);
    const cause = holdsResource(ir, ir.typeOf(func)) ? ir.def(ir.typeOf(func)) : (causes.get(func) ?? NO_INST);
    if (!cause || !isKeptApart(ir, func)) continue;
    editor.step(MUST_INLINE, def, cause);
    editor.setArg(def, 0, ir.literal(def, 0) & ~FunctionControl.DontInline);
  }
}

/** Whether it is settled only where all the code of an entry point is in sight. */
function needsEntryPoint(ir: Module, inst: Inst): boolean {
  const isStaticResource = (id: Id): boolean =>
    ir.opOf(id) === Op.Variable &&
    storageOf(ir, id) === StorageClass.Private &&
    holdsResource(ir, pointeeOf(ir, ir.typeOf(id)));
  if (ir.isDebugInfo(inst)) return false;
  const isSpecial = isInterlock(ir, inst) || isInterpolation(ir, inst) || hasComputedOffset(ir, inst);
  return isSpecial || ir.idArgs(inst).some(isStaticResource);
}

function mayBePassed(ir: Module, argument: Id, parameter: Id): boolean {
  const type = ir.typeOf(argument);
  if (type !== ir.typeOf(parameter)) return false;
  if (!isLogicalPointerType(ir, type)) return isResourceType(ir, type) || !holdsResource(ir, type);
  const storage = storageOf(ir, argument);
  if (storage === StorageClass.UniformConstant || !isResourceType(ir, type)) return true;
  const isDeclared = ir.opOf(argument) === Op.Variable || ir.opOf(argument) === Op.FunctionParameter;
  const isPassable = [StorageClass.Function, StorageClass.Private, StorageClass.Workgroup].includes(storage);
  return isDeclared && isPassable && !holdsResource(ir, pointeeOf(ir, type));
}

function returnThroughParameter(editor: Editor, func: Func): void {
  const { ir } = editor;
  const exits = ir.blocks(func).map((block) => ir.terminator(block));
  const returns = exits.filter((exit) => ir.op(exit) === Op.ReturnValue);
  const calls = callsOf(ir, func);
  const isPlain = returns.length === 0 || (returns.length === 1 && returns[0] === exits.at(-1));
  if (isPlain || calls.length < ir.users(func).length) return;
  const def = ir.def(func);
  editor.step(RETURN_BY_POINTER, def);
  const result = ir.type(def);
  const pointer = pointerType(editor, StorageClass.Function, result);
  const nothing = editor.declare(Op.TypeVoid, NO_ID, []);
  const signature = editor.declare(Op.TypeFunction, NO_ID, [nothing, ...ir.args(ir.def(ir.arg(def, 1)), 1), pointer]);
  editor.rewrite(def, Op.Function, [ir.literal(def, 0), signature], nothing);
  const last = ir.def(ir.parameters(func).at(-1) ?? func);
  const parameter = editor.emit(editor.after(last), Op.FunctionParameter, pointer, []);
  for (const exit of returns) {
    editor.emitEffect(exit, Op.Store, [parameter, ir.arg(exit, 0)], exit);
    editor.rewrite(exit, Op.Return, []);
  }
  for (const call of calls) {
    const start = editor.after(ir.def(ir.entryBlock(ir.functionOf(call))));
    const variable = editor.emit(start, Op.Variable, pointer, [StorageClass.Function], call);
    editor.emit(call, Op.FunctionCall, nothing, [...ir.args(call), variable], call);
    editor.rewrite(call, Op.Load, [variable]);
  }
}
