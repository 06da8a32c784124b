import { InputError } from '../../core/base/errors';
import { BUILT_IN_MESHES, MAX_VERTICES, type Draw, type MeshPart } from '../../core/exec/resources/draw';
import type { VertexAttribute } from '../../core/exec/resources/draw';
import { parseFormat } from '../../core/tools/picture/formats';
import { namingFile } from '../platform/file-errors';
import type { DrawDescription } from './draw-schema';
import { inSharedMemory, type SceneFiles } from './files';

type RawMesh = Exclude<DrawDescription['mesh'], string | undefined>;

const INDEX_ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array };

async function loadIndices({ indices, first = 0, count }: RawMesh, files: SceneFiles): Promise<MeshPart['indices']> {
  if (!indices) return undefined;
  const { file, type, offset = 0 } = indices;
  const Indices: { new (buffer: ArrayBufferLike): MeshPart['indices']; BYTES_PER_ELEMENT: number } = INDEX_ARRAYS[type];
  const [bytes, end] = [await files.bytes(file), offset + (first + count) * Indices.BYTES_PER_ELEMENT];
  if (end > bytes.length)
    throw new InputError(`${file}: the draw's indices take ${end} bytes, but it has ${bytes.length}`);
  // A copy is aligned, whatever the offset.
  return new Indices(inSharedMemory(new Uint8Array(bytes.subarray(offset, end))).buffer);
}

async function loadRawMesh(mesh: RawMesh, files: SceneFiles): Promise<MeshPart> {
  const { topology = 'triangle-list', count, instances = 1 } = mesh;
  if (count * instances > MAX_VERTICES)
    throw new InputError(`the draw has ${count * instances} vertices, and the limit is ${MAX_VERTICES}`);
  const attributes: Record<string, VertexAttribute> = {};
  for (const { location, file, format, offset = 0, stride, divisor } of mesh.attributes ?? []) {
    if (location in attributes) throw new InputError(`draw.mesh.attributes has location ${location} twice`);
    const bytes = await files.bytes(file);
    attributes[location] = { bytes, format, offset, stride: stride ?? parseFormat(format)!.bytes, divisor };
  }
  return { ...mesh, topology, attributes, indices: await loadIndices(mesh, files) };
}

async function loadMesh(mesh: string | RawMesh, files: SceneFiles): Promise<Draw['mesh']> {
  if (typeof mesh !== 'string') return [await loadRawMesh(mesh, files)];
  const builtIn = BUILT_IN_MESHES.find((name) => name === mesh);
  if (builtIn) return builtIn;
  if (!/\.(gltf|glb)$/i.test(mesh))
    throw new InputError(`draw.mesh is ${mesh}, but must be ${BUILT_IN_MESHES.join(', ')}, or a .gltf or .glb file`);
  // If the file is missing, the reader's message names it.
  await files.bytes(mesh);
  const { loadGltf } = await import('./gltf');
  return namingFile(mesh, () => loadGltf(mesh, files));
}

export async function loadDraw(draw: DrawDescription, files: SceneFiles): Promise<Draw> {
  const { mesh, viewport, depth: { file: depthFile, bias, ...depth } = {}, blend, target: given } = draw;
  const { file, ...target } = typeof given === 'string' ? { file: given } : (given ?? {});
  return {
    ...draw,
    mesh: mesh === undefined ? undefined : await loadMesh(mesh, files),
    viewport: viewport as number[] | undefined,
    depth: {
      ...depth,
      bias: bias && { constant: 0, slope: 0, clamp: 0, ...bias },
      before: depthFile === undefined ? undefined : await files.texture(depthFile),
    },
    blend: blend && {
      ...blend,
      color: { op: 'add', ...blend.color },
      alpha: blend.alpha && { op: 'add', ...blend.alpha },
    },
    target:
      given === undefined
        ? undefined
        : { ...target, before: file === undefined ? undefined : await files.texture(file) },
  };
}
