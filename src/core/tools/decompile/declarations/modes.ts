import { decorationValue } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { Section } from '../../../ir/sections';
import { BuiltIn, Decoration, ExecutionMode, ExecutionModel, Kind, Op } from '../../../spirv/generated/enums';
import { enumerantName, enumerantsIn } from '../../../spirv/grammar';
import { requirementsOf } from '../expressions/intrinsics';
import type { Context } from '../module/context';
import { globalCode } from '../module/globals';
import { call, comment, join, separated, type Part } from '../text/code';
import { Line } from '../text/part';

/** By SPIR-V's name, what follows `layout(`, with # for the operand, and the extension. */
const LAYOUTS: Readonly<Partial<Record<string, readonly [string, string?]>>> = {
  Invocations: ['invocations = #) in'],
  SpacingEqual: ['equal_spacing) in'],
  SpacingFractionalEven: ['fractional_even_spacing) in'],
  SpacingFractionalOdd: ['fractional_odd_spacing) in'],
  VertexOrderCw: ['cw) in'],
  VertexOrderCcw: ['ccw) in'],
  PointMode: ['point_mode) in'],
  EarlyFragmentTests: ['early_fragment_tests) in'],
  PostDepthCoverage: ['post_depth_coverage) in', 'EXT_post_depth_coverage'],
  DepthGreater: ['depth_greater) out float gl_FragDepth'],
  DepthLess: ['depth_less) out float gl_FragDepth'],
  DepthUnchanged: ['depth_unchanged) out float gl_FragDepth'],
  InputPoints: ['points) in'],
  InputLines: ['lines) in'],
  InputLinesAdjacency: ['lines_adjacency) in'],
  Triangles: ['triangles) in'],
  InputTrianglesAdjacency: ['triangles_adjacency) in'],
  Quads: ['quads) in'],
  Isolines: ['isolines) in'],
  OutputVertices: ['max_vertices = #) out'],
  OutputPrimitivesEXT: ['max_primitives = #) out'],
  OutputPoints: ['points) out'],
  OutputLineStrip: ['line_strip) out'],
  OutputTriangleStrip: ['triangle_strip) out'],
  OutputLinesEXT: ['lines) out'],
  OutputTrianglesEXT: ['triangles) out'],
  DerivativeGroupQuadsKHR: ['derivative_group_quadsNV) in', 'NV_compute_shader_derivatives'],
  DerivativeGroupLinearKHR: ['derivative_group_linearNV) in', 'NV_compute_shader_derivatives'],
  PixelInterlockOrderedEXT: ['pixel_interlock_ordered) in', 'ARB_fragment_shader_interlock'],
  PixelInterlockUnorderedEXT: ['pixel_interlock_unordered) in', 'ARB_fragment_shader_interlock'],
  SampleInterlockOrderedEXT: ['sample_interlock_ordered) in', 'ARB_fragment_shader_interlock'],
  SampleInterlockUnorderedEXT: ['sample_interlock_unordered) in', 'ARB_fragment_shader_interlock'],
};

/** The compiler finds these by itself. */
const IMPLIED = [
  ExecutionMode.OriginUpperLeft,
  ExecutionMode.DepthReplacing,
  ExecutionMode.Xfb,
  ExecutionMode.StencilRefReplacingEXT,
];

function workgroupSize(cx: Context, sizes: readonly Id[], areIds: boolean): string {
  const { ir } = cx;
  const entries = sizes.flatMap((size, axis) => {
    const name = `local_size_${'xyz'[axis]}`;
    const isNumber = !areIds || ir.opOf(size) === Op.Constant || ir.opOf(size) === Op.SpecConstant;
    const value = areIds ? ir.literal(ir.def(size), 0) : size;
    const specId = areIds ? decorationValue(ir, size, Decoration.SpecId) : undefined;
    if (!isNumber) return `__${name} = ${cx.name(size)}`;
    return [
      ...(axis === 0 || value !== 1 ? [`${name} = ${value}`] : []),
      ...(specId === undefined ? [] : [`${name}_id = ${specId}`]),
    ];
  });
  return `layout(${entries.join(', ')}) in;`;
}

function modeCode(cx: Context, inst: Inst): Part[] {
  const { ir } = cx;
  const mode: ExecutionMode = ir.literal(inst, 1);
  const name = enumerantName(Kind.ExecutionMode, mode);
  const operands = ir.args(inst, 2);
  if (mode === ExecutionMode.LocalSize || mode === ExecutionMode.LocalSizeId)
    return [workgroupSize(cx, operands, mode === ExecutionMode.LocalSizeId)];
  const model = cx.entry?.model;
  if (model === ExecutionModel.TessellationControl && mode === ExecutionMode.OutputVertices)
    return [`layout(vertices = ${operands[0]}) out;`];
  // HLSL states in the first stage of tessellation what GLSL may only state in the second.
  const isMisplaced =
    model === ExecutionModel.TessellationControl ||
    (model === ExecutionModel.TessellationEvaluation && mode === ExecutionMode.OutputVertices);
  const [layout, extension] = (!isMisplaced && LAYOUTS[name]) || [];
  if (extension) cx.require(extension);
  if (layout) return [`layout(${layout.replace('#', String(operands[0]))};`];
  const [entry] = enumerantsIn(Kind.ExecutionMode, mode);
  if (!entry || ir.op(inst) === Op.ExecutionModeId)
    return [
      call(
        `__${name}`,
        operands.map((word, i) => (ir.isIdArg(inst, i + 2) ? globalCode(cx, word) : String(word))),
      ),
      ';',
    ];
  cx.require('EXT_spirv_intrinsics');
  return [
    `spirv_execution_mode(${requirementsOf(ir, entry)}`,
    ...separated([mode, ...operands].map(String)),
    '); ',
    comment(`// ${name}`),
  ];
}

/** Those of the entry point that becomes `main`. */
export function modeLines(cx: Context): Line[] {
  const { ir } = cx;
  const isSize = (inst: Inst): boolean =>
    decorationValue(ir, ir.id(inst), Decoration.BuiltIn) === BuiltIn.WorkgroupSize;
  const constant = cx.globals.find((inst) => ir.op(inst) !== Op.Variable && ir.argCount(inst) === 3 && isSize(inst));
  const modes = ir
    .section(Section.ExecutionModes)
    .filter((inst) => ir.arg(inst, 0) === cx.entry?.func && !IMPLIED.includes(ir.literal(inst, 1)));
  const isOverridden = (inst: Inst): boolean =>
    constant !== undefined && [ExecutionMode.LocalSize, ExecutionMode.LocalSizeId].includes(ir.literal(inst, 1));
  const lines = modes.filter((inst) => !isOverridden(inst)).map((inst) => new Line(join(modeCode(cx, inst)), inst));
  const hasWorkgroup = [ExecutionModel.GLCompute, ExecutionModel.TaskEXT, ExecutionModel.MeshEXT].includes(
    cx.entry?.model ?? ExecutionModel.GLCompute,
  );
  return constant && hasWorkgroup
    ? [new Line(join([workgroupSize(cx, ir.args(constant), true)]), constant), ...lines]
    : lines;
}
