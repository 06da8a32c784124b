import { describe, expect, it } from 'vitest';
import { BLOCK, offsets, READ_LAST, run, TRIMMED, WHOLE, withStruct } from './fixtures';

describe('eliminate-dead-members renumbers', () => {
  it.each(['Uniform', 'PushConstant'])('names and decorations of a %s block, and keeps the offset', (storage) => {
    const debug = 'OpMemberName %S 0 "x"\nOpMemberName %S 1 "y"\nOpMemberName %S 2 "z"';
    const result = run(withStruct(storage, { debug, decorations: BLOCK }));
    expect(result.def('%S')).toBe(TRIMMED);
    expect(result.def('%last')).toBe('OpAccessChain %ptr_float %var %int_0');
    expect(result.text.match(/OpMember.*/g)).toEqual(['OpMemberName %S 0 "z"', 'OpMemberDecorate %S 0 Offset 8']);
  });

  it.each(['Private', 'Workgroup'])('a plain struct in %s memory', (storage) => {
    expect(run(withStruct(storage)).def('%S')).toBe(TRIMMED);
  });

  it('nothing when every member is read', () => {
    const reads = [0, 1, 2].map((i) => `%x${i} = OpCompositeExtract %float %s ${i}`).join('\n');
    const result = run(withStruct('Private', { main: `%s = OpLoad %S %var\n${reads}` }));
    expect([result.changed, result.remarks]).toEqual([false, []]);
  });

  it.each(['OpAccessChain', 'OpInBoundsAccessChain'])('%s through structs, but not array indices', (op) => {
    const result = run(
      withStruct('Private', {
        globals: `
          %array = OpTypeArray %S %uint_4
          %Outer = OpTypeStruct %int %array
          %ptr_Outer = OpTypePointer Private %Outer
          %outer = OpVariable %ptr_Outer Private`,
        main: `%p = ${op} %ptr_float %outer %uint_1 %int_2 %int_2\n%x = OpLoad %float %p`,
      }),
    );
    expect(result.def('%Outer')).toBe('OpTypeStruct %array');
    expect(result.def('%p')).toBe(`${op} %ptr_float %outer %uint_0 %int_2 %int_0`);
  });

  it('OpPtrAccessChain, but not its element', () => {
    const result = run(
      withStruct('Workgroup', {
        header: 'OpCapability VariablePointers',
        main: '%p = OpPtrAccessChain %ptr_float %var %int_1 %int_2',
      }),
    );
    expect(result.def('%S')).toBe(TRIMMED);
    expect(result.def('%p')).toBe('OpPtrAccessChain %ptr_float %var %int_1 %int_0');
  });

  it('a 64-bit index', () => {
    const result = run(
      withStruct('Private', {
        header: 'OpCapability Int64',
        globals: '%long = OpTypeInt 64 1\n%long_2 = OpConstant %long 2',
        main: '%p = OpAccessChain %ptr_float %var %long_2',
      }),
    );
    expect(result.def(result.def('%p')!.split(' ')[3])).toBe('OpConstant %long 0');
  });

  it('a runtime array whose length is asked', () => {
    const result = run(
      withStruct('Private', {
        decorations: `OpDecorate %B Block\nOpDecorate %floats ArrayStride 16\n${offsets('%B', 0, 4, 16)}`,
        globals: `
          %floats = OpTypeRuntimeArray %float
          %B = OpTypeStruct %float %float %floats
          %ptr_B = OpTypePointer Uniform %B
          %buffer = OpVariable %ptr_B Uniform`,
        main: '%length = OpArrayLength %uint %buffer 2',
      }),
    );
    expect(result.def('%B')).toBe('OpTypeStruct %floats');
    expect(result.def('%length')).toBe('OpArrayLength %uint %buffer 0');
    expect(result.text).toContain('OpDecorate %floats ArrayStride 16');
    expect(result.text).toContain('OpMemberDecorate %B 0 Offset 16');
  });

  it('constants, constructions, inserts and extracts', () => {
    const result = run(
      withStruct('Private', {
        globals: '%constant = OpConstantComposite %S %float_0 %float_1 %float_2',
        main: `
          %built = OpCompositeConstruct %S %float_2 %float_3 %float_4
          %dead = OpCompositeInsert %S %float_0 %built 1
          %live = OpCompositeInsert %S %float_1 %dead 2
          %x = OpCompositeExtract %float %live 2
          %y = OpCompositeExtract %float %constant 0`,
      }),
    );
    expect(result.def('%constant')).toBe('OpConstantComposite %S %float_0 %float_2');
    expect(result.block('%entry')).toEqual([
      '%built = OpCompositeConstruct %S %float_2 %float_4',
      '%live = OpCompositeInsert %S %float_1 %built 1',
      '%x = OpCompositeExtract %float %live 1',
      '%y = OpCompositeExtract %float %constant 0',
      'OpReturn',
    ]);
  });

  it('specialization constants and the operations on them', () => {
    const result = run(
      withStruct('Private', {
        globals: `
          %spec = OpSpecConstant %float 7
          %all = OpSpecConstantComposite %S %float_0 %float_1 %spec
          %dead = OpSpecConstantOp %S CompositeInsert %spec %all 0
          %live = OpSpecConstantOp %S CompositeInsert %float_3 %dead 2
          %x = OpSpecConstantOp %float CompositeExtract %live 2`,
        main: '',
      }),
    );
    expect(result.def('%all')).toBe('OpSpecConstantComposite %S %spec');
    expect(result.def('%dead')).toBeUndefined();
    expect(result.def('%live')).toBe('OpSpecConstantOp %S CompositeInsert %float_3 %all 0');
    expect(result.def('%x')).toBe('OpSpecConstantOp %float CompositeExtract %live 0');
  });

  it('an access chain in OpSpecConstantOp, with an index that is declared before it', () => {
    const source = `
      OpCapability Kernel
      OpCapability Linkage
      OpMemoryModel Logical OpenCL
      %uint = OpTypeInt 32 0
      %one = OpConstant %uint 1
      %S = OpTypeStruct %uint %uint
      %ptr_S = OpTypePointer Workgroup %S
      %ptr = OpTypePointer Workgroup %uint
      %var = OpVariable %ptr_S Workgroup
      %p = OpSpecConstantOp %ptr AccessChain %var %one`;
    // Only older validators let it yield a logical pointer.
    const result = run(source, { skipValidation: true });
    const index = result.def('%p')!.split(' ')[4];
    expect(result.def('%S')).toBe('OpTypeStruct %uint');
    expect(result.text).toMatch(new RegExp(`${index} = OpConstant %uint 0\n.*%p = `, 's'));
  });

  it('group decorations, and leaves the other targets of the group', () => {
    const result = run(
      withStruct('Private', {
        decorations: `
          OpDecorate %group RelaxedPrecision
          %group = OpDecorationGroup
          OpGroupMemberDecorate %group %S 0 %T 0 %S 2
          OpGroupMemberDecorate %group %S 1`,
        globals: '%T = OpTypeStruct %float',
      }),
    );
    expect(result.text.match(/OpGroupMember.*/g)).toEqual(['OpGroupMemberDecorate %group %T 0 %S 0']);
  });

  it('across calls, returns and phis', () => {
    const result = run(
      withStruct('Private', {
        globals: '%fn_S = OpTypeFunction %S %S',
        main: '%s = OpLoad %S %var\n%t = OpFunctionCall %S %f %s\n%x = OpCompositeExtract %float %t 1',
        functions: `
          %f = OpFunction %S None %fn_S
          %parameter = OpFunctionParameter %S
          %first = OpLabel
          OpBranch %second
          %second = OpLabel
          %phi = OpPhi %S %parameter %first
          OpReturnValue %phi
          OpFunctionEnd`,
      }),
    );
    expect([result.def('%S'), result.def('%x')]).toEqual([TRIMMED, 'OpCompositeExtract %float %t 0']);
  });

  it('two types that become alike, and keeps them apart', () => {
    const result = run(
      withStruct('Private', {
        globals: '%T = OpTypeStruct %int %float\n%t = OpConstantComposite %T %int_1 %float_2',
        main: `${READ_LAST}\n%x = OpCompositeExtract %float %t 1`,
      }),
    );
    expect([result.def('%S'), result.def('%T')]).toEqual([TRIMMED, TRIMMED]);
    expect(result.def('%t')).toBe('OpConstantComposite %T %float_2');
  });

  it('no struct down to nothing, and leaves an empty one alone', () => {
    const result = run(withStruct('Private', { globals: '%Empty = OpTypeStruct', main: '' }));
    expect([result.def('%S'), result.def('%Empty')]).toEqual([TRIMMED, 'OpTypeStruct']);
    expect(result.remarks).toEqual(['last-member']);
  });
});

describe('a write to a member that nothing reads', () => {
  const write = (rest: string) => `%first = OpAccessChain %ptr_float %var %int_0\n${rest}\n${READ_LAST}`;

  it.each(['OpStore %first %float_1', 'OpCopyMemory %first %in_float'])('goes with it: %s', (rest) => {
    const result = run(withStruct('Private', { main: write(rest) }));
    expect(result.def('%S')).toBe(TRIMMED);
    expect(result.block('%entry')[0]).toBe('%last = OpAccessChain %ptr_float %var %int_0');
  });

  it.each([
    'OpStore %first %float_1 Volatile',
    'OpCopyMemory %out_float %first',
    'OpStore %first %float_1\n%copy = OpCopyObject %ptr_float %first\n%x = OpLoad %float %copy',
  ])('keeps it: %s', (rest) => {
    const result = run(withStruct('Private', { main: write(rest) }));
    expect(result.def('%S')).toBe('OpTypeStruct %float %float');
    expect(result.def('%first')).toBe('OpAccessChain %ptr_float %var %int_0');
  });

  it('goes through a chain of chains, and spares its sibling', () => {
    const result = run(
      withStruct('Private', {
        globals: `
          %Outer = OpTypeStruct %S %S
          %local_Outer = OpTypePointer Function %Outer
          %local_S = OpTypePointer Function %S`,
        main: `
          %outer = OpVariable %local_Outer Function
          %dead = OpAccessChain %local_S %outer %int_0
          %inDead = OpAccessChain %local_float %dead %int_2
          OpStore %inDead %float_1
          %live = OpAccessChain %local_S %outer %int_1
          %inLive = OpAccessChain %local_float %live %int_2
          OpStore %inLive %float_2
          %x = OpLoad %float %inLive`,
      }),
    );
    expect(result.block('%entry').slice(1, -2)).toEqual([
      '%live = OpAccessChain %local_S %outer %int_0',
      '%inLive = OpAccessChain %local_float %live %int_0',
      'OpStore %inLive %float_2',
    ]);
  });

  it('stays where others can read it', () => {
    const result = run(withStruct('StorageBuffer', { decorations: BLOCK, main: write('OpStore %first %float_1') }));
    expect([result.def('%S'), result.changed]).toEqual([WHOLE, false]);
  });
});
