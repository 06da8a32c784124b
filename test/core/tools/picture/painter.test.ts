import { beforeAll, describe, expect, test } from 'vitest';
import { runShader } from '../../../../src/core/exec';
import { reportOf, Shader } from '../../../../src/core/exec';
import type { Draw } from '../../../../src/core/exec/resources/draw';
import type { LoadedScene } from '../../../../src/core/exec/scenes';
import type { Module } from '../../../../src/core/ir/module';
import { parseModule } from '../../../../src/core/ir/parse';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { blankTile, countPixels, Coverage, pasted, type PixelInvocation } from '../../../../src/core/tools/picture';
import { compileGlsl } from '../../../support/draw';
import { hasTool } from '../../../support/tools';
import { paint, pixelAt, rawMesh, stageOf } from './drawing';

const FRAGMENT = `#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec2 whole;
layout(push_constant) uniform Settings { float cut; float spin; };
void main() {
  whole = ivec2(gl_FragCoord.xy) - 3;
  if (uv.x < cut) discard;
  float shade = uv.y < 0.5 ? sqrt(uv.x) : 0.25;
  while (uv.y < spin) shade++;
  colour = vec4(uv, shade + dFdxFine(uv.x * uv.x), normal.z);
}`;

const VERTEX = `#version 450
layout(location = 0) in vec3 inNormal;
layout(location = 1) in vec3 inPos;
layout(location = 2) in vec2 inUV;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 normal;
void main() {
  uv = inUV;
  normal = inNormal;
  gl_Position = vec4(inPos.x, -inPos.y, 0.5 - 0.25 * inPos.z, 1 + sqrt(inUV.x) * 0);
}`;

const COMPUTE = `#version 450
layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = 0, rgba8) uniform readonly image2D unwritten;
layout(binding = 1, rgba32f) uniform image2D result;
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  imageStore(result, imageSize(result) - 1 - at, vec4(at, gl_NumWorkGroups.xy) + 0 * imageLoad(unwritten, at));
}`;

const SET = { cut: 0, spin: -9 };

function squareRootIn(ir: Module) {
  const code = new Shader(ir).functions.flatMap((func) => ir.functionInstructions(func));
  return { kind: 'value', id: ir.id(code.find((inst) => ir.op(inst) === Op.ExtInst)!) } as const;
}

function outputsOf(ir: Module, { input, lane }: PixelInvocation, place: string) {
  const { outputs } = reportOf(new Shader(ir), runShader(ir, input));
  return outputs
    .filter(({ at, invocation = 0 }) => invocation === lane && at.startsWith(place))
    .map(({ value }) => Math.fround(Number(value)));
}

describe.runIf(hasTool('glslangValidator'))('a painter', () => {
  let [vertex, fragment, compute] = [new Uint32Array(), new Uint32Array(), new Uint32Array()];
  beforeAll(() => {
    [vertex, fragment, compute] = [
      compileGlsl('vert', VERTEX),
      compileGlsl('frag', FRAGMENT),
      compileGlsl('comp', COMPUTE),
    ];
  });
  const alone = (set = {}, draw?: Draw): LoadedScene => ({ size: [8, 4], set: { ...SET, ...set }, draw });
  const onMesh = (draw: Draw, set = {}): LoadedScene => ({
    size: [15, 13],
    vertex: stageOf(vertex),
    set: { ...SET, ...set },
    draw,
  });

  test('covers the picture with a fragment shader alone, unless the scene sets an input', () => {
    const { picture } = paint(fragment, alone({ cut: 0.25 }));
    expect(pixelAt(picture, 2, 3)).toEqual([2.5 / 8, 3.5 / 4, 0.25 + 6 / 64, 1]);
    expect(pixelAt(picture, 1, 3)).toEqual([0, 0, 0, 0]);
    expect(countPixels(picture)).toMatchObject({ shaded: 24, discarded: 8 });
    expect(pixelAt(paint(fragment, alone({ normal: [0, 0, 7] })).picture, 0, 0)[3]).toBe(7);
  });

  test('shows another output, a value where it was computed, and the steps', () => {
    const [whole, root, steps] = [
      { kind: 'output', location: 1 } as const,
      squareRootIn(parseModule(fragment)),
      { kind: 'steps' } as const,
    ].map((subject) => paint(fragment, alone({ cut: 0.25 }), { subject }).picture);
    expect(pixelAt(whole, 5, 0)).toEqual([2, -3, 0, 1]);
    expect(pixelAt(root, 4, 0)).toEqual([0.75, 0.75, 0.75, 1]);
    expect(countPixels(root)).toMatchObject({ shaded: 12, empty: 12, discarded: 8 });
    expect(pixelAt(steps, 0, 0)[0]).toBeGreaterThan(0);
    expect(pixelAt(steps, 4, 0)[0]).toBeGreaterThan(pixelAt(steps, 0, 0)[0]);
    expect(() => paint(fragment, alone(), { subject: { kind: 'value', id: 1 } })).toThrow('%1 is no number');
    expect(() => paint(fragment, alone(), { subject: { kind: 'output', location: 2 } })).toThrow('it writes 0, 1');
  });

  test('marks pixels that never end, and gives up where all do', () => {
    const { picture } = paint(fragment, { ...alone({ spin: 0.1 }), size: [4, 8] }, { maxSteps: 200 });
    expect(countPixels(picture)).toMatchObject({ failed: 4, shaded: 28 });
    expect(picture.fault).toBe('the fragment shader did not end within 200 steps');
    expect(paint(fragment, alone({ spin: 2 }), { maxSteps: 200 }).picture.fault).toContain('was not tried');
  });

  test("blends in linear light, and stores what the target's format can", () => {
    const levels = [new Uint8Array(8 * 4 * 4).fill(128)];
    const before = { dimension: '2d', width: 8, height: 4, depth: 1, layers: 1, encoding: 'unorm8', levels } as const;
    const draw: Draw = {
      target: { format: 'B8G8R8A8_SRGB', before },
      writeMask: 'rga',
      blend: { color: { src: 'one', dst: 'one', op: 'add' } },
    };
    const { picture } = paint(fragment, alone({ cut: 0.25 }, draw));
    const bytesAt = (x: number, y: number) => pixelAt(picture, x, y).map((value) => Math.round(value * 255));
    expect(bytesAt(2, 3)).toEqual([192, 255, 128, 255]);
    expect(bytesAt(0, 0)).toEqual([128, 128, 128, 128]);
  });

  test('biases the depth by its slope, and tests it against the earlier depth', () => {
    const mesh = rawMesh([Array(12).fill(0), [-1, -1, 0, 1, 3, -1, -4, 1, -1, 3, 0, 1], Array(12).fill(0.5)]);
    const levels = [new Float32Array(15 * 13 * 4).fill(0.75)];
    const before = { dimension: '2d', width: 15, height: 13, depth: 1, layers: 1, encoding: 'float', levels } as const;
    const columns = (constant: number, slope: number, clamp = 0) =>
      countPixels(
        paint(fragment, onMesh({ mesh, depth: { before, bits: 16, bias: { constant, slope, clamp } } })).picture,
      ).shaded / 13;
    // The depth runs from 0.5 to 1, by a thirtieth for each column.
    expect([columns(0, 0.2), columns(0, 2.2), columns(0, 2.2, 0.04), columns(2 ** 16 / 8, 0)]).toEqual([7, 5, 6, 4]);
  });

  test.each(['quad', 'cube', 'sphere'] as const)('draws the outside of the %s, by the names of the inputs', (mesh) => {
    const { picture, plan } = paint(fragment, onMesh({ mesh, cull: 'back' }));
    expect([...plan.attributes.values()]).toEqual(['NORMAL', 'POSITION', 'TEXCOORD_0']);
    const [u, v, , facing] = pixelAt(picture, 7, 6);
    expect([u, v, facing].map((value) => value.toFixed(2))).toEqual(['0.50', '0.50', '1.00']);
    expect(pixelAt(picture, 9, 6)[0]).toBeGreaterThan(0.54);
    expect(picture.coverage[0]).toBe(mesh === 'sphere' ? Coverage.Empty : Coverage.Shaded);
  });

  test('takes the attributes that the scene chooses', () => {
    const chosen = (attributes: Record<string, string>) => paint(fragment, onMesh({ mesh: 'quad', attributes }));
    expect(pixelAt(chosen({ inNormal: 'TANGENT' }).picture, 7, 6)[3]).toBe(0);
    expect(() => chosen({ inNorm: 'TANGENT' })).toThrow('reads no input inNorm; it reads inNormal, inPos, inUV');
    expect(() => chosen({ 0: 'COLOUR' })).toThrow('the mesh has no COLOUR');
    expect(() => paint(fragment, alone({}, { mesh: 'cube' }))).toThrow('a mesh needs a vertex shader');
  });

  test('gives a part, a coarse picture and the debugger the pixels of the whole', () => {
    const { ir, painter, picture } = paint(fragment, onMesh({ mesh: 'cube' }, { cut: 0.3 }));
    const area = { x: 3, y: 5, width: 9, height: 4 };
    expect(painter.draw(area)).toEqual(pasted(blankTile(area), picture));
    const coarse = painter.draw({ x: 0, y: 0, width: 15, height: 13 }, 4);
    expect(pixelAt(coarse, 11, 7)).toEqual(pixelAt(picture, 8, 4));
    // The back of the cube shows where its front is discarded.
    for (const [x, y] of [
      [7, 6],
      [1, 1],
      [14, 12],
    ])
      expect(outputsOf(ir, painter.invocationAt(x, y)!, 'location 0')).toEqual(pixelAt(picture, x, y));
    expect([pixelAt(picture, 7, 6)[3], pixelAt(picture, 1, 1)[3]]).toEqual([1, -1]);
    const discarded = paint(fragment, alone({ cut: 2 })).painter.invocationAt(3, 1)!;
    expect(discarded.lane).toBe(3);
    expect(paint(fragment, onMesh({ mesh: 'cube', cull: 'both' })).painter.invocationAt(7, 6)).toBeUndefined();
  });

  test('shades a vertex shader alone, interpolates its values, and debugs the nearest vertex', () => {
    const scene: LoadedScene = { size: [8, 8], draw: { mesh: 'quad' } };
    const { ir, painter, picture } = paint(vertex, scene);
    expect(pixelAt(picture, 3, 3)).toEqual([0.75, 0.75, 0.75, 1]);
    expect(outputsOf(ir, painter.invocationAt(7, 0)!, 'location 0')).toEqual([1, 1]);
    expect(pixelAt(paint(vertex, scene, { subject: squareRootIn(ir) }).picture, 2, 5)[0]).toBe(2.5 / 8);
    const withFragment = paint(vertex, { ...scene, fragment: stageOf(fragment), set: SET }).picture;
    expect(pixelAt(withFragment, 2, 5).slice(0, 2)).toEqual([2.5 / 8, 2.5 / 8]);
  });

  test('restarts a strip, and adds the base vertex', () => {
    const corners = [
      [9, 9],
      [-1, -1],
      [0, -1],
      [-1, 1],
      [1, 1],
      [1, -1],
      [0, 1],
    ].flatMap((xy) => [...xy, 0, 1]);
    const indices = Uint16Array.of(0, 1, 2, 0xffff, 3, 4, 5);
    const mesh = rawMesh([corners, corners, corners], {
      topology: 'triangle-strip',
      indices,
      restart: true,
      baseVertex: 1,
    });
    const { coverage } = paint(vertex, {
      size: [8, 4],
      draw: {
        mesh: mesh.map((part) => ({
          ...part,
          attributes: { ...part.attributes, 2: rawMesh([Array(28).fill(1)])[0].attributes[0] },
        })),
      },
    }).picture;
    expect(coverage.join('')).toBe('00001111' + '10000111' + '11000011' + '11100001');
  });

  test('dispatches over the image that is written, and finds who wrote a texel', () => {
    const { painter, picture } = paint(compute, { size: [7, 5] });
    expect(pixelAt(picture, 1, 1)).toEqual([5, 3, 2, 3]);
    const { input, lane } = painter.invocationAt(1, 1)!;
    expect(lane).toBe(5);
    expect(input.values).toContainEqual({ at: 'WorkgroupId[1]', type: 'u32', value: 1 });
    const texture = { dimension: '2d', width: 1, height: 1, depth: 1, layers: 1, encoding: 'unorm8' } as const;
    const bind = { unwritten: { texture: { ...texture, levels: [Uint8Array.of(255, 0, 0, 255)] } } };
    expect(pixelAt(paint(compute, { bind, dispatch: { show: 'unwritten' } }).picture, 0, 0)).toEqual([1, 0, 0, 1]);
    const bound = paint(compute, { bind: { result: { size: [6, 2] } }, dispatch: { groups: [1] } }).picture;
    expect([pixelAt(bound, 5, 1), pixelAt(bound, 1, 1)]).toEqual([
      [0, 0, 1, 1],
      [0, 0, 0, 0],
    ]);
  });
});
