import { describe, expect, it } from 'vitest';
import { assemble } from '../../../../src/core';
import { randomProgram } from '../../../support/random-program';
import { SAMPLE } from '../../../main/store/fixtures';
import { walkSteps } from './stepping';

const SEEDS = Number(process.env.SPIRSCOPE_SEEDS ?? 2);

describe('a source that follows the steps of a journal, forward and back', { timeout: 30_000 * SEEDS }, () => {
  it('is the whole decompilation, with debug info', () => {
    expect(walkSteps(SAMPLE, ['-O'], 1, 6).kept).toBeGreaterThan(0);
  });

  it('is so for random programs', () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      expect(walkSteps(assemble(randomProgram(seed)), ['-O'], seed, 10).kept).toBeGreaterThan(0);
    }
  });

  it('keeps most assignments from one step to the next', () => {
    const { kept, written } = walkSteps(assemble(randomProgram(1)), ['--ssa-rewrite'], 1);
    expect(kept).toBeGreaterThan(written);
  });
});
