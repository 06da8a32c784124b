import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseFlags } from '../../src/core/pipeline/flags';
import { parseModule } from '../../src/core/ir/parse';
import { verify } from '../../src/core/verifier';
import { loadWords } from '../../src/core/spirv/loading/load';
import { corpusModules, hasCorpus } from '../support/corpus';

describe.skipIf(!hasCorpus)('the verifier on the corpus', () => {
  it('accepts every module, and needs the switches that spirv-val needs', () => {
    const disagreements = corpusModules().flatMap(({ name, path, targetEnv, validatorFlags }) => {
      const ir = parseModule(loadWords(readFileSync(path), { targetEnv }).words);
      const beforeHlslLegalization = validatorFlags.includes('--before-hlsl-legalization');
      if (beforeHlslLegalization && verify(ir).length === 0) return [`${name}: accepted without its switch`];
      const options = { ...parseFlags(validatorFlags), targetEnv };
      if (options.scalarBlockLayout && verify(ir, { targetEnv }).length === 0) return [`${name}: accepted as std430`];
      return [...verify(ir, { beforeHlslLegalization }), ...verify(ir, options)].map(
        ({ message }) => `${name}: ${message}`,
      );
    });
    expect(disagreements).toEqual([]);
  }, 120_000);
});
