import { hasCapability } from '../../ir/capabilities';
import type { EntryPoint } from '../../ir/entry-points';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { storageOf } from '../../semantics/pointers';
import {
  BuiltIn,
  Capability,
  ExecutionMode as Mode,
  ExecutionModel as Model,
  StorageClass,
} from '../../spirv/generated/enums';
import type { Layout } from './layout';
import * as made from './neighbours';
import { sideOf, type Channel, type Side } from './ports';
import type { StageCode } from './stage-writer';

export type Topology =
  'points' | 'lines' | 'triangles' | 'lines with adjacency' | 'triangles with adjacency' | 'patches';

export interface GraphicsState {
  readonly topology: Topology;
  readonly patchVertices: number;
  readonly attributes: readonly Channel[];
  readonly colours: readonly Channel[];
  readonly hasStencil: boolean;
  readonly isDualSource: boolean;
  readonly samples: number;
  readonly views: number;
}

export interface GraphicsPlan {
  readonly neighbours: readonly StageCode[];
  readonly graphics: GraphicsState;
  readonly assumed: readonly string[];
}

type Surroundings = Pick<GraphicsPlan, 'neighbours' | 'assumed'> & Partial<GraphicsState>;

interface Stage {
  readonly inputs: Side;
  readonly outputs: Side;
  /** Each with its first operand. */
  readonly modes: ReadonlyMap<Mode, number>;
}

const GEOMETRY_INPUTS: readonly (readonly [Mode, Topology])[] = [
  [Mode.InputPoints, 'points'],
  [Mode.InputLines, 'lines'],
  [Mode.InputLinesAdjacency, 'lines with adjacency'],
  [Mode.InputTrianglesAdjacency, 'triangles with adjacency'],
];
const FED = 'A made-up stage before it gives every input a value that varies.';
const DRAINED = 'A made-up stage after it reads every output.';
const MULTISAMPLES = 4;

export function planGraphics(ir: Module, entry: EntryPoint, layout: Layout): GraphicsPlan {
  const modes = ir.section(Section.ExecutionModes).filter((inst) => ir.arg(inst, 0) === entry.func);
  const stage: Stage = {
    inputs: sideOf(ir, entry, StorageClass.Input),
    outputs: sideOf(ir, entry, StorageClass.Output),
    modes: new Map(modes.map((inst) => [ir.literal(inst, 1), ir.argCount(inst) > 2 ? ir.literal(inst, 2) : 0])),
  };
  const { neighbours, assumed, ...state } = surroundingsOf(ir, entry, stage, layout);
  const views = hasCapability(ir, Capability.MultiView) ? 2 : 1;
  return {
    neighbours,
    graphics: {
      topology: 'triangles',
      patchVertices: 0,
      attributes: [],
      colours: [colourTargetOf({ location: 0, kind: 'float' })],
      hasStencil: false,
      isDualSource: false,
      samples: 1,
      views,
      ...state,
    },
    assumed: [...assumed, ...(views > 1 ? [`There are ${views} views.`] : [])],
  };
}

function surroundingsOf(ir: Module, entry: EntryPoint, stage: Stage, layout: Layout): Surroundings {
  const { inputs, outputs, modes } = stage;
  const flavour = hasCapability(ir, Capability.MeshShadingNV) ? 'NV' : 'EXT';
  const fragmentShader = (side: Side): StageCode => made.fragmentShaderFor(side, flavour);
  switch (entry.model) {
    case Model.Vertex:
      return {
        neighbours: [fragmentShader(outputs)],
        attributes: inputs.channels,
        assumed: [
          'It draws triangles from one vertex buffer, whose attributes need no conversion.',
          'A made-up fragment shader reads every output.',
        ],
      };
    case Model.Fragment:
      return aroundFragment(ir, stage, layout, flavour);
    case Model.Geometry:
      return {
        neighbours: [made.vertexShaderFor(inputs), fragmentShader(outputs)],
        topology: GEOMETRY_INPUTS.find(([mode]) => modes.has(mode))?.[1] ?? 'triangles',
        assumed: [FED, DRAINED],
      };
    case Model.TessellationControl: {
      const outputVertices = modes.get(Mode.OutputVertices) ?? outputs.vertices;
      const missing = missingModes(modes, outputVertices === 3 ? 'Triangles' : 'Quads');
      if (!modes.has(Mode.OutputVertices)) missing.push(`OutputVertices ${outputVertices ?? 4}`);
      const neighbours = [made.vertexShaderFor(inputs), made.evaluationShaderFor(outputs, missing)];
      const patchVertices = patchSizeOf(inputs) ?? outputVertices ?? 4;
      return tessellated([...neighbours, fragmentShader(made.NOTHING)], patchVertices, missing);
    }
    case Model.TessellationEvaluation: {
      const missing = missingModes(modes, 'Triangles');
      const vertices = modes.get(Mode.OutputVertices) ?? patchSizeOf(inputs) ?? (modes.has(Mode.Triangles) ? 3 : 4);
      const neighbours = [made.vertexShaderFor(made.NOTHING), made.controlShaderFor(inputs, vertices, missing)];
      return tessellated([...neighbours, fragmentShader(outputs)], vertices, missing);
    }
    case Model.TaskEXT:
    case Model.TaskNV:
      return {
        neighbours: [made.meshShaderFor(made.NOTHING, flavour), fragmentShader(made.NOTHING)],
        assumed: ['A made-up mesh shader follows it.'],
      };
    default:
      return entry.interface.some((variable) => storageOf(ir, variable) === StorageClass.TaskPayloadWorkgroupEXT)
        ? {
            neighbours: [made.taskShader(), fragmentShader(outputs)],
            assumed: ['A made-up task shader starts it.', DRAINED],
          }
        : { neighbours: [fragmentShader(outputs)], assumed: [DRAINED] };
  }
}

function aroundFragment(
  ir: Module,
  { inputs, outputs }: Stage,
  layout: Layout,
  flavour: made.MeshFlavour,
): Surroundings {
  const isMultisampled =
    hasCapability(ir, Capability.SampleRateShading) ||
    [inputs, outputs].some(({ builtIns }) => builtIns.has(BuiltIn.SampleMask)) ||
    layout.inputAttachments.some((attachment) => attachment.isMultisampled);
  const { isDualSource } = outputs;
  const followsMesh = inputs.located.some(({ rate }) => rate === 'primitive');
  const samples = isMultisampled ? `${MULTISAMPLES} samples` : 'one sample';
  return {
    neighbours: [followsMesh ? made.meshShaderFor(inputs, flavour) : made.vertexShaderFor(inputs)],
    colours: outputs.channels.map(colourTargetOf),
    hasStencil: outputs.builtIns.has(BuiltIn.FragStencilRefEXT),
    isDualSource,
    samples: isMultisampled ? MULTISAMPLES : 1,
    assumed: [
      `A made-up ${followsMesh ? 'mesh' : 'vertex'} shader gives every input a value that varies.`,
      'Colour targets are RGBA, of 16-bit floats or 32-bit integers.',
      `There is ${isDualSource ? 'dual-source' : 'no'} blending, a depth test, and ${samples} a pixel.`,
    ],
  };
}

/** Either of the two stages may state these. */
function missingModes(modes: Stage['modes'], domain: string): string[] {
  const unless = (fallback: string, ...choices: Mode[]): string[] =>
    choices.some((mode) => modes.has(mode)) ? [] : [fallback];
  return [
    ...unless(domain, Mode.Triangles, Mode.Quads, Mode.Isolines),
    ...unless('SpacingEqual', Mode.SpacingEqual, Mode.SpacingFractionalEven, Mode.SpacingFractionalOdd),
    ...unless('VertexOrderCcw', Mode.VertexOrderCw, Mode.VertexOrderCcw),
  ];
}

function patchSizeOf({ vertices }: Side): number | undefined {
  return vertices && vertices < made.MAX_PATCH_VERTICES ? vertices : undefined;
}

function tessellated(neighbours: readonly StageCode[], patchVertices: number, modes: readonly string[]): Surroundings {
  const stated = modes.length > 0 ? `, and the other stage states ${modes.join(', ')}` : '';
  return {
    neighbours,
    topology: 'patches',
    patchVertices,
    assumed: [FED, DRAINED, `It reads patches of ${patchVertices} vertices${stated}.`],
  };
}

function colourTargetOf({ location, kind }: Pick<Channel, 'location' | 'kind'>): Channel {
  return { location, kind, bits: kind === 'float' ? 16 : 32, count: 4 };
}
