import { describe, expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';

const run = (flags: string, parts: Partial<ShaderParts>, env?: string) =>
  optimized(flags, shader({ main: 'OpReturn', ...parts }), { env });

describe('--remove-duplicates', () => {
  it('merges capabilities, extensions and imports', () => {
    const extension = 'OpExtension "SPV_KHR_storage_buffer_storage_class"';
    const { count, def } = run('--remove-duplicates', {
      header: `OpCapability Shader\n${extension}\n${extension}\n%first = OpExtInstImport "GLSL.std.450"`,
      main: '%x = OpExtInst %float %glsl Sqrt %float_2\nOpStore %out_float %x\nOpReturn',
    });
    expect(['OpCapability', 'OpExtension', 'OpExtInstImport'].map(count)).toEqual([1, 1, 1]);
    expect(def('%x')).toContain('%first');
  });

  it('merges types through their parts, unless a decoration or a length may differ', () => {
    const { def } = run('--remove-duplicates', {
      decorations: 'OpDecorate %strided ArrayStride 16\nOpMemberDecorate %placed 0 Offset 0',
      globals: `
        %open = OpSpecConstant %uint 2
        %a = OpTypeArray %float %uint_2
        %b = OpTypeArray %float %int_2
        %strided = OpTypeArray %float %uint_2
        %specialized = OpTypeArray %float %open
        %A = OpTypeStruct %a
        %B = OpTypeStruct %b
        %placed = OpTypeStruct %b
        %takes_A = OpTypeFunction %void %A
        %takes_B = OpTypeFunction %void %B`,
    });
    expect(['%b', '%B', '%takes_B'].filter(def)).toEqual([]);
    expect(['%strided', '%specialized', '%placed'].filter(def)).toHaveLength(3);
  });

  it('turns a logical copy between merged types into a plain one', () => {
    const main = `
      %a = OpCompositeConstruct %A %float_1
      %b = OpCopyLogical %B %a
      %back = OpCopyLogical %A %b
      %x = OpCompositeExtract %float %back 0
      OpStore %out_float %x
      OpReturn`;
    const globals = '%A = OpTypeStruct %float\n%B = OpTypeStruct %float';
    expect(run('--remove-duplicates', { main, globals }, 'spv1.4').count('OpCopyObject')).toBe(2);
  });

  it('keeps the names that reflection shows', () => {
    const named = (storage: string) => ({
      debug: 'OpMemberName %A 0 "near"\nOpMemberName %B 0 "far"',
      globals: `%A = OpTypeStruct %float\n%B = OpTypeStruct %float\n%pointer = OpTypePointer ${storage} %B`,
    });
    expect(run('--remove-duplicates', named('Input'))).toMatchObject({
      changed: false,
      remarks: ['names-in-interface'],
    });
    expect(run('--remove-duplicates', named('Private')).def('%B')).toBeUndefined();
    expect(run('--strip-debug --remove-duplicates', named('Input')).def('%B')).toBeUndefined();
  });

  it('keeps a pointer type that is used before it is defined', () => {
    const { remarks } = run(
      '--remove-duplicates',
      {
        header: 'OpCapability PhysicalStorageBufferAddresses',
        addressing: 'PhysicalStorageBuffer64',
        globals: `
          OpTypeForwardPointer %late PhysicalStorageBuffer
          %Node = OpTypeStruct %late
          %early = OpTypePointer PhysicalStorageBuffer %Node
          %late = OpTypePointer PhysicalStorageBuffer %Node`,
      },
      'spv1.5',
    );
    expect(remarks).toEqual(['forward-pointer']);
  });
});

describe('--flatten-decorations', () => {
  it('gives each target and member its own decorations, once', () => {
    const { text } = run('--flatten-decorations', {
      debug: 'OpName %group "shared"',
      decorations: `
        OpDecorate %group RelaxedPrecision
        OpDecorate %in_float RelaxedPrecision
        %group = OpDecorationGroup
        %unused = OpDecorationGroup
        OpGroupDecorate %group %in_float %out_float
        OpGroupMemberDecorate %group %Pair 1`,
      globals: '%Pair = OpTypeStruct %float %float',
    });
    expect(text.match(/Op\w*(Decorat|Name).*/g)).toEqual([
      'OpDecorate %in_float RelaxedPrecision',
      'OpDecorate %out_float RelaxedPrecision',
      'OpMemberDecorate %Pair 1 RelaxedPrecision',
    ]);
  });

  it('leaves a module without groups', () => {
    expect(run('--flatten-decorations', { decorations: 'OpDecorate %in_int Flat' }).changed).toBe(false);
  });
});
