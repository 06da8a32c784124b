import { describe, expect, it } from 'vitest';
import { analyze } from '../../../../src/core';
import { measureModule } from '../../../../src/core/tools/report/analyze';
import { COST_CLASSES } from '../../../../src/core/tools/report/model/types';
import { readModule } from '../../../../src/core/verifier/read-module';
import { SAMPLE } from '../../../main/store/fixtures';
import { shader } from '../../../support/passes';
import { compile, entryOf, hasGlslang, marksOf, optimized } from './shaders';

const HEAD = `#version 450
  layout(local_size_x = 8) in;
  layout(binding = 0) uniform sampler2D tex;
  layout(binding = 1) buffer B { int n; uint count; vec4 v; mat4 m; } b;`;

describe.skipIf(!hasGlslang)('cost', () => {
  it('counts each class on the shortest and the longest path, and by function, loop and line', () => {
    const { cost, metrics } = entryOf(
      compile(
        'comp',
        `${HEAD}
      vec4 fetch(vec2 at) { return textureLod(tex, at, 0); }
      void main() {
        vec4 x = b.m * b.v;
        if (x.w > 0) {
          for (int i = 0; i < 4; i++)
            for (int j = 0; j < 3; j++)
              x = sin(fetch(x.xy));
          atomicAdd(b.count, 1);
        }
        barrier();
        b.v = x;
      }`,
      ),
    );
    // The matrix product is 16, the comparison 1, and each loop has a test more than it has increments.
    expect(cost.shortest).toEqual({
      arithmetic: 17,
      transcendental: 0,
      texture: 0,
      memory: 6,
      atomic: 0,
      barrier: 1,
      branch: 1,
      total: 25,
    });
    const longest = {
      arithmetic: 17 + 9 + 4 * 7,
      transcendental: 48,
      texture: 12,
      memory: 6,
      atomic: 1,
      barrier: 1,
      branch: 1 + 5 + 4 * 4,
    };
    expect(cost.longest).toMatchObject(longest);
    expect(metrics).toMatchObject({ ...longest, longestPath: 144, shortestPath: 25, loops: 2, descriptors: 2 });
    expect(cost.functions.map(({ name, calls, longest }) => [name, calls, longest.texture])).toEqual([
      ['main', 1, 0],
      ['fetch', 12, 12],
    ]);
    expect(cost.loops.map(({ depth, trips, longest }) => [depth, trips, longest.transcendental])).toEqual([
      [1, 4, 48],
      [2, 3, 48],
    ]);
    expect(cost.lines[0]).toMatchObject({
      line: 11,
      longest: { total: 48 },
      once: { total: 4 },
      shortest: { total: 0 },
    });
  });

  it('knows trip counts, in variables and in phis', () => {
    const source = `${HEAD}
      void main() {
        int limit = 5, k = 0;
        for (int i = 0; i <= limit; i++) b.count++; //! 6
        for (uint i = 64; i > 0; i >>= 1) b.count++; //! 7
        for (float x = 0; x < 1; x += 0.25) b.count++; //! 4
        for (int i = 1; i < 3000000; i += 3) b.count++; //! 1000000
        do { b.count++; } while (++k < 3); //! 3
        for (int i = 0; i < 9; i++) { if (b.n == i) break; b.count++; } //! <=9
        for (int i = 0; i < b.n; i++) b.count++; //! unknown
        for (int i = 0; i < 9; i++) { if (b.n == i) i++; b.count++; } //! unknown
        for (int i = 0; i != 9; i += 2) b.count++; //! unknown
        for (int i = 0; i < 90; i = b.n + 1) b.count++; //! unknown
        for (int i = 0; i < 90; i += b.n) b.count++; //! unknown
      }`;
    const binary = compile('comp', source);
    for (const module of [binary, optimized(binary)]) {
      const { loops, unknownLoops } = entryOf(module).cost;
      const counts = loops.map(({ trips, canLeaveEarly }) => `${canLeaveEarly ? '<=' : ''}${trips ?? 'unknown'}`);
      expect(counts).toEqual(marksOf(source).map((mark) => mark.split(' ')[1]));
      expect([unknownLoops, entryOf(module).metrics.unknownLoops]).toEqual([5, 5]);
    }
  });

  it('needs no step for a loop that is never entered', () => {
    const source = `${HEAD} void main() { for (int i = 90; i < 90; i += b.n) b.count++; }`;
    expect(entryOf(compile('comp', source)).cost.loops).toMatchObject([{ trips: 0 }]);
  });

  it('counts one trip of an unknown loop, and lets the shortest path break out', () => {
    const { cost } = entryOf(
      compile(
        'comp',
        `${HEAD}
      void main() {
        while (b.n > 0) barrier();
        do { b.v = textureLod(tex, b.v.xy, 0); } while (b.n > 1);
        for (int i = 0; i < 10; i++) { atomicAdd(b.count, 1); if (b.n > 2) break; }
      }`,
      ),
    );
    expect(cost.longest).toMatchObject({ barrier: 1, texture: 1, atomic: 10 });
    expect(cost.shortest).toMatchObject({ barrier: 0, texture: 1, atomic: 1 });
  });
});

describe('the report', () => {
  it('has blocks and functions that add up to the whole, and the metrics of measureModule', () => {
    const { cost, detail, metrics, pressure } = entryOf(SAMPLE);
    for (const name of COST_CLASSES) {
      for (const parts of [detail!.blocks, cost.functions]) {
        expect(parts.reduce((sum, { longest }) => sum + longest[name], 0)).toBe(metrics[name]);
      }
    }
    expect(Math.max(...detail!.instructions.map((row) => row.pressure))).toBe(pressure.peak);
    expect(pressure.live.reduce((sum, { components }) => sum + components, 0)).toBe(pressure.peak);
    expect(measureModule(readModule(SAMPLE, {}).ir)).toEqual(metrics);
  });

  const chain = (count: number, body: (callee: string) => string) =>
    Array.from(
      { length: count },
      (_, i) =>
        `%f${i} = OpFunction %void None %fn_void\n%l${i} = OpLabel\n${i + 1 < count ? body(`%f${i + 1}`).replaceAll('%r', `%r${i}`) : ''}\nOpReturn\nOpFunctionEnd`,
    ).join('\n');
  const calling = (functions: string) => shader({ main: '%call = OpFunctionCall %void %f0\nOpReturn', functions });

  it('copes with calls that multiply exponentially, and says what it gave up', () => {
    const twice = (callee: string) =>
      `%ra = OpFunctionCall %void ${callee}\n%rb = OpFunctionCall %void ${callee}\n${Array.from({ length: 200 }, (_, i) => `%rc_${i} = OpIAdd %int %int_1 %int_1`).join('\n')}`;
    const { notes, metrics } = analyze(calling(chain(41, twice))).entryPoints[0];
    expect(metrics.arithmetic).toBe(200 * (2 ** 40 - 1));
    expect(notes).toEqual([expect.stringContaining('too many chains of calls')]);
  });

  it('does not recurse along calls', () => {
    expect(
      analyze(calling(chain(3000, (callee) => `%r = OpFunctionCall %void ${callee}`))).entryPoints[0].cost.functions,
    ).toHaveLength(3001);
  });
});
