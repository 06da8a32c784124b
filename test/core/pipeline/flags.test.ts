import { describe, expect, it } from 'vitest';
import { optimize, parse, UsageError } from '../../../src/core';
import { parseFlags, splitArguments } from '../../../src/core/pipeline/flags';
import { shader } from '../../support/passes';

describe("spirv-opt's flags", () => {
  it('set options wherever they stand, the last value winning', () => {
    const flags =
      '--target-env spv1.0 --cfg-cleanup --preserve-bindings --preserve-spec-constants --max-id-bound 0x500000 --target-env=vulkan1.2';
    expect(
      parseFlags(
        `${flags} --relax-struct-store --relax-logical-pointer --before-hlsl-legalization --scalar-block-layout`.split(
          ' ',
        ),
      ),
    ).toEqual({
      pipeline: [expect.anything()],
      targetEnv: 'vulkan1.2',
      maxIdBound: 0x500000,
      preserveBindings: true,
      preserveSpecConstants: true,
      relaxStructStore: true,
      scalarBlockLayout: true,
      relaxLogicalPointer: true,
      beforeHlslLegalization: true,
    });
  });

  it('reach the passes', () => {
    const variablesAfter = (...flags: string[]) =>
      parse(
        optimize(shader({ main: 'OpReturn' }), ['--eliminate-dead-code-aggressive', ...flags]).binary,
      ).instructions.filter(({ opcode }) => opcode === 'OpVariable').length;
    expect(variablesAfter('--preserve-interface')).toBe(6);
    expect(variablesAfter()).toBeLessThan(6);
  });

  it('are told from file names', () => {
    expect(splitArguments(['-O', '--target-env', 'spv1.0', '-', 'a', '--', '-b'])).toEqual({
      flags: ['-O', '--target-env=spv1.0'],
      operands: ['-', 'a', '-b'],
    });
  });

  it.each([
    ['--merge-retrun', 'unknown flag --merge-retrun; did you mean --merge-return?'],
    ['-merge-return', 'did you mean --merge-return?'],
    ['--eliminate-dead-code', 'did you mean --eliminate-dead-co'],
    ['--target_env=spv1.0', 'did you mean --target-env?'],
    ['-O2', 'did you mean -O?'],
    ['--zzzzzzzz', /^unknown flag --zzzzzzzz$/],
    ['--loop-fission=2', '--loop-fission is a spirv-opt flag that SpirScope does not have'],
    ['--merge-return=1', 'takes no argument'],
    ['--print-all=1', 'takes no argument'],
    ['--target-env', 'needs an argument'],
    ['--target-env=vulkan9', 'unknown target environment'],
    ['--max-id-bound=100', 'at least 4194303'],
    ['--max-id-bound=5e6', 'at least 4194303'],
    ['merge-return', 'not a flag'],
  ])('refuse %s', (flag, message) => {
    expect(() => parseFlags([flag])).toThrow(UsageError);
    expect(() => parseFlags([flag])).toThrow(message);
  });
});
