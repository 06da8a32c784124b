import { InputError } from '../../base/errors';
import { entryPointsOf, type EntryPoint } from '../../ir/entry-points';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { ExecutionModel as Model, Kind } from '../../spirv/generated/enums';
import { enumerantName } from '../../spirv/grammar';
import { isSpecConstant } from '../../spirv/opcodes';
import { whatIsNotChecked } from '../../verifier';
import { readModule, requireValid } from '../../verifier/read-module';
import { planGraphics, type GraphicsState } from './graphics';
import { layoutOf, type Layout } from './layout';
import { callableShader, rayGenerationShaderFor } from './neighbours';
import type { StageCode } from './stage-writer';
import { describeSpecialization, type Specialization } from '../specialize/choices';
import type { Measurement } from './measurement';

const DEFAULTS_ASSUMED = 'Specialization constants have their defaults.';

/** All that a driver needs to compile one entry point. */
export interface PipelinePlan {
  readonly own: StageCode;
  readonly neighbours: readonly StageCode[];
  readonly layout: Layout;
  /** Compute and ray pipelines have none. */
  readonly graphics?: GraphicsState;
  /** Those that the module declares. */
  readonly extensions: readonly string[];
  readonly assumed: readonly string[];
}

export type EntryPlan = { readonly name: string; readonly stage: string } & (
  { readonly pipeline: PipelinePlan } | { readonly failure: string }
);

export const RAY_STAGES: readonly Model[] = [
  Model.RayGenerationKHR,
  Model.IntersectionKHR,
  Model.AnyHitKHR,
  Model.ClosestHitKHR,
  Model.MissKHR,
  Model.CallableKHR,
];

/** The most that a driver may allow. */
const DRIVER_RULES = {
  targetEnv: 'vulkan1.3',
  scalarBlockLayout: true,
  workgroupScalarBlockLayout: true,
  allowOffsetTextureOperand: true,
  skipLateVulkanRules: true,
} as const;

/** A plan for each entry point of a binary or of text. A module that is not known to be valid for Vulkan is an InputError. */
export function planPipelines(bytes: Uint8Array, targetEnv?: string): EntryPlan[] {
  const source = readModule(bytes, { targetEnv });
  const { ir, words } = source;
  requireValid(source, DRIVER_RULES, 'not valid for Vulkan: ');
  const gap = whatIsNotChecked(ir);
  if (gap) throw new InputError(`the checks cannot show that a driver may take it: ${gap}`);
  const entries = entryPointsOf(ir);
  if (entries.length === 0) throw new InputError('it has no entry point');
  return entries.map((entry) => {
    const named = { name: entry.name, stage: enumerantName(Kind.ExecutionModel, entry.model) };
    try {
      return { ...named, pipeline: planPipeline(ir, entry, words) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...named, failure: error.message };
    }
  });
}

function planPipeline(ir: Module, entry: EntryPoint, words: Uint32Array): PipelinePlan {
  const layout = layoutOf(ir, entry);
  const { assumed, ...around } = surroundingsOf(ir, entry, layout);
  const isSpecializable = ir.section(Section.Globals).some((inst) => isSpecConstant(ir.op(inst)));
  return {
    ...around,
    own: { model: entry.model, entryName: entry.name, words },
    layout,
    extensions: ir.section(Section.Extensions).map((inst) => ir.string(inst, 0)),
    assumed: [
      ...assumed,
      ...(layout.bindings.length > 0 ? ['The layout has just the declared bindings, without robust access.'] : []),
      ...layout.assumed,
      ...(isSpecializable ? [DEFAULTS_ASSUMED] : []),
    ],
  };
}

function surroundingsOf(
  ir: Module,
  entry: EntryPoint,
  layout: Layout,
): Pick<PipelinePlan, 'neighbours' | 'graphics' | 'assumed'> {
  const { model } = entry;
  if (model === Model.GLCompute) return { neighbours: [], assumed: [] };
  if (model === Model.RayGenerationKHR)
    return { neighbours: [callableShader()], assumed: ['The pipeline has no hit or miss shader.'] };
  if (RAY_STAGES.includes(model)) {
    const isInTraversal = model === Model.AnyHitKHR || model === Model.IntersectionKHR;
    return {
      neighbours: [rayGenerationShaderFor(model), ...(model === Model.CallableKHR ? [] : [callableShader()])],
      assumed: [
        'A made-up ray generation shader calls it.',
        ...(isInTraversal ? ["The figures may include the driver's own code for traversal."] : []),
      ],
    };
  }
  return planGraphics(ir, entry, layout);
}

/** Corrects what was assumed, for a module whose defaults had been replaced by these values. */
export function measuredWith<Figures extends Pick<Measurement, 'entryPoints'>>(
  spec: Specialization,
  figures: Figures,
): Figures {
  const sentence = `Specialization constants have their defaults, but for ${describeSpecialization(spec)}.`;
  const entryPoints = figures.entryPoints.map((entry) => ({
    ...entry,
    assumed: entry.assumed.map((each) => (each === DEFAULTS_ASSUMED ? sentence : each)),
  }));
  return { ...figures, entryPoints };
}
