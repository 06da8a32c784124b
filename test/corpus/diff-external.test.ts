import { readFileSync } from 'node:fs';
import { describe, it } from 'vitest';
import { assertFaithful } from '../main/toolchains/spirv-opt/support';
import { corpusModules, hasCorpus } from '../support/corpus';
import { hasTool, toolPath } from '../support/tools';

const MAX_BYTES = 20_000;
const STRIDE = 40;

const modules = corpusModules()
  .filter(({ name, size }) => name.endsWith('.spv') && size < MAX_BYTES)
  .filter((_, index) => index % STRIDE === 0);

describe.runIf(hasCorpus && hasTool('spirv-opt'))("a recording of spirv-opt's -O equals its plain runs", () => {
  it.each(modules)('$name', async ({ path, size, validatorFlags }) => {
    const flags = [...validatorFlags.filter((flag) => flag.endsWith('-layout')), '-O'];
    await assertFaithful(toolPath('spirv-opt'), readFileSync(path), flags, [1 + ((size / 4) % 43)]);
  });
});
