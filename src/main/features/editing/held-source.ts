import { declaredLanguage } from '../../../core/analysis/source/embedded';
import type { ShaderStage } from '../../../core/analysis/source/languages';
import { entryPointsOf } from '../../../core/ir/entry-points';
import { Section } from '../../../core/ir/sections';
import type { Snapshot } from '../../../core/ir/snapshot';
import { Stage } from '../../../core/session/stage';
import { ExecutionModel, SourceLanguage } from '../../../core/spirv/generated/enums';
import type { CompileOptions } from '../../store/history/compilation';

const STAGES: Readonly<Partial<Record<ExecutionModel, ShaderStage>>> = {
  [ExecutionModel.Vertex]: 'vert',
  [ExecutionModel.TessellationControl]: 'tesc',
  [ExecutionModel.TessellationEvaluation]: 'tese',
  [ExecutionModel.Geometry]: 'geom',
  [ExecutionModel.Fragment]: 'frag',
  [ExecutionModel.GLCompute]: 'comp',
  [ExecutionModel.TaskNV]: 'task',
  [ExecutionModel.TaskEXT]: 'task',
  [ExecutionModel.MeshNV]: 'mesh',
  [ExecutionModel.MeshEXT]: 'mesh',
  [ExecutionModel.RayGenerationKHR]: 'rgen',
  [ExecutionModel.IntersectionKHR]: 'rint',
  [ExecutionModel.AnyHitKHR]: 'rahit',
  [ExecutionModel.ClosestHitKHR]: 'rchit',
  [ExecutionModel.MissKHR]: 'rmiss',
  [ExecutionModel.CallableKHR]: 'rcall',
};

/** By the minor version of SPIR-V, the first Vulkan that takes it. */
const VULKANS = ['1.0', '1.1', '1.1', '1.1', '1.2', '1.2'] as const;

export interface HeldFile {
  readonly name: string;
  readonly text: string;
}

/** What a module tells of its source, and of how to compile one like it. */
export interface HeldSource {
  /** They have no stage if GLSL has none for the first entry point. */
  readonly options: CompileOptions;
  readonly isGlsl: boolean;
  /** Whether it has no debug info that names variables. */
  readonly hasLinesOnly: boolean;
  /** The one with the entry point. */
  readonly main: HeldFile | undefined;
  readonly others: readonly HeldFile[];
}

export function readHeldSource(snapshot: Snapshot): HeldSource {
  const input = new Stage(snapshot);
  const { ir } = input;
  const map = input.sourceMap(input);
  const entry = entryPointsOf(ir).at(0);
  const mainIndex = (entry && map.placeNear(ir.def(entry.func))?.file) ?? 0;
  const files = map.files.all.map(({ name, lines }) => lines && { name, text: `${lines.join('\n')}\n` });
  return {
    options: {
      stage: entry && STAGES[entry.model],
      entryPoint: entry && /^(?!main$)[A-Za-z_]\w*$/.test(entry.name) ? entry.name : undefined,
      defines: [],
      includeFolders: [],
      vulkan: VULKANS.at((ir.version >> 8) & 0xff) ?? '1.3',
    },
    isGlsl: [SourceLanguage.GLSL, SourceLanguage.ESSL].includes(declaredLanguage(ir)),
    hasLinesOnly: !ir.section(Section.Imports).some((inst) => ir.string(inst, 0).includes('DebugInfo')),
    main: files.at(mainIndex),
    others: files.flatMap((file, index) => (file && index !== mainIndex ? file : [])),
  };
}
