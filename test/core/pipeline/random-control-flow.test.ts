import { expect, it } from 'vitest';
import { parseModule } from '../../../src/core/ir/parse';
import { PASSES } from '../../../src/core/pipeline/table';
import { assemble } from '../../../src/core/spirv/text/assembler';
import { optimized } from '../../support/passes';
import { randomProgram, randomSource } from '../../support/random-program';
import { runIntegers } from '../../support/run-integers';

const INPUTS = [0, 1, 2, 3, 7, 13, 22, 41, -5, 1234567];
const FLAGS = PASSES.filter(({ parameter }) => !parameter?.isRequired).map(({ name }) => `--${name}`);

function randomOrder(seed: number) {
  const below = randomSource(seed);
  // Most control-flow rewrites only meet phis once the variables are gone.
  return ['--ssa-rewrite', ...Array.from({ length: 30 }, () => FLAGS[below(FLAGS.length)])];
}

it.each(Array.from({ length: 60 }, (_, seed) => seed))('program %i stays valid and gives the same outputs', (seed) => {
  const source = randomProgram(seed);
  const before = parseModule(assemble(source).words);
  const { ir } = optimized([['-O'], ['-Os']].at(seed % 6) ?? randomOrder(seed), source);
  expect(INPUTS.map((input) => runIntegers(ir, input))).toEqual(INPUTS.map((input) => runIntegers(before, input)));
});
