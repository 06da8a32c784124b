import { describe, expect, it } from 'vitest';
import { optimized } from '../../../support/passes';
import { aggregateShader, operands } from './support';

const convert = (parts: Parameters<typeof aggregateShader>[0]) =>
  optimized('--convert-local-access-chains', aggregateShader(parts));

const nested = (index: string, memoryOperands = '') => ({
  variables: '%v = OpVariable %local_nest Function',
  main: `
    %vector = OpAccessChain %local_v4float %v %int_2
    %lane = OpInBoundsAccessChain %local_float %vector %uint_3
    OpStore %lane %x
    %p = OpAccessChain %local_float %v %int_1 ${index}
    %r = OpLoad %float %p ${memoryOperands}`,
});

describe('convert-local-access-chains', () => {
  it('extracts and inserts along chains of chains', () => {
    const result = convert(nested('%int_2'));
    expect(result.text).toMatch(
      /(%\d+) = OpLoad %nest %v\n(%\d+) = OpCompositeInsert %nest %x \1 2 3\nOpStore %v \2\n/,
    );
    expect(result.text).toMatch(/(%\d+) = OpLoad %nest %v\n%r = OpCompositeExtract %float \1 1 2\n/);
    expect(result.text).not.toContain('AccessChain');
  });

  it.each([
    ['%i', '', 'index-not-fixed'],
    ['%int_3', '', 'index-not-fixed'],
    ['%int_2', 'Volatile', 'variable-escapes'],
  ])('leaves every access alone if one reads at %s %s', (index, memoryOperands, remark) => {
    const result = convert(nested(index, memoryOperands));
    expect([result.changed, result.remarks]).toEqual([false, [remark]]);
  });

  it.each([
    ['%int_0', true],
    ['%int_1', false],
  ])('in an array of open length, index %s is converted: %s', (index, changed) => {
    const result = convert({
      globals:
        '%length = OpSpecConstant %uint 2\n%open = OpTypeArray %float %length\n%local_open = OpTypePointer Function %open',
      variables: '%v = OpVariable %local_open Function',
      main: `%p = OpAccessChain %local_float %v ${index}\nOpStore %p %x`,
    });
    expect(result.changed).toBe(changed);
  });

  it.each([
    ['%v', true],
    ['%r', false],
  ])('with RelaxedPrecision on %s, relaxes the whole matrix: %s', (target, isRelaxed) => {
    const result = convert({
      decorations: `OpDecorate ${target} RelaxedPrecision`,
      globals: '%matrix = OpTypeMatrix %v4float 2\n%local_matrix = OpTypePointer Function %matrix',
      variables: '%v = OpVariable %local_matrix Function',
      main: '%p = OpAccessChain %local_float %v %int_1 %int_3\n%r = OpLoad %float %p',
    });
    expect(result.text.includes(`OpDecorate ${operands(result.def('%r'))[0]} RelaxedPrecision`)).toBe(isRelaxed);
    expect(result.text).toContain(`OpDecorate ${target} RelaxedPrecision`);
  });
});
