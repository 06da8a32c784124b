import { describe, expect, it } from 'vitest';
import { run } from '../../../../src/core';
import {
  formatValue,
  inputToJson,
  Machine,
  readRunnable,
  runShader,
  Shader,
  type Executed,
} from '../../../../src/core/exec';
import { Op } from '../../../../src/core/spirv/generated/enums';
import { parseScene } from '../../../../src/main/scenes/schema';
import { given, kernel, loop, written } from '../support';

const bytes = (text: string) => new TextEncoder().encode(text);
const GROUPS = ['', 'Arithmetic', 'Ballot', 'Shuffle'].map((name) => `OpCapability GroupNonUniform${name}`).join('\n');

describe('values', () => {
  it('rounds at each operation, in the width of its type', () => {
    const main = `%h = OpFConvert %half %x  %one = OpFConvert %half %f1  %sum = OpFAdd %half %h %one
      %wide = OpFConvert %float %sum  OpStore %fout %wide  OpReturn`;
    const source = kernel({ header: 'OpCapability Float16', globals: '%half = OpTypeFloat 16', main });
    expect([2046, 2048].map((x) => written(source, given(x)))).toEqual([[2047], [2048]]);
  });

  it('keeps an undefined component apart from the others, and tells where it began', () => {
    const main = `%a = OpCompositeConstruct %u2v %m %m  %b = OpCompositeConstruct %u2v %u2 %n  %q = OpUDiv %u2v %a %b
      %first = OpCompositeExtract %uint %q 0  %second = OpCompositeExtract %uint %q 1
      %cast = OpConvertUToF %float %second  OpStore %out %first  OpStore %fout %cast  OpReturn`;
    const { outputs } = run(kernel({ globals: '%u2v = OpTypeVector %uint 2', main }), given(0, 0, 8, 0));
    expect(outputs).toMatchObject([{ value: 4, name: 'ints.at[0]' }, { value: null }]);
    expect(outputs[1].because).toMatch(/not defined for its operands, at %\d+ = OpUDiv/);
  });

  it('stops at a branch on an undefined value', () => {
    expect(run(kernel({ main: loop('OpULessThan %bool %i %any', 'OpIAdd %uint %i %u1') }))).toMatchObject({
      status: 'undefined-behaviour',
      reason: expect.stringContaining('a branch depends on an undefined value') as string,
    });
  });

  it('ends an endless loop', () => {
    const source = kernel({ main: loop('OpULessThan %bool %i %u1', 'OpIMul %uint %i %u1') });
    expect(run(source, {}, { maxSteps: 500 })).toMatchObject({ status: 'out-of-steps', outputs: [] });
  });

  it('applies specialization constants to operations and array lengths', () => {
    const source = kernel({
      decorations: 'OpDecorate %k SpecId 7',
      globals: `%k = OpSpecConstant %uint 1  %twice = OpSpecConstantOp %uint IMul %k %u2  %A = OpTypeArray %uint %twice
        %p_A = OpTypePointer Private %A  %zeros = OpConstantNull %A  %a = OpVariable %p_A Private %zeros
        %p_one = OpTypePointer Private %uint`,
      main: '%at = OpAccessChain %p_one %a %u3  %v = OpLoad %uint %at  %sum = OpIAdd %uint %v %twice  OpStore %out %sum  OpReturn',
    });
    expect(run(source)).toMatchObject({ outputs: [{ value: null }], findings: [{ kind: 'out-of-range-read' }] });
    expect(written(source, { values: [{ at: 'spec id 7', type: 'u32', value: 3 }] })).toEqual([6]);
  });

  it('reports what it does not support rather than guess', () => {
    const header = `OpCapability CooperativeMatrixKHR  OpExtension "SPV_KHR_cooperative_matrix"`;
    const globals = '%M = OpTypeCooperativeMatrixKHR %float %u3 %u4 %u4 %u0';
    const main =
      '%all = OpCompositeConstruct %M %x  %one = OpCompositeExtract %float %all 0  OpStore %fout %one  OpReturn';
    const { outputs, findings } = run(kernel({ header, globals, main }));
    expect(outputs).toMatchObject([{ value: null }]);
    expect(findings[0]).toMatchObject({ kind: 'unsupported' });
  });
});

describe('memory', () => {
  it('follows offsets, strides and row-major matrices', () => {
    const source = kernel({
      decorations: `OpDecorate %U Block  OpMemberDecorate %U 0 Offset 16  OpMemberDecorate %U 0 RowMajor
        OpMemberDecorate %U 0 MatrixStride 16  OpDecorate %u DescriptorSet 1  OpDecorate %u Binding 0`,
      globals: `%mat = OpTypeMatrix %v2 2  %U = OpTypeStruct %mat  %p_U = OpTypePointer Uniform %U
        %u = OpVariable %p_U Uniform  %p_column = OpTypePointer Uniform %v2`,
      main: `%at = OpAccessChain %p_column %u %u0 %u1  %column = OpLoad %v2 %at
        %weights = OpCompositeConstruct %v2 %f1 %f2  %dot = OpDot %float %column %weights  OpStore %fout %dot  OpReturn`,
    });
    const value = Array.from({ length: 12 }, (_, i) => i);
    expect(written(source, { values: [{ at: 'set 1 binding 0', offset: 0, type: 'f32', value }] })).toEqual([
      5 + 2 * 9,
    ]);
  });

  it('shows the bytes of one write through physical pointers of another type', () => {
    const source = kernel({
      header:
        'OpCapability Int8  OpCapability Int64  OpCapability PhysicalStorageBufferAddresses  OpExtension "SPV_KHR_physical_storage_buffer"',
      addressing: 'PhysicalStorageBuffer64',
      globals: `%byte = OpTypeInt 8 0  %long = OpTypeInt 64 0  %base = OpConstant %long 0x500000010
        %after = OpConstant %long 0x500000011  %word = OpConstant %uint 0x04030201  %nine = OpConstant %byte 9
        %to_uint = OpTypePointer PhysicalStorageBuffer %uint  %to_byte = OpTypePointer PhysicalStorageBuffer %byte`,
      main: `%p = OpConvertUToPtr %to_uint %base  %q = OpConvertUToPtr %to_byte %after
        OpStore %p %word Aligned 4  OpStore %q %nine Aligned 1  %v = OpLoad %uint %p Aligned 4  OpStore %out %v  OpReturn`,
    });
    expect(written(source)).toEqual([0x04030901, 1, 9, 3, 4]);
  });

  it('holds only what is touched of a huge array, and runs a part of a huge workgroup', () => {
    const globals = `%big = OpConstant %uint 2000000000  %far = OpConstant %uint 1999999999  %A = OpTypeArray %uint %big
      %p_A = OpTypePointer Private %A  %zeros = OpConstantNull %A  %a = OpVariable %p_A Private %zeros
      %p_one = OpTypePointer Private %uint`;
    const main = `%at = OpAccessChain %p_one %a %far  %old = OpLoad %uint %at  OpStore %at %u3  %new = OpLoad %uint %at
      %sum = OpIAdd %uint %old %new  OpStore %out %sum  OpReturn`;
    expect(written(kernel({ globals, main }))).toEqual([3]);
    expect(written(kernel({ globals, main: '%all = OpLoad %A %a  OpReturn' }))).toMatch(/more than \d+ scalars/);
    expect(run(kernel({ main: 'OpReturn', size: '65535 65535 64' })).invocations).toBe(1024);
  });
});

describe('invocations', () => {
  const rotate = (barrier: string) =>
    kernel({
      size: '4 1 1',
      globals: '%A = OpTypeArray %uint %u4  %p_A = OpTypePointer Workgroup %A  %a = OpVariable %p_A Workgroup',
      main: `%own = OpAccessChain %shared_uint %a %id  OpStore %own %id  ${barrier}
        %after = OpIAdd %uint %id %u1  %other = OpUMod %uint %after %u4  %at = OpAccessChain %shared_uint %a %other
        %v = OpLoad %uint %at  OpStore %out %v  OpReturn`,
    });

  it('meet at a barrier, and race without one', () => {
    expect(run(rotate('OpControlBarrier %u2 %u2 %fence'))).toMatchObject({
      findings: [],
      outputs: [1, 2, 3, 0].map((value) => ({ value })),
    });
    expect(run(rotate('')).findings.map(({ kind }) => kind)).toContain('race');
  });

  it('take turns at an atomic', () => {
    const globals = '%zero = OpConstantNull %uint  %count = OpVariable %shared_uint Workgroup %zero';
    const main = '%old = OpAtomicIAdd %uint %count %u2 %u0 %u2  OpStore %out %old  OpReturn';
    expect(run(kernel({ size: '3 1 1', globals, main }))).toMatchObject({
      findings: [],
      outputs: [0, 2, 4].map((value) => ({ value })),
    });
  });

  it('form a subgroup of those in the same iteration, and reconverge after the loop', () => {
    const body = `%active = OpGroupNonUniformIAdd %uint %u3 Reduce %u1  %slot = OpAccessChain %p_float %floats %u0 %i
      %count = OpConvertUToF %float %active  OpStore %slot %count`;
    const main = loop('OpULessThan %bool %i %id', 'OpIAdd %uint %i %u1', body).replace(
      'OpStore %out %i',
      '%sum = OpGroupNonUniformIAdd %uint %u3 ExclusiveScan %i  OpStore %out %sum',
    );
    expect(written(kernel({ header: GROUPS, size: '4 1 1', main }))).toEqual([0, 0, 1, 3, 3, 2, 1]);
  });

  it('get nothing from a lane that is not there', () => {
    const main = '%v = OpGroupNonUniformShuffleXor %uint %u3 %id %u1  OpStore %out %v  OpReturn';
    expect(written(kernel({ header: GROUPS, size: '3 1 1', main }))).toEqual([1, 0, null]);
  });
});

describe('inputs', () => {
  const source = kernel({ main: '%sum = OpFAdd %float %x %y  OpStore %fout %sum  OpStore %out %n  OpReturn' });

  it('are saved so that a run repeats under any seed', () => {
    for (const seed of [1, 5, 6, 9]) {
      const first = run(source, { seed });
      const saved = parseScene(bytes(inputToJson(first.input)));
      expect(run(source, { ...saved, seed: 77 }).outputs).toEqual(first.outputs);
    }
    expect(written(source, { seed: 1 })).not.toEqual(written(source, { seed: 2 }));
  });

  it('take special floats, and refuse a value that does not fit', () => {
    expect(written(source, given('-0', '-0', 0, 7))).toEqual([7, '-0']);
    expect(written(source, given('Infinity', '0xff800000'))).toEqual([0, 'NaN']);
    expect(() => run(source, given(0, 0, -1))).toThrow('the input for push constants byte 8 is -1, which is no u32');
    expect(() => run(source, { values: [...given(0).values!, ...given(1).values!] })).toThrow('given twice');
  });
});

describe('an observer', () => {
  const source = kernel({
    globals: '%unary = OpTypeFunction %uint %uint',
    main: '%r = OpFunctionCall %uint %double %m  OpStore %out %r  OpReturn',
    functions:
      '%double = OpFunction %uint None %unary  %p = OpFunctionParameter %uint  %body = OpLabel  %d = OpIAdd %uint %p %p  OpReturnValue %d  OpFunctionEnd',
  });
  const { ir, ids } = readRunnable(bytes(source));

  it('sees values, depths and memory', () => {
    const trace: Executed[] = [];
    const { outputs } = runShader(ir, given(0, 0, 21), { observer: (executed) => trace.push(executed) });
    const tail = trace
      .slice(-7)
      .map(({ inst, depth, value, type }) => [ir.op(inst), depth, value && formatValue(value, type)]);
    expect(tail).toEqual([
      [Op.FunctionCall, 0, undefined],
      [Op.Label, 1, undefined],
      [Op.FunctionParameter, 1, '21'],
      [Op.IAdd, 1, '42'],
      [Op.ReturnValue, 1, '42'],
      [Op.Store, 0, undefined],
      [Op.Return, 0, undefined],
    ]);
    expect(trace.at(-3)!.result).toBe(ids!.get('r'));
    expect(trace.at(-2)!.accesses).toMatchObject([{ isWrite: true, value: 42n, ...outputs[0].cell }]);
  });

  it('sees one instruction for each that a machine advances', () => {
    let seen = 0;
    const machine = new Machine(new Shader(ir), given(0, 0, 21), { observer: () => seen++ });
    for (let count = 1; count <= 5; count++) expect([machine.advance(1), seen]).toEqual([true, count]);
    expect(machine.finish().outputs).toMatchObject([{ value: 42n }]);
  });
});
