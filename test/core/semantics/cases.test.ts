import { join } from 'node:path';
import { expect, test } from 'vitest';
import { disassemble } from '../../../src/core/spirv/text/disassembler';
import { casesIn } from '../../support/cases';

const { names, load } = casesIn(join(import.meta.dirname, 'cases'));

test.for(names.flatMap((name) => ['-O', '-Os'].map((flag) => [name, flag])))(
  '%s fits its header after %s',
  ([name, flag]) => {
    const { patterns, run } = load(name);
    const text = disassemble(run(flag).words);
    expect(patterns.map(([pattern]) => [pattern, new RegExp(pattern).test(text)])).toEqual(patterns);
  },
);
