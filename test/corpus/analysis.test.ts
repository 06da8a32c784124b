import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { analyze } from '../../src/core';
import { corpusModules, hasCorpus } from '../support/corpus';

// bench/analysis.js takes all of the corpus.
const sample = corpusModules().filter(({ size }, index) => size < 40_000 && index % 6 === 0);

describe.skipIf(!hasCorpus)('analysis of the corpus', () => {
  it('gives figures that agree with each other', () => {
    for (const { name, path } of sample) {
      for (const { cost, metrics, pressure } of analyze(readFileSync(path)).entryPoints) {
        expect(cost.longest.total, name).toBe(metrics.longestPath);
        expect(metrics.shortestPath, name).toBeLessThanOrEqual(metrics.longestPath);
        expect(
          pressure.live.reduce((sum, { components }) => sum + components, 0),
          name,
        ).toBe(pressure.peak);
      }
    }
  });
});
