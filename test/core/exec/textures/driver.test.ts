import { beforeAll, describe, expect, test } from 'vitest';
import { run } from '../../../../src/core';
import { Dice } from '../../../../src/core/exec/resources/generate';
import { compileGlsl, COVERING_VERTEX_SHADER, drawOnCpuDriver, type Binding, type Drawn } from '../../../support/draw';
import { hasTool } from '../../../support/tools';
import { hasCpuDriver } from '../../../support/vulkan';
import { CASES, FREEDOM, type Case } from './cases';
import { resourcesOf } from './support';

/** Each case has two rows of a picture. */
const WIDTH = 32;
/** Lavapipe binds up to 32 samplers. */
const CASES_IN_A_DRAW = 24;

/** `p`, `q` and `near` for each pixel of the two rows. */
function operands() {
  const dice = new Dice(18);
  const four = (low: number, high: number) => Array.from({ length: 4 }, () => low + (high - low) * dice.fraction());
  const quads = Array.from({ length: WIDTH / 2 }, () => [four(-1.5, 2.5), four(-0.2, 0.2), four(-0.2, 0.2)]);
  const pixels = Array.from({ length: 2 * WIDTH }, (_, i) => {
    const [start, right, down] = quads[(i % WIDTH) >> 1];
    const near = start.map((value, axis) => value + (i & 1) * right[axis] + Math.floor(i / WIDTH) * down[axis]);
    return [...four(-1.5, 2.5), ...four(0, 1), ...near];
  });
  return Float32Array.from(pixels.flat());
}

function shaderOf(cases: Case[]) {
  return `#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Operands { vec4 all[${6 * WIDTH}]; };
${cases.map(({ type }, i) => `layout(binding = ${i + 1}) uniform ${type} t${i};`).join('\n')}
void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  int first = 3 * (pixel.x + ${WIDTH} * (pixel.y & 1));
  vec4 p = all[first], q = all[first + 1], near = all[first + 2];
  ivec4 n = ivec4(4 * q.wzyx);
  switch (pixel.y >> 1) {
${cases.map(({ code }, i) => `    case ${i}: colour = ${code.replace(/\bt\b/g, `t${i}`)}; break;`).join('\n')}
  }
}`;
}

describe.skipIf(!hasCpuDriver() || !hasTool('glslangValidator'))(
  'the interpreter samples as the CPU driver does',
  () => {
    let draws: { fragment: Uint32Array; bindings: Binding[]; size: [number, number] }[];
    let drawn: Drawn[];
    beforeAll(() => {
      const vertex = compileGlsl('vert', COVERING_VERTEX_SHADER);
      draws = Array.from({ length: Math.ceil(CASES.length / CASES_IN_A_DRAW) }, (_, i) => {
        const cases = CASES.slice(i * CASES_IN_A_DRAW, (i + 1) * CASES_IN_A_DRAW);
        const bindings = [{ uniforms: operands() }, ...cases].map((bound, binding) => ({ ...bound, binding }));
        return { fragment: compileGlsl('frag', shaderOf(cases)), bindings, size: [WIDTH, 2 * cases.length] };
      });
      drawn = drawOnCpuDriver(draws.map((draw) => ({ ...draw, vertex })));
    }, 60_000);

    test.for(CASES.map((each, index) => ({ ...each, index })))('$name', ({ index, tolerance = FREEDOM.rounding }) => {
      const [draw, top] = [Math.floor(index / CASES_IN_A_DRAW), 2 * (index % CASES_IN_A_DRAW)];
      const { outputs, findings } = run(draws[draw].fragment, {
        resources: resourcesOf(draws[draw].bindings),
        invocations: 2 * WIDTH,
        values: [0, top].map((value, axis) => ({ at: `first pixel[${axis}]`, type: 'u32', value })),
      });
      expect([outputs.length, findings]).toEqual([8 * WIDTH, []]);
      const errors = outputs.map(({ value }, i) => {
        const [x, y] = [2 * (i >> 4) + ((i >> 2) & 1), top + ((i >> 3) & 1)];
        return Math.abs(Number(value ?? NaN) - drawn[draw].colour[4 * (y * WIDTH + x) + (i & 3)]);
      });
      expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
    });
  },
);
