import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/base/errors';
import type { MeshPart } from '../../../src/core/exec/resources/draw';
import { parseFormat, readChannel } from '../../../src/core/tools/picture/formats';
import { SceneFiles } from '../../../src/main/scenes/files';
import { loadScene } from '../../../src/main/scenes/load';
import { checkScene } from '../../../src/main/scenes/schema';

async function partsOf(mesh: unknown, contents: Record<string, Uint8Array>) {
  const files = new SceneFiles((path) =>
    path in contents ? Promise.resolve(contents[path]) : Promise.reject(new InputError(`${path}: no such file`)),
  );
  return (await loadScene(checkScene({ draw: { mesh } }), files)).draw!.mesh as MeshPart[];
}

const numbersOf = ({ attributes }: MeshPart, name: string) =>
  [...new Float32Array(new Uint8Array(attributes[name].bytes).buffer)].map((value) => Number(value.toFixed(3)) + 0);

const BUFFER = Buffer.from(Float32Array.of(1, 0, 0, 0, 1, 0, 0.6, 0.8, 0).buffer);

const gltf = (uri: string | undefined, more = {}) => ({
  asset: { version: '2.0' },
  scenes: [{ nodes: [0] }],
  nodes: [{ translation: [0, 0, 5], children: [1] }, { mesh: 0, scale: [-2, 1, 1] }, { mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 0 }, material: 0 }] }],
  accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
  bufferViews: [{ buffer: 0, byteLength: 36 }],
  buffers: [{ uri, byteLength: 36 }],
  materials: [{ normalTexture: { index: 0 } }],
  textures: [{ source: 0 }],
  images: [{ uri: 'absent.png' }],
  ...more,
});

const json = (value: unknown) => Buffer.from(JSON.stringify(value));

function glb(value: unknown) {
  const text = Buffer.from(JSON.stringify(value).padEnd(1000));
  const words = (...numbers: number[]) => Buffer.from(Uint32Array.from(numbers).buffer);
  return Buffer.concat([
    Buffer.from('glTF'),
    words(2, 1064, 1000),
    Buffer.from('JSON'),
    text,
    words(36),
    Buffer.from('BIN\0'),
    BUFFER,
  ]);
}

test.each([
  ['a/m.gltf', { 'a/m.gltf': json(gltf('my%20data.bin')), 'a/my data.bin': BUFFER }],
  ['m.gltf', { 'm.gltf': json(gltf(`data:application/octet-stream;base64,${BUFFER.toString('base64')}`)) }],
  ['m.glb', { 'm.glb': glb(gltf(undefined)) }],
])("applies the nodes' transformations to the scene of %s", async (name, contents) => {
  const parts = await partsOf(name, contents);
  expect(parts).toMatchObject([{ topology: 'triangle-list', count: 3, isMirrored: true }]);
  expect(numbersOf(parts[0], 'POSITION')).toEqual([-2, 0, 5, 0, 1, 5, -1.2, 0.8, 5]);
  expect(numbersOf(parts[0], 'NORMAL')).toEqual([-1, 0, 0, 0, 1, 0, -0.351, 0.936, 0]);
});

test.each([
  ['m.gltf: not valid glTF 2.0', Buffer.from('solid cube')],
  ['m.gltf: gone.bin: no such file', json(gltf('gone.bin'))],
  ['m.gltf: scheme:d.bin is no file beside it', json(gltf('scheme:d.bin'))],
  ['it needs KHR_draco_mesh_compression', json(gltf('d.bin', { extensionsRequired: ['KHR_draco_mesh_compression'] }))],
  [
    'past the end of its buffer',
    json(gltf('d.bin', { accessors: [{ bufferView: 0, componentType: 5126, count: 4, type: 'VEC3' }] })),
  ],
  ['more than the limit', json(gltf('d.bin', { accessors: [{ componentType: 5126, count: 1e9, type: 'VEC3' }] }))],
])('refuses a glTF file: %s', async (message, file) => {
  await expect(partsOf('m.gltf', { 'm.gltf': file, 'd.bin': BUFFER })).rejects.toThrow(message);
});

test('loads raw buffers, and refuses what does not fit', async () => {
  const contents = { 'i.bin': Uint8Array.of(9, 1, 0, 2, 1) };
  const indices = { file: 'i.bin', type: 'uint16', offset: 1 };
  const attribute = { location: 3, file: 'i.bin', format: 'R8G8_UNORM' };
  const [part] = await partsOf({ count: 2, indices, attributes: [attribute] }, contents);
  expect([...part.indices!, part.attributes[3].stride]).toEqual([1, 258, 2]);
  await expect(partsOf({ count: 3, indices }, contents)).rejects.toThrow('take 7 bytes, but it has 5');
  await expect(partsOf({ count: 3, instances: 1e9 }, {})).rejects.toThrow('the limit is');
  await expect(partsOf({ count: 1, attributes: [{ ...attribute, format: 'BC1' }] }, {})).rejects.toThrow('VkFormat');
  await expect(partsOf('teapot', {})).rejects.toThrow('must be quad, sphere, cube, or');
});

test.each([
  ['B8G8R8A8_UNORM', [0, 51, 255, 255], [1, 0.2, 0, 1]],
  ['R16G16_SNORM', [0, 0x80, 0xff, 0x7f], [-1, 1]],
  ['R16G16_SFLOAT', [0, 0x3c, 0, 0xc1], [1, -2.5]],
  ['VK_FORMAT_R8G8_SINT', [255, 3], [-1, 3]],
  ['A2B10G10R10_SSCALED_PACK32', [0xff, 0x0b, 0x30, 0x40], [-1, 2, 3, 1]],
  ['B10G11R11_UFLOAT_PACK32', [0xc0, 0x03, 0x20, 0x70], [1, 2, 0.5]],
])('reads %s', (name, bytes, expected) => {
  const [format, view] = [parseFormat(name)!, new DataView(Uint8Array.from(bytes).buffer)];
  const channels = format.channels.toSorted((a, b) => a.index - b.index);
  expect(channels.map((channel) => readChannel(view, 0, format, channel))).toEqual(expected);
});
