import { CallGraph } from '../../analysis/call-graph';
import { accessesOf } from '../../analysis/variable-accesses';
import { getOrAdd } from '../../base/maps';
import { hasCapability } from '../../ir/capabilities';
import { decorate, decorationValue } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { entryPointsOf } from '../../ir/entry-points';
import type { Func, Id } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { forgetCached } from '../../ir/module-cache';
import { Version } from '../../spirv/binary';
import { BuiltIn, Capability, Decoration, ExecutionModel, MemoryAccess, Op } from '../../spirv/generated/enums';
import { range } from '../../spirv/opcodes';
import type { Pass } from '../utils/pass';

const VOLATILE_VARIABLE: Rule = {
  name: 'volatile-built-in',
  reason: '{0} can change while its stage runs, so Vulkan wants it Volatile.',
};
const VOLATILE_LOAD: Rule = {
  name: 'volatile-built-in-load',
  reason: '{1} can change while its stage runs, so under the Vulkan memory model {0} must be Volatile.',
};

/** These call other shaders, and may go on in another subgroup or on another core. */
const RESCHEDULED: readonly ExecutionModel[] = [
  ExecutionModel.RayGenerationKHR,
  ExecutionModel.IntersectionKHR,
  ExecutionModel.ClosestHitKHR,
  ExecutionModel.MissKHR,
  ExecutionModel.CallableKHR,
];

const PLACES: readonly BuiltIn[] = [
  BuiltIn.SMIDNV,
  BuiltIn.WarpIDNV,
  BuiltIn.SubgroupSize,
  BuiltIn.SubgroupLocalInvocationId,
  ...range(BuiltIn.SubgroupEqMask, BuiltIn.SubgroupLtMask),
];

export const spreadVolatileSemantics: Pass = {
  name: 'spread-volatile-semantics',
  description: 'Marks as Volatile the built-ins that can change within an invocation, or their loads.',
  run({ ir, editor }) {
    /** By variable, the entry points in which it can change. */
    const changing = new Map<Id, Func[]>();
    for (const { model, func, interface: listed } of entryPointsOf(ir))
      for (const variable of listed)
        if (canChange(ir, variable, model)) getOrAdd(changing, variable, () => []).push(func);
    if (changing.size === 0) return;
    const calls = new CallGraph(ir);
    for (const [variable, entries] of changing) {
      editor.step(VOLATILE_VARIABLE, ir.def(variable));
      if (hasCapability(ir, Capability.VulkanMemoryModel))
        markLoads(editor, variable, new Set(calls.bottomUp(entries)));
      else decorate(editor, variable, Decoration.Volatile);
    }
    // Elsewhere it is taken for granted that no pass adds an obligation.
    forgetCached(ir);
  },
};

function canChange(ir: Module, variable: Id, model: ExecutionModel): boolean {
  const builtIn: BuiltIn | undefined = decorationValue(ir, variable, Decoration.BuiltIn);
  if (builtIn === BuiltIn.HelperInvocation)
    return model === ExecutionModel.Fragment && ir.version >= (Version.V1_6 as number);
  if (builtIn === BuiltIn.RayTmaxKHR) return model === ExecutionModel.IntersectionKHR;
  return builtIn !== undefined && PLACES.includes(builtIn) && RESCHEDULED.includes(model);
}

function markLoads(editor: Editor, variable: Id, functions: ReadonlySet<Func>): void {
  const { ir } = editor;
  const { loads, partialLoads } = accessesOf(ir, variable);
  for (const load of [...loads, ...partialLoads]) {
    if (!functions.has(ir.functionOf(load))) continue;
    const [pointer, mask = 0, ...parameters] = ir.args(load);
    editor.step(VOLATILE_LOAD, load, ir.def(variable));
    editor.rewrite(load, Op.Load, [pointer, mask | MemoryAccess.Volatile, ...parameters]);
  }
}
