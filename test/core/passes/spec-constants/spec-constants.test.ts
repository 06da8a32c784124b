import { describe, expect, it } from 'vitest';
import { InputError, UsageError } from '../../../../src/core/base/errors';
import { optimized, shader } from '../../../support/passes';

const SOURCE = {
  header: 'OpCapability Int16\nOpCapability Int64\nOpCapability Float16',
  decorations: `
    OpDecorate %count SpecId 0
    OpDecorate %flag SpecId 1
    OpDecorate %gain SpecId 2
    OpDecorate %wide SpecId 3
    OpDecorate %short SpecId 4
    OpDecorate %group SpecId 5
    %group = OpDecorationGroup
    OpGroupDecorate %group %half`,
  globals: `
    %i16 = OpTypeInt 16 1
    %u64 = OpTypeInt 64 0
    %f16 = OpTypeFloat 16
    %count = OpSpecConstant %int 3
    %flag = OpSpecConstantTrue %bool
    %gain = OpSpecConstant %float 1.5
    %wide = OpSpecConstant %u64 1
    %short = OpSpecConstant %i16 1
    %half = OpSpecConstant %f16 1
    %list = OpTypeArray %float %count`,
  main: 'OpReturn',
};

const withGlobals = (globals: string, decorations = '') =>
  shader({ ...SOURCE, globals: `${SOURCE.globals}\n${globals}`, decorations: `${SOURCE.decorations}\n${decorations}` });

describe('--set-spec-const-default-value', () => {
  const set = (argument: string, changes?: string) =>
    optimized([`--set-spec-const-default-value=${argument}`], shader(SOURCE), { changes });

  it('reads each value by the type of its constant', () => {
    const { def } = set(
      ' 0:0x10  1:false\t2:-0.25 3:18446744073709551615 4:-2 5:0x1p+1 99:7',
      'the default of spec id 0',
    );
    expect(['%count', '%flag', '%gain', '%wide', '%short', '%half'].map(def)).toEqual([
      'OpSpecConstant %int 16',
      'OpSpecConstantFalse %bool',
      'OpSpecConstant %float -0.25',
      'OpSpecConstant %u64 18446744073709551615',
      'OpSpecConstant %i16 -2',
      'OpSpecConstant %f16 0x1p+1',
    ]);
  });

  it('makes no step for a value that is already the default', () => {
    expect(set('0:3 1:true').steps).toBe(0);
  });

  it.each([
    ['', /at least one pair/],
    ['0', /pairs such as .* not "0"/],
    ['0 : 1', /no space around the colon/],
    ['0:1:2', /not "0:1:2"/],
    ['x:1', /SpecId before the colon of "x:1"/],
    ['0:1 0x0:2', /two values for SpecId 0/],
  ])('refuses the argument "%s"', (argument, message) => {
    expect(() => set(argument)).toThrow(UsageError);
    expect(() => set(argument)).toThrow(message);
  });

  it.each([
    ['1:1', 'SpecId 1 takes true or false, not "1"'],
    ['0:1.5', 'SpecId 0 takes a signed integer of 32 bits, not "1.5"'],
    ['4:32768', 'SpecId 4 takes a signed integer of 16 bits, not "32768"'],
    ['0:-1', 'SpecId 0 is the length of an array'],
  ])('refuses the value in %s', (argument, message) => {
    expect(() => set(argument)).toThrow(InputError);
    expect(() => set(argument)).toThrow(message);
  });
});

describe('--freeze-spec-const', () => {
  it('fixes every scalar at its default and drops its SpecId', () => {
    const { def, count } = optimized(
      '--freeze-spec-const',
      withGlobals('%sum = OpSpecConstantOp %int IAdd %count %int_1'),
    );
    expect(['%count', '%flag', '%half'].map(def)).toEqual([
      'OpConstant %int 3',
      'OpConstantTrue %bool',
      'OpConstant %f16 0x1p+0',
    ]);
    expect([count('SpecId'), count('OpSpecConstantOp')]).toEqual([0, 1]);
  });
});

describe('--fold-spec-const-op-composite', () => {
  const FLAGS = '--freeze-spec-const --fold-spec-const-op-composite';
  const OPERATIONS = `
    %v2int = OpTypeVector %int 2
    %both = OpSpecConstantComposite %v2int %count %int_4
    %squares = OpSpecConstantOp %v2int IMul %both %both
    %swapped = OpSpecConstantOp %v2int VectorShuffle %squares %both 1 2
    %first = OpSpecConstantOp %int CompositeExtract %swapped 0
    %length = OpSpecConstantOp %int Select %flag %first %int_1
    %table = OpTypeArray %int %length
    %sixteen = OpConstant %int 16`;

  it('folds a chain of operations, and puts each result before its users', () => {
    const { def, text } = optimized(FLAGS, withGlobals(OPERATIONS));
    expect(def('%table')).toBe('OpTypeArray %int %sixteen');
    expect(def('%both')).toBe('OpConstantComposite %v2int %count %int_4');
    expect(text).not.toContain('OpSpecConstant');
  });

  it('leaves what can still be specialized', () => {
    expect(optimized('--fold-spec-const-op-composite', withGlobals(OPERATIONS)).changed).toBe(false);
  });

  it('keeps a decorated result apart from equal constants', () => {
    const source = withGlobals('%sum = OpSpecConstantOp %int IAdd %count %int_1', 'OpDecorate %sum RelaxedPrecision');
    const { def, text } = optimized(FLAGS, source);
    expect(def('%sum')).toBe('OpConstant %int 4');
    expect(text).toContain('OpDecorate %sum RelaxedPrecision');
  });

  it.each([
    '%r = OpSpecConstantOp %int SDiv %count %int_0',
    '%r = OpSpecConstantOp %int ISub %count %int_3\n%empty = OpTypeArray %int %r',
  ])('declines %s', (globals) => {
    const { def, remarks } = optimized(FLAGS, withGlobals(globals));
    expect(def('%r')).toMatch(/^OpSpecConstantOp/);
    expect(remarks).toEqual(['no-constant-result']);
  });
});
