// The stages that a pipeline needs beside the user's.
import { BuiltIn, ExecutionModel as Model } from '../../spirv/generated/enums';
import { builtInPort, FLOAT, floatsOf, INT, POSITION, UINT, vectorOf, type Port, type Side } from './ports';
import { StageWriter, type StageCode } from './stage-writer';

export type MeshFlavour = 'EXT' | 'NV';

export const NOTHING: Side = { located: [], carried: [], builtIns: new Set(), channels: [], isDualSource: false };
const COLOUR: Port = { shape: vectorOf(FLOAT, 4), decorations: ['Location 0'], rate: 'vertex' };

/** The length that GLSL gives the arrays of a patch, whatever its size. */
export const MAX_PATCH_VERTICES = 32;
const MESH_INVOCATIONS = 32;

const TESSELLATION_LEVELS: readonly Port[] = [
  { ...builtInPort(BuiltIn.TessLevelOuter, floatsOf(4)), rate: 'patch' },
  { ...builtInPort(BuiltIn.TessLevelInner, floatsOf(2)), rate: 'patch' },
];

function feeding({ located, carried }: Side): Port[] {
  return [POSITION, ...carried.filter((port) => port !== POSITION), ...located];
}

export function vertexShaderFor(inputs: Side): StageCode {
  const writer = new StageWriter(Model.Vertex);
  writer.write(feeding(inputs), writer.readBuiltIn('VertexIndex', UINT));
  return writer.finish();
}

export function fragmentShaderFor({ located }: Side, flavour: MeshFlavour): StageCode {
  const writer = new StageWriter(Model.Fragment);
  if (located.some(({ rate }) => rate === 'primitive')) requireMeshes(writer, flavour);
  writer.addModes('OriginUpperLeft');
  writer.read(located, writer.readBuiltIn('FragCoord', FLOAT, 4), COLOUR);
  return writer.finish();
}

export function controlShaderFor(inputs: Side, vertices: number, modes: readonly string[]): StageCode {
  const writer = new StageWriter(Model.TessellationControl);
  writer.require('Tessellation');
  writer.addModes(`OutputVertices ${vertices}`, ...modes);
  const index = writer.readBuiltIn('InvocationId', UINT);
  const seed = writer.value(`OpIAdd ${writer.type(UINT)} ${index} ${writer.readBuiltIn('PrimitiveId', UINT)}`);
  writer.write([...feeding(inputs), ...TESSELLATION_LEVELS], seed, { length: vertices, index });
  return writer.finish();
}

export function evaluationShaderFor({ located, carried }: Side, modes: readonly string[]): StageCode {
  const writer = new StageWriter(Model.TessellationEvaluation);
  writer.require('Tessellation');
  writer.addModes(...modes);
  const element = { length: MAX_PATCH_VERTICES, index: writer.readBuiltIn('PrimitiveId', UINT) };
  writer.read([...carried, ...located], writer.readBuiltIn('TessCoord', FLOAT, 3), POSITION, element);
  return writer.finish();
}

export function meshShaderFor(inputs: Side, flavour: MeshFlavour): StageCode {
  const writer = new StageWriter(flavour === 'NV' ? Model.MeshNV : Model.MeshEXT);
  requireMeshes(writer, flavour);
  const length = MESH_INVOCATIONS;
  writer.addModes(
    `LocalSize ${length} 1 1`,
    `OutputVertices ${length}`,
    `OutputPrimitivesEXT ${length}`,
    'OutputTrianglesEXT',
  );
  if (flavour === 'EXT') writer.statement(`OpSetMeshOutputsEXT ${writer.constant(length)} ${writer.constant(length)}`);
  const index = writer.readBuiltIn('LocalInvocationIndex', UINT);
  // Layer and ViewportIndex, the only integers among the built-ins, belong to the primitive here.
  const ports = feeding(inputs).map((port) =>
    port.builtIn !== undefined && port.shape === INT ? { ...port, rate: 'primitive' as const } : port,
  );
  writer.write(ports, index, { length, index });
  return writer.finish();
}

export function taskShader(): StageCode {
  const writer = new StageWriter(Model.TaskEXT);
  requireMeshes(writer, 'EXT');
  writer.addModes('LocalSize 1 1 1');
  const one = writer.constant(1);
  return writer.finish(`OpEmitMeshTasksEXT ${writer.readBuiltIn('WorkgroupId', UINT, 3)} ${one} ${one}`);
}

/** A driver may leave out a shader that no ray can reach. */
export function rayGenerationShaderFor(model: Model): StageCode {
  const writer = new StageWriter(Model.RayGenerationKHR);
  writer.require('RayTracingKHR', 'SPV_KHR_ray_tracing');
  const id = writer.readBuiltIn('LaunchIdKHR', UINT, 3);
  if (model === Model.CallableKHR) {
    writer.statement(
      `OpExecuteCallableKHR ${id} ${writer.variable('CallableDataKHR', writer.type(vectorOf(FLOAT, 4)))}`,
    );
    return writer.finish();
  }
  const address = writer.value(`OpCompositeConstruct ${writer.type(vectorOf(UINT, 2))} ${id} ${id}`);
  const sceneType = writer.declare('OpTypeAccelerationStructureKHR');
  const scene = writer.value(`OpConvertUToAccelerationStructureKHR ${sceneType} ${address}`);
  const far = writer.value(`OpConvertUToF ${writer.type(FLOAT)} ${id}`);
  const near = writer.declare(`OpConstantNull ${writer.type(FLOAT)}`);
  const point = writer.value(`OpCompositeConstruct ${writer.type(vectorOf(FLOAT, 3))} ${far} ${far} ${far}`);
  const payload = writer.variable('RayPayloadKHR', writer.type(vectorOf(FLOAT, 4)));
  writer.statement(`OpTraceRayKHR ${scene} ${`${id} `.repeat(5)}${point} ${near} ${point} ${far} ${payload}`);
  return writer.finish();
}

/** Without a callable shader, RADV inlines a small pipeline whole, and drops the payload that a made-up stage ignores. */
export function callableShader(): StageCode {
  const writer = new StageWriter(Model.CallableKHR);
  writer.require('RayTracingKHR', 'SPV_KHR_ray_tracing');
  return writer.finish();
}

function requireMeshes(writer: StageWriter, flavour: MeshFlavour): void {
  writer.require(`MeshShading${flavour}`, `SPV_${flavour}_mesh_shader`);
}
