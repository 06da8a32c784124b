import { describe, expect, it } from 'vitest';
import { optimized, shader } from '../../../support/passes';

describe('eliminate-dead-variables', () => {
  const source = shader({
    header: 'OpCapability Linkage\nOpCapability VariablePointers\nOpExtension "SPV_GOOGLE_hlsl_functionality1"',
    debug: 'OpName %dead "dead"',
    decorations: `
      OpDecorate %exported LinkageAttributes "exported" Export
      OpDecorate %B Block
      OpMemberDecorate %B 0 Offset 0
      OpDecorate %bound Binding 0
      OpDecorateId %buffer CounterBuffer %counter`,
    globals: `
      %private = OpTypePointer Private %float
      %dead = OpVariable %private Private
      %read = OpVariable %private Private
      %exported = OpVariable %private Private
      %B = OpTypeStruct %int
      %ptr_B = OpTypePointer StorageBuffer %B
      %ptr_ptr = OpTypePointer Private %ptr_B
      %bound = OpVariable %ptr_B StorageBuffer
      %counter = OpVariable %ptr_B StorageBuffer
      %buffer = OpVariable %ptr_B StorageBuffer
      %target = OpVariable %ptr_B StorageBuffer
      %pointer = OpVariable %ptr_ptr Private %target`,
    main: '%x = OpLoad %float %read\n%b = OpLoad %B %buffer\nOpReturn',
  });
  const all = ['%dead', '%read', '%exported', '%bound', '%buffer', '%counter', '%target', '%pointer', '%in_int'];

  it('removes what only names, notes and dead variables refer to', () => {
    const result = optimized('--eliminate-dead-variables', source);
    expect(all.filter(result.def)).toEqual(['%read', '%exported', '%buffer', '%in_int']);
    expect(result.count('OpName') + result.count('OpDecorateId')).toBe(0);
  });

  it('preserves bindings when asked', () => {
    expect(optimized('--eliminate-dead-variables', source, { preserveBindings: true }).def('%bound')).toBeDefined();
  });
});

describe('eliminate-dead-const', () => {
  const source = shader({
    decorations: 'OpDecorate %spec SpecId 0\nOpDecorate %size BuiltIn WorkgroupSize',
    globals: `
      %spec = OpSpecConstant %int 1
      %sum = OpSpecConstantOp %int IAdd %spec %int_3
      %pair = OpConstantComposite %v2float %float_1 %float_2
      %v3uint = OpTypeVector %uint 3
      %size = OpConstantComposite %v3uint %uint_1 %uint_1 %uint_1
      %array = OpTypeArray %int %uint_4`,
    main: 'OpStore %out_float %float_2\nOpReturn',
  });
  const all = ['%spec', '%sum', '%int_3', '%pair', '%float_1', '%float_2', '%size', '%uint_1', '%uint_4'];

  it('removes unused constants and their parts, but not the workgroup size or an array length', () => {
    expect(all.filter(optimized('--eliminate-dead-const', source).def)).toEqual([
      '%float_2',
      '%size',
      '%uint_1',
      '%uint_4',
    ]);
  });

  it('preserves specialization constants when asked', () => {
    const result = optimized('--eliminate-dead-const', source, { preserveSpecConstants: true });
    expect([result.def('%spec'), result.def('%pair')]).toEqual(['OpSpecConstant %int 1', undefined]);
  });
});

describe('unify-const', () => {
  it('merges equal constants, then the composites and operations that become equal', () => {
    const result = optimized(
      '--unify-const',
      shader({
        globals: `
          %one = OpConstant %float 1
          %early = OpConstantComposite %v4float %one %one %one %one
          %late = OpConstantComposite %v4float %float_1 %float_1 %float_1 %float_1
          %spec = OpSpecConstant %int 1
          %a = OpSpecConstantOp %int IAdd %spec %int_1
          %b = OpSpecConstantOp %int IAdd %spec %int_1`,
        main: 'OpStore %out_v4float %late\nOpStore %out_int %b\nOpReturn',
      }),
    );
    expect(['%one', '%late', '%b'].filter(result.def)).toEqual([]);
    expect(result.block('%entry')).toEqual(['OpStore %out_v4float %early', 'OpStore %out_int %a', 'OpReturn']);
  });

  it('tells apart types, signs of zero, decorations and specialization constants', () => {
    const source = shader({
      decorations: 'OpDecorate %relaxed RelaxedPrecision',
      globals: `
        %minusZero = OpConstant %float -0.0
        %relaxed = OpConstant %float 1
        %a = OpSpecConstant %int 1
        %b = OpSpecConstant %int 1`,
      main: 'OpReturn',
    });
    expect(optimized('--unify-const', source).changed).toBe(false);
  });

  it('makes no duplicate of a type that must be unique', () => {
    const result = optimized(
      '--unify-const',
      shader({
        header: `
          OpCapability CooperativeMatrixNV
          OpExtension "SPV_NV_cooperative_matrix"`,
        globals: `
          %four = OpConstant %uint 4
          %A = OpTypeCooperativeMatrixNV %float %uint_3 %uint_4 %uint_4
          %B = OpTypeCooperativeMatrixNV %float %uint_3 %four %uint_4`,
        main: 'OpReturn',
      }),
    );
    expect([result.changed, result.remarks]).toEqual([false, ['constant-distinguishes-type']]);
  });
});

describe('remove-unused-interface-variables', () => {
  const FLAG = '--remove-unused-interface-variables';
  const listed = ({ text }: { text: string }) => [...text.matchAll(/OpEntryPoint.*" ?(.*)/g)].map((match) => match[1]);
  const parts = {
    globals: '%private = OpTypePointer Private %float\n%own = OpVariable %private Private',
    main: '%call = OpFunctionCall %void %f\nOpReturn',
    functions: `
      %f = OpFunction %void None %fn_void
      %f_entry = OpLabel
      OpCopyMemory %own %in_float
      OpReturn
      OpFunctionEnd
      %other = OpFunction %void None %fn_void
      %other_entry = OpLabel
      OpStore %out_int %int_1
      OpReturn
      OpFunctionEnd`,
  };

  it('keeps for each entry point what its own calls use, and nothing the version does not list', () => {
    const source = shader({ ...parts, interface: '%in_float\nOpEntryPoint Vertex %other "other" %in_float %out_int' });
    expect(listed(optimized(FLAG, source))).toEqual(['%in_float', '%out_int']);
  });

  it('adds what is missing', () => {
    expect(listed(optimized(FLAG, shader(parts), { env: 'spv1.4', skipValidation: true }))).toEqual(['%in_float %own']);
  });

  it('keeps variables whose mere presence has an effect', () => {
    const source = shader({
      header: 'OpCapability SampleRateShading',
      decorations: 'OpDecorate %in_int BuiltIn SampleId',
      globals: '%preset = OpVariable %output_float Output %float_1',
      interface: '%preset',
      main: 'OpReturn',
    });
    expect(listed(optimized(FLAG, source))).toEqual(['%in_int %preset']);
  });

  it('preserves the interface when asked', () => {
    expect(optimized(FLAG, shader(parts), { preserveInterface: true }).changed).toBe(false);
  });
});
