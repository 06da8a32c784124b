// The geometry of a glTF file, with its nodes' transformations applied. Its materials and images are not read.
import { posix } from 'node:path';
import { Logger, PlatformIO, type Accessor, type Document, type Node, type Primitive } from '@gltf-transform/core';
import { InputError } from '../../core/base/errors';
import { MAX_VERTICES, type MeshPart, type Topology, type VertexAttribute } from '../../core/exec/resources/draw';
import { floatAttribute } from '../../core/tools/picture/meshes';
import { inSharedMemory, normalPath, type SceneFiles } from './files';

/** By glTF's mode. */
// prettier-ignore
const TOPOLOGIES: readonly Topology[] = [
  'point-list', 'line-list', 'line-strip', 'line-strip', 'triangle-list', 'triangle-strip', 'triangle-fan',
];
const LINE_LOOP = 2;
const HARMLESS_EXTENSION = /^KHR_mesh_quantization$|_materials?_|_texture_|_lights_/;

const IMAGE_FILE = /\.(png|jpe?g|webp|avif|ktx2?|dds|bmp|tga)$/i;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** Of a vertex of an attribute, once it is made floats. */
const ELEMENT_BYTES = 16;

/** Three columns. */
type Matrix = readonly (readonly number[])[];

/** It reads through the scene's reader alone, and so never from the network. */
class SceneIO extends PlatformIO {
  constructor(private readonly files: SceneFiles) {
    super();
    this.setLogger(new Logger(Logger.Verbosity.SILENT));
  }

  protected readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected async readURI(path: string): Promise<Uint8Array | string> {
    return new Uint8Array(IMAGE_FILE.test(path) ? [] : await this.files.bytes(path));
  }

  protected resolve(folder: string, uri: string): string {
    if (/^[a-z][\w+.-]+:/i.test(uri) && !IMAGE_FILE.test(uri)) throw new InputError(`${uri} is no file beside it`);
    return posix.join(folder, decodeURIComponent(uri));
  }

  protected dirname(path: string): string {
    return posix.dirname(normalPath(path));
  }
}

async function readDocument(path: string, files: SceneFiles): Promise<Document> {
  const io = new SceneIO(files);
  const { json, resources } = await io.readAsJSON(path);
  const needed = json.extensionsRequired?.find((name) => !HARMLESS_EXTENSION.test(name));
  if (needed) throw new InputError(`it needs ${needed}, which is not supported; export it without`);
  const accessors = json.accessors ?? [];
  for (const accessor of accessors) files.reserve(accessor, Math.max(accessor.count, 0) * ELEMENT_BYTES || 0);
  for (const { primitives } of json.meshes ?? []) for (const primitive of primitives) delete primitive.material;
  const unread = { extensionsRequired: [], images: [], textures: [], materials: [], animations: [] };
  const document = await io.readJSON({ json: { ...json, ...unread }, resources });
  if (
    document
      .getRoot()
      .listAccessors()
      .some((accessor, i) => accessor.getCount() < accessors[i].count)
  )
    throw new InputError('an accessor reaches past the end of its buffer');
  return document;
}

function cross(a: readonly number[], b: readonly number[]): number[] {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** Without a `shift` the vectors are directions, and keep a length of 1. */
function transform(numbers: Float32Array, size: number, [x, y, z]: Matrix, shift?: readonly number[]): void {
  for (let at = 0; at < numbers.length; at += size) {
    const moved = [0, 1, 2].map((i) => x[i] * numbers[at] + y[i] * numbers[at + 1] + z[i] * numbers[at + 2]);
    const length = Math.hypot(...moved) || 1;
    moved.forEach((value, i) => (numbers[at + i] = shift ? value + shift[i] : value / length));
  }
}

function floatsOf(accessor: Accessor, files: SceneFiles): Float32Array {
  const [count, size] = [accessor.getCount(), accessor.getElementSize()];
  files.reserve({}, count * ELEMENT_BYTES);
  const numbers = new Float32Array(new SharedArrayBuffer(count * size * 4));
  for (let i = 0, element: number[] = []; i < count; i++) numbers.set(accessor.getElement(i, element), i * size);
  return numbers;
}

function partOf(primitive: Primitive, world: readonly number[], files: SceneFiles): MeshPart {
  const [x, y, z, shift] = [0, 4, 8, 12].map((start) => world.slice(start, start + 3));
  const sign = cross(x, y).reduce((sum, value, i) => sum + value * z[i], 0) < 0 ? -1 : 1;
  const ofNormals = [cross(y, z), cross(z, x), cross(x, y)].map((column) => column.map((value) => sign * value));
  const attributes: [string, VertexAttribute][] = [];
  for (const name of primitive.listSemantics()) {
    const accessor = primitive.getAttribute(name)!;
    const [numbers, size] = [floatsOf(accessor, files), accessor.getElementSize()];
    if (size > 4) continue;
    if (name === 'POSITION') transform(numbers, size, [x, y, z], shift);
    if (name === 'NORMAL') transform(numbers, size, ofNormals);
    if (name === 'TANGENT') transform(numbers, size, [x, y, z]);
    for (let at = 3; name === 'TANGENT' && at < numbers.length; at += size) numbers[at] *= sign;
    attributes.push([name, floatAttribute(numbers, size)]);
  }
  const vertices = primitive.getAttribute('POSITION')!.getCount();
  let order = (primitive.getIndices()?.getArray() ?? undefined) as ArrayLike<number> | undefined;
  if (primitive.getMode() === LINE_LOOP)
    order = [...Array.from(order ?? Array.from({ length: vertices }, (_, i) => i)), order?.[0] ?? 0];
  return {
    topology: TOPOLOGIES[primitive.getMode()],
    attributes: Object.fromEntries(attributes),
    indices: order && new Uint32Array(inSharedMemory(new Uint8Array(Uint32Array.from(order).buffer)).buffer),
    count: order?.length ?? vertices,
    isMirrored: sign < 0,
  };
}

/** Those of its default scene. A file without a scene is a library, and gives each of its meshes. */
function partsOf(document: Document, files: SceneFiles): MeshPart[] {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  const nodes: Node[] = scene ? [] : root.listMeshes().map((mesh) => document.createNode().setMesh(mesh));
  scene?.traverse((node) => nodes.push(node));
  const parts: MeshPart[] = [];
  let total = 0;
  for (const node of nodes) {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      if (!primitive.getAttribute('POSITION') || !TOPOLOGIES[primitive.getMode()]) continue;
      // The joints of a skin, and not its node, say where it is.
      parts.push(partOf(primitive, node.getSkin() ? IDENTITY : node.getWorldMatrix(), files));
      if ((total += parts.at(-1)!.count) > MAX_VERTICES)
        throw new InputError(`it has more than the limit of ${MAX_VERTICES} vertices`);
    }
  }
  if (parts.length === 0) throw new InputError('it has no mesh');
  return parts;
}

/** For a .gltf or a .glb. */
export async function loadGltf(path: string, files: SceneFiles): Promise<MeshPart[]> {
  try {
    return partsOf(await readDocument(path, files), files);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`not valid glTF 2.0: ${(cause as Error).message}`, { cause });
  }
}
