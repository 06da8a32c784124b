import { beforeAll, describe, expect, test } from 'vitest';
import { readRunnable, reportOf, runShader, Shader } from '../../../../src/core/exec';
import { fixedPartOf } from '../../../../src/core/exec/resources/fixed';
import { bindScene, bindStages, specializationOf, type LoadedScene } from '../../../../src/core/exec/scenes';
import { parseValue } from '../../../../src/core/exec/scenes/value-text';
import type { Texture } from '../../../../src/core/exec/textures/texture';
import type { Module } from '../../../../src/core/ir/module';
import { searchCoverage } from '../../../../src/core/tools/debugger/coverage';
import { compareBehaviour } from '../../../../src/core/tools/equivalence';
import { compiled, floats, litShader } from '../../../support/scenes';
import { hasTool } from '../../../support/tools';

const FRAGMENT = `
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Light { vec3 colour; float power; };
layout(constant_id = 7) const int COUNT = 1;
layout(set = 0, binding = 0) uniform Params {
  layout(row_major) mat2x3 m; Light lights[3]; bool on; float16_t h; uint64_t big; float scale; float sized[COUNT];
} u;
layout(set = 1, binding = 0) uniform Other { float scale; } others[2];
layout(set = 0, binding = 1) buffer Data { uint n; vec2 data[]; };
layout(set = 0, binding = 2) uniform sampler2D maps[2];
layout(set = 0, binding = 3) uniform samplerCube sky;
layout(set = 0, binding = 4) uniform usampler2D ids;
layout(set = 0, binding = 5) uniform Third { float scale; } third;
layout(push_constant) uniform Push { float time; };
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 o;
void main() { o = vec4(data.length(), data[n], uv.y); }`;

const VERTEX = `
layout(constant_id = 7) const float GAIN = 1;
layout(set = 2, binding = 0) uniform Camera { vec4 eye; } u;
void main() { gl_Position = u.eye * GAIN; }`;

const image = (layers: number): Texture => ({
  ...{ dimension: '2d', width: 1, height: 1, depth: 1, layers, encoding: 'unorm8' },
  levels: [new Uint8Array(4 * layers)],
});

describe.skipIf(!hasTool('glslangValidator'))('a scene', () => {
  let ir: Module;
  beforeAll(() => void (ir = readRunnable(compiled('a.frag', FRAGMENT)).ir));
  const placed = (scene: LoadedScene) =>
    bindScene(scene, ir).values!.map(
      ({ at, offset, value }) => `${at}${offset === undefined ? '' : `+${offset}`}=${String(value)}`,
    );
  const U = 'set 0 binding 0';

  test.for([
    ['m=1,2,3,4,5,6', [0, 16, 32, 4, 20, 36].map((offset, i) => `${U}+${offset}=${i + 1}`)],
    ['u.m[1]=4 5 6', [4, 20, 36].map((offset, i) => `${U}+${offset}=${i + 4}`)],
    ['lights[2].colour.g=0.5', [`${U}+84=0.5`]],
    ['Params.lights=[{},{"power":2},{"colour":{"z":3}}]', [`${U}+76=2`, `${U}+88=3`]],
    ['0.0.on=true', [`${U}+96=1`]],
    ['h=0.1', [`${U}+100=0.1`]],
    ['big=18446744073709551615', [`${U}+104=18446744073709551615`]],
    ['others[1].scale=-0', ['set 1 binding 0[1]+0=-0']],
    ['data=1,2', ['set 0 binding 1+8=1', 'set 0 binding 1+12=2', 'set 0 binding 1 length=1']],
    ['time=NaN', ['push constants+0=NaN']],
    ['7=4', ['spec id 7=4']],
    ['uv=0.25,1', ['location 1 component 0=0.25', 'location 1 component 1=1']],
  ] as const)('gives %s its places', ([assignment, wanted]) => {
    const [name, text] = assignment.split('=');
    expect(placed({ set: { [name]: parseValue(name, text) } })).toEqual(wanted);
  });

  test.for([
    ['tiem=1', 'nothing named tiem; did you mean time?'],
    ['lights[1].color=1', 'did you mean u.lights[1].colour?'],
    ['lights[3].power=1', 'u.lights ends at [2]'],
    ['scale=1', 'scale is ambiguous: write u.scale or third.scale'],
    ['m=1,2', 'takes 6 values, or a list of 2 columns, not 2'],
    ['lights[0]={"pwr":1}', 'has no member pwr; did you mean power?'],
    ['n=-1', 'n takes a whole number that fits u32, not -1'],
    ['COUNT=1.5', 'takes a whole number'],
    ['h=70000', 'takes a number that fits f16'],
    ['data=1,2,3', '2 values for each, not 3'],
    ['sky=1', 'sky takes no value: bind a file to it'],
  ])('refuses %s', ([assignment, message]) => {
    const [name, text] = assignment.split('=');
    expect(() => placed({ set: { [name]: parseValue(name, text) } })).toThrow(message);
  });

  test('lets a constant size an array, a later name lie over an earlier, and names over places', () => {
    const values = [
      { at: U, offset: 128, type: 'f32', value: [7, 7] },
      { at: 'spec id 7', type: 'i32', value: 9 },
    ] as const;
    expect(placed({ values, set: { sized: [1, 2], COUNT: 2, 'sized[1]': 3 } })).toEqual([
      `${U}+132=7`,
      `${U}+128=1`,
      'spec id 7=2',
      `${U}+144=3`,
    ]);
    expect(specializationOf(ir, 'COUNT', 5)).toMatchObject({ at: 'spec id 7', type: 'i32', value: 5 });
  });

  test('binds by kind', () => {
    const bind = (name: string, binding: object) =>
      bindScene({ bind: { [name]: { file: 'a', ...binding } } }, ir).resources!;
    expect([...bind('maps[1]', { texture: image(1) }).textures.keys()]).toEqual(['set 0 binding 2[1]']);
    expect(bind('0.3', { texture: image(6) }).textures.get('set 0 binding 3')!.dimension).toBe('cube');
    expect(bind('set 9 binding 9', { bytes: floats(1) }).buffers.size).toBe(1);
    expect(() => bind('9.9', { bytes: floats(1) })).toThrow('nothing named 9.9');
    expect(() => bind('sky', { texture: image(1) })).toThrow('sky is a cube image, but a is a 2D image of 1×1');
    expect(() => bind('maps[0]', { texture: image(6) })).toThrow('but a is a 2D image of 1×1, 6 layers');
    expect(() => bind('maps', { texture: image(1) })).toThrow('name an element, such as maps[0]');
    expect(() => bind('ids', { texture: image(1) })).toThrow('reads unsigned integers, but a holds floats');
    expect(() => bind('Data', { texture: image(1) })).toThrow('takes a file of raw bytes');
    expect(() => bind('data', { bytes: floats(1) })).toThrow('bind a file to Data');
  });

  test('backs a buffer with a file, which decides the length and the end', () => {
    const run = (set: LoadedScene['set'], bytes = floats(0, 0, 1, 2, 3, 4, 5)) => {
      const shader = new Shader(ir);
      const report = reportOf(
        shader,
        runShader(shader, bindScene({ set: { uv: [0, 9], ...set }, bind: { Data: { bytes } } }, ir)),
      );
      return [...report.outputs.map(({ value }) => value), ...report.findings.map(({ kind }) => kind)];
    };
    expect(run({})).toEqual([2, 1, 2, 9]);
    expect(run({ n: 1, 'data[1].y': 8 })).toEqual([2, 3, 8, 9]);
    expect(run({ n: 2 })).toEqual([2, null, null, 9, 'out-of-range-read']);
    expect(() => run({ 'data[3]': [1, 1] })).toThrow('lies past the 28 bytes');
  });

  test('takes the names of either stage of a draw', () => {
    const vertex = { file: 'a.vert.spv', module: compiled('a.vert', VERTEX) };
    const { input, other } = bindStages({ vertex, set: { 'eye.x': 1, GAIN: 0.5, COUNT: 2 } }, ir);
    expect([input, other!.input].map(({ values }) => values!.map(({ at, value }) => `${at}=${String(value)}`))).toEqual(
      [
        ['set 2 binding 0=1', 'spec id 7=2'],
        ['set 2 binding 0=1', 'spec id 7=0.5'],
      ],
    );
    expect(() => bindStages({ vertex, bind: { u: { bytes: floats(1) } } }, ir)).toThrow('write Params or Camera');
  });

  test('holds through a search for inputs, and its dead branches need no evidence', () => {
    const [a, b] = ['0.5', '0.25'].map((value) => readRunnable(litShader(value)).ir);
    const fixed = (mode: number) => {
      const { input, named } = bindStages({ set: { mode }, bind: { Data: { bytes: floats(1, 2) } } }, a);
      return { input, resources: fixedPartOf(input, named) };
    };
    expect([0, 1].map((mode) => compareBehaviour(a, b, fixed(mode)).verdict)).toEqual(['same', 'differs']);
    const { input, resources } = fixed(0);
    const { covered, blocks } = searchCoverage(new Shader(a), { ...input, resources });
    expect([covered, searchCoverage(new Shader(a), input).covered]).toEqual([blocks - 1, blocks]);
  });
});
