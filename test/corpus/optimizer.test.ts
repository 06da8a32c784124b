import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { optimize } from '../../src/core';
import { corpusModules, corpusSample, hasCorpus } from '../support/corpus';

/** The few larger ones would take most of the time, and add little. */
const MAX_BYTES = 200_000;

describe.skipIf(!hasCorpus)('the corpus', () => {
  it.each([
    // It holds all of -O.
    '-Os',
    '--merge-return --eliminate-dead-members --simplify-instructions --cfg-cleanup --eliminate-dead-code-aggressive',
  ])('is valid after every pass of %s', (flags) => {
    const modules = flags === '-Os' ? corpusModules().filter(({ size }) => size <= MAX_BYTES) : corpusSample();
    const failures = modules.flatMap(({ name, path, targetEnv, validatorFlags }) => {
      try {
        optimize(readFileSync(path), [
          ...flags.split(' '),
          '--validate-after-all',
          `--target-env=${targetEnv}`,
          ...validatorFlags,
        ]);
        return [];
      } catch (error) {
        return [`${name}: ${String(error)}`];
      }
    });
    expect(failures).toEqual([]);
    expect(modules.length).toBeGreaterThan(0);
  });
});
