import { beforeAll, describe, expect, test } from 'vitest';
import { createEngine, readRunnable, Shader, type Engine } from '../../../../src/core/exec';
import { Dice } from '../../../../src/core/exec/resources/generate';
import { compileGlsl, COVERING_VERTEX_SHADER, drawOnCpuDriver, type Drawn } from '../../../support/draw';
import { hasTool } from '../../../support/tools';
import { hasCpuDriver } from '../../../support/vulkan';
import { CASES, FREEDOM, type Case } from './cases';
import { resourcesOf } from './support';

const KINDS = ['interpreter', 'compiled'] as const;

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

/** The RGBA of two rows. */
function shade(engine: Engine, top: number) {
  const [rows, floats] = [new Float32Array(8 * WIDTH), new Float32Array(engine.inputWords.buffer)];
  for (let left = 0; left < WIDTH; left += 2) {
    const pixels = [0, 1, 2, 3].map((lane) => [left + (lane & 1), lane >> 1]);
    floats.set(pixels.flatMap(([x, y]) => [x + 0.5, top + y + 0.5]));
    engine.run(0b1111);
    const colours = new Float32Array(engine.outputWords.slice().buffer);
    pixels.forEach(([x, y], lane) => rows.set(colours.subarray(4 * lane, 4 * lane + 4), 4 * (y * WIDTH + x)));
  }
  return rows;
}

describe.skipIf(!hasCpuDriver() || !hasTool('glslangValidator'))('both engines sample as the CPU driver does', () => {
  let engines: Engine[][];
  let drawn: Drawn[];
  beforeAll(() => {
    const vertex = compileGlsl('vert', COVERING_VERTEX_SHADER);
    const draws = Array.from({ length: Math.ceil(CASES.length / CASES_IN_A_DRAW) }, (_, i) => {
      const cases = CASES.slice(i * CASES_IN_A_DRAW, (i + 1) * CASES_IN_A_DRAW);
      const bindings = [{ uniforms: operands() }, ...cases].map((bound, binding) => ({ ...bound, binding }));
      return {
        vertex,
        fragment: compileGlsl('frag', shaderOf(cases)),
        bindings,
        size: [WIDTH, 2 * cases.length] as const,
      };
    });
    drawn = drawOnCpuDriver(draws);
    engines = draws.map(({ fragment, bindings }) => {
      const shader = new Shader(readRunnable(new Uint8Array(fragment.buffer)).ir);
      return KINDS.map((prefers) =>
        createEngine(
          shader,
          { resources: resourcesOf(bindings) },
          { prefers, isFed: ({ component }) => component < 2 },
        ),
      );
    });
  }, 60_000);

  test.for(CASES.map((each, index) => ({ ...each, index })))('$name', ({ index, tolerance = FREEDOM.rounding }) => {
    const [draw, top] = [Math.floor(index / CASES_IN_A_DRAW), 2 * (index % CASES_IN_A_DRAW)];
    const [interpreted, compiled] = engines[draw].map((engine) => shade(engine, top));
    const errors = interpreted.map((value, i) => Math.abs(value - drawn[draw].colour[4 * top * WIDTH + i]));
    expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
    expect(engines[draw].map(({ kind }) => kind)).toEqual(KINDS);
    expect(compiled).toEqual(interpreted);
  });
});
