import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { assemble, optimize } from '../../src/core';
import { readRunnable } from '../../src/core/exec';
import { compareBehaviour } from '../../src/core/tools/equivalence';
import { EDIT_KINDS, editOnce, executedIn } from '../core/tools/equivalence/edits';
import { corpusModules, hasCorpus } from '../support/corpus';

/** A sample, lightly tried. bench/verify.js takes all of the corpus with the default effort. */
const [EVERY, MAX_BYTES] = [12, 20_000];
const EFFORT = { inputs: 4, maxSteps: 20_000 };

describe.skipIf(!hasCorpus)('the corpus', () => {
  const sample = corpusModules().filter(({ size }, i) => i % EVERY === 0 && size <= MAX_BYTES);
  const after = (pass: string, { name, path, targetEnv, validatorFlags }: (typeof sample)[number]) => {
    const binary = name.endsWith('.spvasm') ? assemble(readFileSync(path, 'utf8'), { targetEnv }) : readFileSync(path);
    const optimized = optimize(binary, [pass, `--target-env=${targetEnv}`, ...validatorFlags]).binary;
    return [binary, optimized].map((bytes) => readRunnable(bytes).ir);
  };

  it('behaves the same after -O', () => {
    const results = sample.map((module) => {
      const [a, b] = after('-O', module);
      return { name: module.name, ...compareBehaviour(a, b, { ...EFFORT, inputs: 16 }) };
    });
    expect(results.filter(({ verdict }) => verdict === 'differs')).toEqual([]);
    expect(results.filter(({ verdict }) => verdict === 'same').length).toBeGreaterThan(0.8 * sample.length);
  });

  it('behaves differently after most single edits', () => {
    const verdicts = sample.flatMap((module, i) => {
      if (i % 2) return [];
      const [, ir] = after('--eliminate-dead-code-aggressive', module);
      const broken = editOnce(ir, executedIn(ir, EFFORT.maxSteps), EDIT_KINDS[i % EDIT_KINDS.length], i);
      return broken ? [compareBehaviour(ir, broken.ir, EFFORT).verdict] : [];
    });
    expect(verdicts.filter((verdict) => verdict === 'differs').length).toBeGreaterThan(0.7 * verdicts.length);
  });
});
