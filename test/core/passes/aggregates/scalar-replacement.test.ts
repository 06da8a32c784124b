import { describe, expect, it } from 'vitest';
import { optimized } from '../../../support/passes';
import { aggregateShader, block, OPENCL_DEBUG_INFO, operands, SHADER_DEBUG_INFO } from './support';

const split = (parts: Parameters<typeof aggregateShader>[0], flags = '--scalar-replacement', env?: string) =>
  optimized(flags, aggregateShader(parts), { env });
const locals = (text: string): string[] => text.match(/OpVariable \S+ Function.*/g) ?? [];

const ARRAY = '%v = OpVariable %local_float3 Function';
const element = (index: string, memoryOperands = '') => `
  %p = OpAccessChain %local_float %v ${index}
  %r = OpLoad %float %p ${memoryOperands}
  OpStore %out_float %r`;

describe('scalar-replacement', () => {
  it('splits nested aggregates down to the pieces in use, and leaves vectors whole', () => {
    const result = split({
      variables: '%v = OpVariable %local_nest Function',
      main: `
        %a = OpInBoundsAccessChain %local_float %v %int_1 %uint_2
        OpStore %a %x
        %b = OpAccessChain %local_float %v %int_2 %i
        OpStore %b %x
        ${element('%int_1 %int_2')}`,
    });
    expect(locals(result.text).sort()).toEqual([
      'OpVariable %local_float Function',
      'OpVariable %local_v4float Function',
    ]);
    const [piece] = operands(result.def('%r'));
    expect(result.text).toContain(`OpStore ${piece} %x`);
    expect(operands(result.def('%b')).slice(1)).toEqual(['%i']);
  });

  it.each([
    ['%i', '', 'dynamic-index'],
    ['%spec', '', 'dynamic-index'],
    ['%int_3', '', 'index-out-of-range'],
    ['%largest', '', 'index-out-of-range'],
    ['%int_1', 'Volatile', 'aggregate-escapes'],
  ])('keeps an array that is read at %s %s', (index, memoryOperands, remark) => {
    const globals = '%largest = OpConstant %uint 0xffffffff\n%spec = OpSpecConstant %int 1';
    const result = split({ globals, variables: ARRAY, main: element(index, memoryOperands) });
    expect([result.changed, result.remarks]).toEqual([false, [remark]]);
  });

  it('keeps an array that is passed to a function, or whose length can be specialized', () => {
    const result = split({
      globals: `
        %takes = OpTypeFunction %void %local_float3
        %length = OpSpecConstant %uint 2
        %open = OpTypeArray %float %length
        %local_open = OpTypePointer Function %open`,
      variables: '%passed = OpVariable %local_float3 Function\n%v = OpVariable %local_open Function',
      main: `%call = OpFunctionCall %void %f %passed\n${element('%int_0')}`,
      functions:
        '%f = OpFunction %void None %takes\n%a = OpFunctionParameter %local_float3\n%l = OpLabel\nOpReturn\nOpFunctionEnd',
    });
    expect([result.changed, result.remarks]).toEqual([false, ['aggregate-escapes', 'length-not-fixed']]);
  });

  it('obeys its limit, and rejects one that is no number', () => {
    const parts = { variables: ARRAY, main: element('%int_1') };
    expect(split(parts, '--scalar-replacement=2').remarks).toEqual(['over-size-limit']);
    expect(split(parts, '--scalar-replacement=3').changed).toBe(true);
    expect(split(parts, '--scalar-replacement=0').changed).toBe(true);
    expect(() => split(parts, '--scalar-replacement=-1')).toThrow('needs a whole number');
  });

  it('stores the members of a construct directly, and rebuilds a value that is needed whole', () => {
    const result = split({
      globals: '%private_pair = OpTypePointer Private %pair\n%g = OpVariable %private_pair Private',
      variables: '%v = OpVariable %local_pair Function',
      main: `
        %made = OpCompositeConstruct %pair %x %i
        OpStore %v %made Aligned|Nontemporal 8
        %whole = OpLoad %pair %v
        OpStore %g %whole`,
    });
    expect(result.def('%made')).toBeUndefined();
    const [first, second] = operands(result.def('%whole')).map((part) => operands(result.def(part))[0]);
    expect(result.text).toContain(`OpStore ${first} %x Nontemporal\nOpStore ${second} %i Nontemporal`);
  });

  it('reads a member where the whole was loaded, not where it is extracted', () => {
    const result = split(
      {
        variables: `${ARRAY} %floats`,
        main: `
          %whole = OpLoad %float3 %v
          %p = OpAccessChain %local_float %v %int_1
          OpStore %p %x
          %old = OpCompositeExtract %float %whole 1
          OpStore %out_float %old`,
      },
      '--scalar-replacement --ssa-rewrite',
    );
    expect(result.text).toContain('OpStore %out_float %float_2');
  });

  it('hands out a null initializer', () => {
    const result = split({
      globals: '%zero = OpConstantNull %float3',
      variables: `${ARRAY} %zero`,
      main: element('%int_1'),
    });
    expect(result.def(locals(result.text)[0].split(' ')[3])).toBe('OpConstantNull %float');
  });

  it('follows OpCopyMemory and copies of the pointer', () => {
    const result = split(
      {
        variables: `${ARRAY}\n%from = OpVariable %local_float3 Function %floats`,
        main: `
          %alias = OpCopyObject %local_float3 %v
          %same = OpAccessChain %local_float3 %alias
          OpCopyMemory %same %from
          ${element('%int_2')}`,
      },
      '--scalar-replacement --ssa-rewrite',
    );
    expect(result.text).toContain('OpStore %out_float %float_3');
  });

  describe('with a huge array', () => {
    const globals = `
      %many = OpConstant %uint 100000
      %huge = OpTypeArray %float %many
      %local_huge = OpTypePointer Function %huge
      %none = OpConstantNull %huge`;
    const variables = '%from = OpVariable %local_huge Function\n%v = OpVariable %local_huge Function';
    const copy = 'OpStore %from %none\n%whole = OpLoad %huge %from\nOpStore %v %whole';

    it('makes only the piece that is read, also through a copy', () => {
      const result = split({ globals, variables, main: `${copy}\n${element('%int_2')}` });
      expect(locals(result.text)).toEqual(['OpVariable %local_float Function', 'OpVariable %local_float Function']);
    });

    it('does not take it apart just to rebuild it', () => {
      const result = split({ globals, variables, main: `${copy}\n${element('%i')}` });
      expect([result.changed, result.remarks]).toEqual([false, ['needed-whole', 'dynamic-index']]);
    });
  });

  it.each([
    ['OpDecorate %v RelaxedPrecision', [true, true]],
    ['OpMemberDecorate %pair 1 RelaxedPrecision', [false, true]],
    [
      'OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup\nOpGroupMemberDecorate %group %pair 0',
      [true, false],
    ],
  ])('relaxes the right pieces for %s', (decorations, expected) => {
    const result = split({
      decorations,
      variables: '%v = OpVariable %local_pair Function',
      main: `${element('%int_0')}\n%q = OpAccessChain %local_int %v %int_1\n%s = OpLoad %int %q`,
    });
    const isRelaxed = (load: string) =>
      result.text.includes(`OpDecorate ${operands(result.def(load))[0]} RelaxedPrecision`);
    expect(['%r', '%s'].map(isRelaxed)).toEqual(expected);
  });

  it('rebuilds a struct without members', () => {
    const result = split({
      globals: '%empty = OpTypeStruct\n%local_empty = OpTypePointer Function %empty',
      variables: '%v = OpVariable %local_empty Function',
      main: '%r = OpLoad %empty %v\n%copy = OpCopyObject %empty %r',
    });
    expect(result.def('%r')).toBe('OpCompositeConstruct %empty');
  });

  it('never extracts a variable pointer', () => {
    const { decorations, globals } = block('StorageBuffer');
    const holder = (main: string) => ({
      header: 'OpCapability VariablePointers',
      decorations,
      globals: `${globals}
        %holder = OpTypeStruct %to_float
        %local_holder = OpTypePointer Function %holder
        %local_pointer = OpTypePointer Function %to_float`,
      variables: '%v = OpVariable %local_holder Function\n%w = OpVariable %local_holder Function',
      main: `${main}\n%p = OpAccessChain %local_pointer %v %int_0\n%r = OpLoad %to_float %p`,
    });
    expect(split(holder('')).def('%v')).toBeUndefined();
    expect(split(holder('%all = OpLoad %holder %w\nOpStore %v %all')).changed).toBe(false);
    expect(split(holder(''), '--convert-local-access-chains').changed).toBe(false);
  });

  it('states the aliasing of a piece that holds a buffer pointer', () => {
    const result = split(
      {
        header: 'OpCapability PhysicalStorageBufferAddresses',
        addressing: 'PhysicalStorageBuffer64',
        globals: `
          %address = OpTypePointer PhysicalStorageBuffer %float
          %holder = OpTypeStruct %address
          %local_holder = OpTypePointer Function %holder
          %local_address = OpTypePointer Function %address`,
        variables: '%v = OpVariable %local_holder Function',
        main: '%p = OpAccessChain %local_address %v %int_0\n%r = OpLoad %address %p',
      },
      '--scalar-replacement',
      'spv1.5',
    );
    expect(result.text).toContain(`OpDecorate ${operands(result.def('%r'))[0]} AliasedPointer`);
  });

  it.each([
    ['DebugDeclare', SHADER_DEBUG_INFO],
    ['DebugValue', OPENCL_DEBUG_INFO],
  ])('describes each piece by %s with its indexes', (instruction, debugInfo) => {
    const result = split({
      ...debugInfo,
      variables: '%v = OpVariable %local_nest Function',
      main: `%declare = OpExtInst %void %dbg DebugDeclare %local %v %plain\n${element('%int_1 %int_2')}`,
    });
    const [piece] = operands(result.def('%r'));
    expect(result.text).toMatch(new RegExp(`${instruction} %local ${piece} %\\w+ %uint_1 %uint_2\\n`));
    expect(result.text.includes('DebugOperation Deref')).toBe(instruction === 'DebugValue');
  });

  it('in a kernel, drops alignments that held for the whole, and keeps a variable that is walked by address', () => {
    const kernel = (access: string) => `
      OpCapability Addresses
      OpCapability Kernel
      OpCapability Linkage
      OpMemoryModel Physical32 OpenCL
      %uint = OpTypeInt 32 0
      %zero = OpConstant %uint 0
      %one = OpConstant %uint 1
      %two = OpTypeStruct %uint %uint
      %local_two = OpTypePointer Function %two
      %local_uint = OpTypePointer Function %uint
      %type = OpTypeFunction %uint
      %f = OpFunction %uint None %type
      %entry = OpLabel
      %v = OpVariable %local_two Function
      %p = OpInBoundsAccessChain %local_uint %v %zero
      %q = ${access}
      %r = OpLoad %uint %q Aligned 8
      OpReturnValue %r
      OpFunctionEnd`;
    expect(optimized('--scalar-replacement', kernel('OpCopyObject %local_uint %p')).def('%r')).toMatch(
      /^OpLoad %uint %\d+$/,
    );
    expect(optimized('--scalar-replacement', kernel('OpPtrAccessChain %local_uint %p %one')).changed).toBe(false);
  });
});
