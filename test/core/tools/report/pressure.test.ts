import { describe, expect, it } from 'vitest';
import { optimize } from '../../../../src/core';
import { ModuleFlow } from '../../../../src/core/analysis/flow/module-flow';
import { Role, type Value } from '../../../../src/core/analysis/flow/values';
import { pressureOf } from '../../../../src/core/tools/report/measures/function-pressure';
import { readModule } from '../../../../src/core/verifier/read-module';
import { randomProgram } from '../../../support/random-program';
import { compile, entryOf, hasGlslang, optimized } from './shaders';

describe('register pressure', () => {
  it.skipIf(!hasGlslang)('counts components, with those that a caller holds, and names what is live', () => {
    const binary = compile(
      'comp',
      `#version 450
      layout(binding = 0) buffer B { vec4 a; dvec2 d; mat3 m; float f; vec3 v; } b;
      void inner() { mat3 matrix = b.m; barrier(); b.m = matrix; }
      void main() {
        vec3 dead = b.v; b.v = dead * 2;
        vec4 kept = b.a; dvec2 wide = b.d; vec4 copy = kept;
        inner();
        b.a = kept + copy; b.d = wide;
      }`,
    );
    const { peak, place, live } = entryOf(binary).pressure;
    expect({ peak, function: place.function }).toEqual({ peak: 9 + 4 + 4, function: 'inner' });
    expect(live.map(({ components }) => components)).toEqual([9, 4, 4]);
    expect(entryOf(optimized(binary)).pressure.peak).toBe(peak);
  });

  it('agrees with a search for a later use, on random control flow', () => {
    let points = 0;
    for (let seed = 1; seed <= 6; seed++) {
      const text = randomProgram(seed);
      const module = new ModuleFlow(
        readModule(seed % 2 ? Buffer.from(text) : optimize(text, ['--ssa-rewrite']).binary, {}).ir,
      );
      for (const flow of module.entries[0].functions) {
        const { code, graph, values } = flow;
        const pressure = pressureOf(flow);
        const expected = new Map<Value, number>();
        for (const value of values.filter(
          (candidate) => candidate.origin === candidate && pressure.weightOf(candidate) > 0,
        )) {
          const liveAfter = new Set<Value>();
          const pending: [block: number, end: number][] = [];
          for (const user of values) {
            const isCopy = user.origin !== user && user.role !== Role.Argument && user.role !== Role.Outgoing;
            const isOutput =
              (user.role === Role.Phi || user.role === Role.Outgoing) && user.cell && pressure.weightOf(user) === 0;
            for (const { from, via } of isCopy || isOutput ? [] : user.inputs()) {
              if (from.origin === value)
                pending.push(via >= 0 ? [via, code[via].length] : [user.block, code[user.block].indexOf(user)]);
            }
          }
          const entered = new Set<number>();
          for (const [block, end] of pending) {
            const start = code[block].indexOf(value);
            for (const point of code[block].slice(start < end ? Math.max(start, 0) : 0, end)) liveAfter.add(point);
            if ((start >= 0 && start < end) || entered.has(block)) continue;
            entered.add(block);
            for (const from of graph.predecessors[block]) pending.push([from, code[from].length]);
          }
          for (const point of liveAfter) expected.set(point, (expected.get(point) ?? 0) + pressure.weightOf(value));
        }
        const all = code.flat();
        expect(
          all.map(({ index }) => pressure.after[index]),
          `seed ${seed}`,
        ).toEqual(all.map((point) => expected.get(point) ?? 0));
        points += expected.size;
      }
    }
    expect(points).toBeGreaterThan(300);
  });
});
