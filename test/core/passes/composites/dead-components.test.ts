import { describe, expect, it } from 'vitest';
import { optimized } from '../../../support/passes';
import { aggregateShader, operands, SHADER_DEBUG_INFO } from '../aggregates/support';

const run = (flag: string, main: string, parts = {}) =>
  optimized(flag, aggregateShader({ ...parts, main: `%v = OpLoad %v4float %in_v4float\n${main}` }));
const output = (value: string, path: string | number) =>
  `%e = OpCompositeExtract %float ${value} ${path}\nOpStore %out_float %e`;
const INSERT = '%y = OpFMul %float %x %x\n%a = OpCompositeInsert %v4float %y %v 1';

describe.each(['--vector-dce', '--eliminate-dead-inserts'])('%s', (flag) => {
  const survives = (main: string, parts = {}) => run(flag, main, parts).def('%a') !== undefined;

  it('bypasses an overwritten insert, and removes what only it used', () => {
    const result = run(flag, `${INSERT}\n%b = OpCompositeInsert %v4float %x %a 1\nOpStore %out_v4float %b`);
    expect([result.def('%b'), result.def('%y')]).toEqual(['OpCompositeInsert %v4float %x %v 1', undefined]);
    expect(survives(`${INSERT}\n%b = OpCompositeInsert %v4float %x %a 2\nOpStore %out_v4float %b`)).toBe(true);
  });

  it.each([
    ['OpFAdd %v4float %a %v', 0, 1],
    ['OpExtInst %v4float %glsl FMax %v %a', 0, 1],
    ['OpVectorShuffle %v4float %v %a 1 4 0xffffffff 5', 1, 3],
    ['OpVectorShuffle %v4float %v %a 1 4 0xffffffff 5', 2, 3],
    ['OpCompositeConstruct %nest %some_pair %floats %a', '2 0', '2 1'],
  ])('follows components through %s', (operation, other, inserted) => {
    const parts = { globals: '%some_pair = OpConstantNull %pair' };
    const reading = (path: string | number) =>
      run(flag, `${INSERT}\n%b = ${operation}\n${output('%b', path)}`, parts).def('%y') !== undefined;
    expect([reading(other), reading(inserted)]).toEqual([false, true]);
  });

  it('knows that Normalize mixes components', () => {
    expect(survives(`${INSERT}\n%b = OpExtInst %v4float %glsl Normalize %a\n${output('%b', 0)}`)).toBe(true);
  });

  it('keeps every component of a divisor', () => {
    const parts = { globals: '%v2int = OpTypeVector %int 2\n%one_zero = OpConstantComposite %v2int %int_1 %int_0' };
    const through = (op: string) =>
      `%a = OpCompositeInsert %v2int %i %one_zero 1\n%b = ${op} %v2int %one_zero %a\n%e = OpCompositeExtract %int %b 0\nOpStore %out_int %e`;
    expect([survives(through('OpIMul'), parts), survives(through('OpSDiv'), parts)]).toEqual([false, true]);
  });

  it.each([
    ['0 1 2 3', false],
    ['3 2 1 1', true],
  ])('follows a loop that shuffles by %s', (lanes, expected) => {
    const main = `
      OpBranch %header
      %header = OpLabel
      %phi = OpPhi %v4float %v %entry %next %header
      %a = OpCompositeInsert %v4float %x %phi 1
      %next = OpVectorShuffle %v4float %a %a ${lanes}
      OpLoopMerge %merge %header None
      OpBranchConditional %true %header %merge
      %merge = OpLabel
      ${output('%phi', 0)}`;
    expect(survives(main)).toBe(expected);
  });

  describe.each([
    ['a small array', 'OpConstant %uint 5'],
    ['an array with a bit per member', 'OpConstant %uint 20'],
    ['an array whose members share bits', 'OpConstant %uint 100'],
    ['an array of open length', 'OpSpecConstant %uint 5'],
  ])('in %s', (_, length) => {
    const globals = `%length = ${length}\n%array = OpTypeArray %v4float %length\n%zero = OpConstantNull %array`;
    const after = (second: string, path: string) =>
      survives(
        `%a = OpCompositeInsert %array %x %zero 1 2\n%b = OpCompositeInsert %array ${second}\n${output('%b', path)}`,
        { globals },
      );

    it('removes an insert into a member that is not read', () => {
      expect(after('%x %a 3 0', '3 1')).toBe(false);
    });

    it('keeps one that a later insert into the same member does not cover', () => {
      expect(after('%x %a 1 3', '1 2')).toBe(true);
    });
  });

  it('does not take a member for one that shares its bit', () => {
    const globals =
      '%length = OpConstant %uint 100\n%array = OpTypeArray %float %length\n%zero = OpConstantNull %array';
    const main = `%a = OpCompositeInsert %array %x %zero 1\n%b = OpCompositeInsert %array %x %a 31\n${output('%b', 1)}`;
    expect(survives(main, { globals })).toBe(true);
  });

  it('lets debug info keep nothing alive, and does not show a debugger the stand-in', () => {
    const main = `${INSERT}\n%note = OpExtInst %void %dbg DebugValue %local %a %plain\n${output('%a', 0)}`;
    const result = run(flag, main, SHADER_DEBUG_INFO);
    const shown = result.def('%note')!.split(' ')[5];
    expect([result.def('%a'), result.def(shown)]).toEqual([undefined, 'OpUndef %v4float']);
  });
});

describe('vector-dce alone', () => {
  it('leaves an unread constituent undefined', () => {
    const result = run(
      '--vector-dce',
      `%y = OpFMul %float %x %x
      %two = OpVectorShuffle %v2float %v %v 1 0
      %a = OpCompositeConstruct %v4float %two %y %x
      ${output('%a', 3)}`,
    );
    expect(operands(result.def('%a')).map((id) => result.def(id))).toEqual([
      'OpUndef %v2float',
      'OpUndef %float',
      'OpLoad %float %in_float',
    ]);
  });

  it('forgets the base of an insert of which only the new part is read', () => {
    const result = run('--vector-dce', `${INSERT}\n${output('%a', 1)}\nOpStore %out_v4float %v`);
    expect(result.def(operands(result.def('%a'))[1])).toBe('OpUndef %v4float');
  });

  it.each([
    [0, '%v'],
    [3, '%a'],
  ])('reads lane %i of a shuffle from %s', (lane, source) => {
    const result = run('--vector-dce', `%a = OpVectorShuffle %v4float %v %v 4 1 2 0\n${output('%a', lane)}`);
    expect(result.def('%e')).toBe(`OpCompositeExtract %float ${source} ${lane}`);
  });

  it('builds a vector from the inserted scalars if nothing else of it is read', () => {
    const reading = (lanes: string) =>
      run(
        '--vector-dce',
        `${INSERT}
        %b = OpCompositeInsert %v4float %x %a 2
        %read = OpVectorShuffle %v4float %b %b ${lanes}
        OpStore %out_v4float %read`,
      );
    const result = reading('1 2 2 1');
    expect(result.def('%b')).toMatch(/^OpCompositeConstruct %v4float (%\d+) %y %x \1$/);
    expect(result.def('%a')).toBeUndefined();
    expect(reading('1 2 2 0').def('%b')).toBe('OpCompositeInsert %v4float %x %a 2');
  });

  it('keeps an unread volatile load, and makes no undef of a storage-only type', () => {
    const result = run(
      '--vector-dce',
      `%kept = OpLoad %float %in_float Volatile
      %narrow = OpFConvert %half %x
      %wide = OpFConvert %float %narrow
      %a = OpCompositeConstruct %v2float %wide %x
      ${output('%a', 1)}`,
      { header: 'OpCapability StorageBuffer16BitAccess', globals: '%half = OpTypeFloat 16' },
    );
    expect([result.def('%kept') !== undefined, result.def('%wide')]).toEqual([true, undefined]);
    expect(result.text).not.toContain('OpUndef %half');
  });
});
