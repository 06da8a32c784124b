import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { areIdentical, diffModules } from '../../src/core/diff/diff';
import { loadWords } from '../../src/core/spirv/loading/load';
import { mutated, MUTATIONS, scrambled, seeded } from '../core/diff/variants';
import { corpusSample, hasCorpus } from '../support/corpus';

describe.runIf(hasCorpus)('a scrambled copy is identical, and different once a word is changed', () => {
  it.each(corpusSample())('$name', ({ path, targetEnv, size }) => {
    const { words } = loadWords(readFileSync(path), { targetEnv });
    const random = seeded(size);
    const copy = scrambled(words, random);
    expect(diffModules(words, copy).identical).toBe(true);
    for (const [kind, mutation] of Object.entries(MUTATIONS)) {
      const changed = mutated(copy, mutation, random);
      if (changed) expect(areIdentical(words, changed), kind).toBe(false);
    }
  });
});
