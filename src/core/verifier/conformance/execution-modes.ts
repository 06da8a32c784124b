import { WORKGROUP_STAGES } from '../../analysis/workgroup';
import type { EntryPoint } from '../../ir/entry-points';
import type { Inst } from '../../ir/handles';
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode as Mode,
  ExecutionModel as Model,
  Kind,
  Op,
} from '../../spirv/generated/enums';
import { enumerantName, isIdKind, OPERAND_KINDS, opName } from '../../spirv/grammar';
import { range } from '../../spirv/opcodes';
import { anyOf } from '../utils/describe';
import { isConstant } from '../utils/rules';
import type { Verification } from '../utils/verification';
import { INTERLOCKS, type Reach } from './reach';
import { TESSELLATION } from './stages';

const MESH = [Model.MeshEXT, Model.MeshNV];
const SPACINGS = range(Mode.SpacingEqual, Mode.SpacingFractionalOdd);
const WINDINGS = [Mode.VertexOrderCw, Mode.VertexOrderCcw];
const ORIGINS = [Mode.OriginUpperLeft, Mode.OriginLowerLeft];
const DEPTHS = range(Mode.DepthGreater, Mode.DepthUnchanged);

const SIZES = [Mode.LocalSize, Mode.LocalSizeId];

const STAGES_OF_MODES: readonly (readonly [readonly Mode[], readonly Model[]])[] = [
  [
    [
      ...[Mode.Invocations, Mode.InputPoints, Mode.InputLines, Mode.InputLinesAdjacency, Mode.InputTrianglesAdjacency],
      ...[Mode.OutputLineStrip, Mode.OutputTriangleStrip],
    ],
    [Model.Geometry],
  ],
  [[Mode.OutputPoints], [Model.Geometry, ...MESH]],
  [[...SPACINGS, ...WINDINGS, Mode.PointMode, Mode.Quads, Mode.Isolines], TESSELLATION],
  [[Mode.Triangles], [Model.Geometry, ...TESSELLATION]],
  [[Mode.OutputVertices], [Model.Geometry, ...TESSELLATION, ...MESH]],
  [[Mode.OutputLinesEXT, Mode.OutputTrianglesEXT, Mode.OutputPrimitivesEXT], MESH],
  [
    [...ORIGINS, ...DEPTHS, ...INTERLOCKS, Mode.PixelCenterInteger, Mode.EarlyFragmentTests, Mode.DepthReplacing],
    [Model.Fragment],
  ],
  [[Mode.LocalSizeHint, Mode.LocalSizeHintId, Mode.VecTypeHint, Mode.ContractionOff], [Model.Kernel]],
  [SIZES, [...WORKGROUP_STAGES, Model.Kernel]],
];

/** Modes that exclude each other, and whether the stage needs one of them. */
const CHOICES: readonly (readonly [readonly Model[], readonly Mode[], isRequired: boolean])[] = [
  [[Model.Fragment], ORIGINS, true],
  [[Model.Fragment], DEPTHS, false],
  [[Model.Fragment], INTERLOCKS, false],
  [TESSELLATION, SPACINGS, false],
  [TESSELLATION, WINDINGS, false],
  [TESSELLATION, [Mode.Triangles, Mode.Quads, Mode.Isolines], false],
  [[Model.Geometry], range(Mode.InputPoints, Mode.InputTrianglesAdjacency), true],
  [[Model.Geometry], range(Mode.OutputPoints, Mode.OutputTriangleStrip), true],
  [[Model.MeshEXT], [Mode.OutputPoints, Mode.OutputLinesEXT, Mode.OutputTrianglesEXT], true],
  [[Model.MeshEXT], [Mode.OutputVertices], true],
  [[Model.MeshEXT], [Mode.OutputPrimitivesEXT], true],
];

/** Each entry point has the modes that its stage needs, and none that it cannot have. */
export function checkExecutionModes(check: Verification, reach: Reach): void {
  const { ir } = check;
  const isSize = (inst: Inst): boolean =>
    ir.literal(inst, 1) === (Decoration.BuiltIn as number) && ir.literal(inst, 2) === (BuiltIn.WorkgroupSize as number);
  const needsSize =
    check.isVulkan && !check.withOpcode(Op.Decorate).some(isSize) && !check.has(Capability.TileShadingQCOM);
  const names = new Set<string>();
  for (const entry of reach.entryPoints) {
    const { inst, func, model, name } = entry;
    const stage = enumerantName(Kind.ExecutionModel, model);
    if (stage === String(model)) continue;
    if (names.has(`${model} ${name}`)) check.report(inst, `another ${stage} entry point has the same name`);
    names.add(`${model} ${name}`);
    const declared = new Set<Mode>();
    for (const mode of reach.modesOf(func)) check.report(mode, modeFault(check, entry, mode, declared));
    for (const [models, modes, isRequired] of CHOICES) {
      const count = models.includes(model) ? reach.countModes(func, modes) : 1;
      if (count === 1 || (count === 0 && !isRequired)) continue;
      const demand = count === 0 ? 'needs the mode' : 'may have only one of the modes';
      check.report(inst, `a ${stage} entry point ${demand} ${anyOf(Kind.ExecutionMode, modes)}`);
    }
    const isSized = [Model.GLCompute, Model.TaskEXT, Model.MeshEXT].includes(model);
    if (needsSize && isSized && reach.countModes(func, SIZES) === 0)
      check.report(inst, `in Vulkan, a ${stage} entry point needs LocalSize, LocalSizeId or a WorkgroupSize constant`);
  }
}

function modeFault(check: Verification, { model }: EntryPoint, inst: Inst, declared: Set<Mode>): string | undefined {
  const { ir } = check;
  const mode: Mode = ir.literal(inst, 1);
  const entry = OPERAND_KINDS[Kind.ExecutionMode].enumerants.get(mode);
  if (!entry) return undefined;
  const { name, operands } = entry;
  const models = STAGES_OF_MODES.find(([modes]) => modes.includes(mode))?.[1];
  if (models && !models.includes(model))
    return `${name} is for a ${anyOf(Kind.ExecutionModel, models)} stage, not for ${enumerantName(Kind.ExecutionModel, model)}`;
  // Later modes may come once for each width or type.
  if (mode <= Mode.LocalSizeHintId && declared.has(mode)) return `the entry point has the mode ${name} twice`;
  declared.add(mode);
  const op = operands.some(({ kind }) => isIdKind(kind)) ? Op.ExecutionModeId : Op.ExecutionMode;
  if (ir.op(inst) !== op && (mode <= Mode.LocalSizeHintId || mode === Mode.FPFastMathDefault))
    return `${name} must be declared by ${opName(op)}`;
  if (mode === Mode.LocalSizeId && !ir.args(inst, 2).every((id) => isConstant(ir.opOf(id))))
    return 'the operands of LocalSizeId must be constants';
  if (check.isVulkan && (mode === Mode.OriginLowerLeft || mode === Mode.PixelCenterInteger))
    return `Vulkan does not allow ${name}`;
  return undefined;
}
