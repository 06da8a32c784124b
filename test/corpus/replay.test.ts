import { readFileSync } from 'node:fs';
import { describe, it } from 'vitest';
import { loadWords } from '../../src/core/spirv/loading/load';
import { corpusSample, hasCorpus } from '../support/corpus';
import { expectReplayToFollow } from '../core/session/expect-replay';

describe.runIf(hasCorpus)('replay follows -O forward and backward', () => {
  it.each(corpusSample())('$name', ({ path, targetEnv }) => {
    expectReplayToFollow(loadWords(readFileSync(path), { targetEnv }).words, ['-O']);
  });
});
