import { describe, expect, test } from 'vitest';
import { run, verifyBehaviour } from '../../../../src/core';
import { createEngine, readRunnable, Shader } from '../../../../src/core/exec';
import { formatOf, heldIn } from '../../../../src/core/exec/textures/formats';
import { roundFloat } from '../../../../src/core/semantics/values/floats';
import { compileGlsl, drawOnCpuDriver, type Binding } from '../../../support/draw';
import { hasTool } from '../../../support/tools';
import { hasCpuDriver } from '../../../support/vulkan';
import { kernel } from '../support';
import { noise, resourcesOf } from './support';

/** Vulkan lets a device round to either neighbour. Where lavapipe does not always take the nearer, a step is allowed. */
const FORMATS = {
  rgba8: 0,
  rg8: 0,
  rgba8_snorm: 0,
  rgb10_a2: 1 / 1023,
  rgba16: 0,
  rgba16f: 2 ** -10,
  r11f_g11f_b10f: 2 ** -5,
  r32f: 0,
};

const images: (Binding & { type: string; code: string; step?: number })[] = [
  ...Object.entries(FORMATS).map(([format, step]) => ({
    format,
    step,
    type: 'image2D',
    texture: noise('2d', [4, 3]),
    // The last row lies outside, and the last column stays.
    code: 'if (id.x < 3) imageStore(t, id, value)',
  })),
  {
    format: 'rgba32f',
    type: 'image3D',
    texture: noise('3d', [4, 4, 2]),
    code: 'imageStore(t, ivec3(id, 1), imageLoad(t, ivec3(id.yx, 0)) + imageSize(t).xyzz)',
  },
  {
    format: 'rg32f',
    type: 'imageCube',
    texture: noise('cube', [4, 4, 6]),
    code: 'imageStore(t, ivec3(id, 5), imageLoad(t, ivec3(id, id.x)).gbaa)',
  },
  {
    format: 'rgba8i',
    type: 'iimage1DArray',
    isArrayed: true,
    texture: noise('1d', [4, 1, 4], 'int'),
    code: 'imageStore(t, id, -imageLoad(t, id) + imageSize(t).xyxy)',
  },
  {
    format: 'r32ui',
    type: 'uimage2D',
    texture: noise('2d', [2, 2], 'uint'),
    code: 'imageAtomicAdd(t, id & 1, id.x + 4 * id.y)',
  },
  { format: 'r32i', type: 'iimage2D', texture: noise('2d', [2, 2], 'int'), code: 'imageAtomicMax(t, id >> 1, -id.x)' },
].map((image, binding) => ({ ...image, binding }));

const SOURCE = `#version 450
layout(local_size_x = 4, local_size_y = 4) in;
${images.map(({ format, type }, i) => `layout(binding = ${i}, ${format}) uniform ${type} t${i};`).join('\n')}
void main() {
  ivec2 id = ivec2(gl_LocalInvocationID);
  vec4 value = vec4(0.23, -0.17, 0.41, 0.13) * float(id.x + 3 * id.y) + vec4(-1.1, 1.06, 0.001, 0.02);
${images.map(({ code }, i) => `  ${code.replace(/\bt\b/g, `t${i}`)};`).join('\n')}
}`;

test.skipIf(!hasCpuDriver() || !hasTool('glslangValidator'))(
  'storage images end as on the CPU driver',
  () => {
    const compute = compileGlsl('comp', SOURCE);
    const [{ written }] = drawOnCpuDriver([{ compute, groups: [1, 1, 1], bindings: images }]);
    const shader = new Shader(readRunnable(new Uint8Array(compute.buffer)).ir);
    const before = images.map(({ texture }) => [...texture!.levels[0]]);
    for (const prefers of ['interpreter', 'compiled'] as const) {
      const engine = createEngine(shader, { resources: resourcesOf(images) }, { prefers });
      engine.dispatch([0, 0, 0], [1, 1, 1]);
      expect(engine.kind).toBe(prefers);
      for (const { binding, format, step = 0 } of images) {
        const [ours] = engine.imageAt(`set 0 binding ${binding}`)!.levels;
        const theirs = new (ours.constructor as Float32ArrayConstructor)(written.get(binding)!);
        const excess = [...theirs].map((value, i) => Math.abs(value - ours[i]) - step * Math.max(Math.abs(value), 1));
        expect.soft(Math.max(...excess), `${format} in the ${prefers}`).toBeLessThan(1e-6);
      }
    }
    expect(images.map(({ texture }) => [...texture!.levels[0]])).toEqual(before);
  },
  60_000,
);

test.for([
  ['Rgba8', [NaN, -1, 2, 0.5], [0, 0, 1, Math.fround(128 / 255)]],
  ['Rg16Snorm', [-2, Infinity, 5, 5], [-1, 1, 0, 1]],
  ['Rgba16f', [65520, 2049, NaN, 2 ** -25], [Infinity, 2048, NaN, 0]],
  ['R11fG11fB10f', [-1, 1e9, 1 + 2 ** -6, 7], [0, 65024, 1, 1]],
  ['Rgb10a2ui', [1023, 1024, -1, 4], [1023, 1023, 1023, 3]],
  ['Rg8i', [-129, 128, 9, 9], [-128, 127, 0, 1]],
] as const)('%s holds what is nearest', ([name, values, held]) => {
  expect(values.map((value, i) => heldIn(formatOf(name), i, value))).toEqual(held);
});

test('a half float is rounded as the evaluator rounds it', () => {
  const [round] = formatOf('R16f');
  const values = Array.from({ length: 3000 }, (_, i) => (i % 2 ? -1 : 1) * (4091 + (i % 11)) * 2 ** ((i % 47) - 40));
  expect([-0, Infinity, ...values].map(round)).toEqual([-0, Infinity, ...values].map((value) => roundFloat(value, 16)));
});

describe('a bound storage image', () => {
  const withImage = (main: string) =>
    kernel({
      decorations: 'OpDecorate %image DescriptorSet 0  OpDecorate %image Binding 2',
      globals: `%Image = OpTypeImage %float 2D 0 0 0 2 Rgba8  %p_Image = OpTypePointer UniformConstant %Image
        %image = OpVariable %p_Image UniformConstant  %u2v = OpTypeVector %uint 2
        %inside = OpConstantComposite %u2v %u1 %u0  %outside = OpConstantComposite %u2v %u2 %u0`,
      main: `%t = OpLoad %Image %image  ${main}  OpReturn`,
    });
  const texture = { ...noise('2d', [2], 'unorm8'), levels: [Uint8Array.of(0, 0, 0, 0, 255, 255, 255, 255)] };
  const input = { resources: resourcesOf([{ binding: 2, texture }]) };
  const reads = (where: string) =>
    `%v = OpImageRead %v4 %t ${where}  %r = OpCompositeExtract %float %v 0  OpStore %fout %r`;
  const writes = (where: string, value: string) =>
    `%w = OpCompositeConstruct %v4 ${`${value} `.repeat(4)}  OpImageWrite %t ${where} %w`;

  test('ignores a write outside, and has nothing to read there', () => {
    const { outputs, findings } = run(withImage(`${writes('%outside', '%f0')} ${reads('%outside')}`), input);
    expect([outputs.map(({ value }) => value), findings.map(({ kind }) => kind)]).toEqual([
      [null],
      ['out-of-range-read'],
    ]);
  });

  test('is compared with its content where one module does not write', () => {
    const verdictOn = (value: string) =>
      verifyBehaviour(withImage(writes('%inside', value)), withImage(''), { input, inputs: 1 }).verdict;
    expect([verdictOn('%f2') === 'differs', verdictOn('%f0')]).toEqual([false, 'differs']);
  });
});
