import { decorationValue } from '../ir/decorations';
import type { Func, Id } from '../ir/handles';
import type { Module } from '../ir/module';
import { Section } from '../ir/sections';
import { defaultIntegerOf } from '../semantics/constants/spec-defaults';
import { BuiltIn, Decoration, ExecutionMode, ExecutionModel as Model, Op } from '../spirv/generated/enums';

export interface Workgroup {
  /** With the default values of specialization constants. */
  readonly size: readonly number[];
  /** For each dimension, the SpecId that sets it. */
  readonly specIds: readonly (number | null)[];
}

/** Besides kernels. */
export const WORKGROUP_STAGES = [Model.GLCompute, Model.TaskEXT, Model.MeshEXT, Model.TaskNV, Model.MeshNV];

/** A constant that is decorated WorkgroupSize overrides the execution mode. */
export function workgroupOf(ir: Module, func: Func, model: Model | undefined): Workgroup | undefined {
  if (model !== Model.Kernel && !WORKGROUP_STAGES.some((stage) => stage === model)) return undefined;
  const fromIds = (ids: readonly Id[]): Workgroup => ({
    size: ids.map((id) => defaultIntegerOf(ir, id) ?? 0),
    specIds: ids.map((id) => decorationValue(ir, id, Decoration.SpecId) ?? null),
  });
  for (const inst of ir.section(Section.Globals)) {
    const isComposite = ir.op(inst) === Op.ConstantComposite || ir.op(inst) === Op.SpecConstantComposite;
    if (isComposite && decorationValue(ir, ir.id(inst), Decoration.BuiltIn) === BuiltIn.WorkgroupSize)
      return fromIds(ir.args(inst));
  }
  for (const inst of ir.section(Section.ExecutionModes)) {
    if (ir.arg(inst, 0) !== func) continue;
    const mode: ExecutionMode = ir.literal(inst, 1);
    if (mode === ExecutionMode.LocalSizeId) return fromIds(ir.args(inst, 2));
    if (mode === ExecutionMode.LocalSize) return { size: ir.args(inst, 2), specIds: [null, null, null] };
  }
  return undefined;
}
