import { describe, expect, it } from 'vitest';
import { runPasses } from '../../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../../src/core/pipeline/pipelines';
import { Op } from '../../../../src/core/spirv/generated/enums';
import type { FixtureOptions } from '../../../support/passes';
import { BLOCK, offsets, READ_LAST, run, TRIMMED, WHOLE, withStruct } from './fixtures';

function expectKept(source: string, remark: string, options?: FixtureOptions) {
  const result = run(source, options);
  expect(result.changed).toBe(false);
  expect([...new Set(result.remarks)]).toEqual([remark]);
}

const UNTYPED = 'OpCapability UntypedPointersKHR\nOpExtension "SPV_KHR_untyped_pointers"';

describe('eliminate-dead-members keeps', () => {
  it.each(['Input', 'Output'])('all that an %s variable reaches', (storage) => {
    const globals = `
      %array = OpTypeArray %S %uint_2
      %Outer = OpTypeStruct %float %array
      %ptr_Outer = OpTypePointer ${storage} %Outer
      %outer = OpVariable %ptr_Outer ${storage}`;
    expectKept(withStruct('Private', { globals, interface: '%outer' }), 'stage-interface');
  });

  it('each such member with a remark that names the variable', () => {
    const { ir } = run(withStruct('Input', { interface: '%var' }));
    const remarks: unknown[] = [];
    runPasses(ir, parsePipeline(['--eliminate-dead-members']), {
      record: true,
      afterPass: ({ journal }) => remarks.push(...journal!.remarks.map(({ args }) => args)),
    });
    const struct = ir.instructions().find((inst) => ir.op(inst) === Op.TypeStruct);
    const variable = ir.instructions().findLast((inst) => ir.op(inst) === Op.Variable);
    expect(remarks).toEqual([
      [struct, variable, 0],
      [struct, variable, 1],
    ]);
  });

  it.each([
    ...['RayPayloadKHR', 'IncomingRayPayloadKHR', 'CallableDataKHR', 'IncomingCallableDataKHR', 'HitAttributeKHR'].map(
      (storage) => [storage, 'RayTracingKHR', 'SPV_KHR_ray_tracing'],
    ),
    ['TaskPayloadWorkgroupEXT', 'MeshShadingEXT', 'SPV_EXT_mesh_shader'],
  ])('%s data', (storage, capability, extension) => {
    const header = `OpCapability ${capability}\nOpExtension "${extension}"`;
    expectKept(withStruct(storage, { header, main: '' }), 'shared-memory', { env: 'spv1.4' });
  });

  it('a block of built-ins', () => {
    const decorations = ['PointSize', 'FragDepth', 'PointSize']
      .map((builtIn, member) => `OpMemberDecorate %S ${member} BuiltIn ${builtIn}`)
      .join('\n');
    expectKept(withStruct('Private', { decorations }), 'built-in-block');
  });

  it('storage buffers of both kinds', () => {
    expectKept(withStruct('StorageBuffer', { decorations: BLOCK }), 'shared-memory');
    expectKept(withStruct('Uniform', { decorations: BLOCK.replace('Block', 'BufferBlock') }), 'shared-memory');
  });

  it('workgroup blocks, which overlay each other', () => {
    const header = `
      OpCapability WorkgroupMemoryExplicitLayoutKHR
      OpExtension "SPV_KHR_workgroup_memory_explicit_layout"`;
    const source = withStruct('Workgroup', { header, decorations: BLOCK, interface: '%var' });
    expectKept(source, 'shared-memory', { env: 'spv1.4' });
  });

  it('uniform data without offsets', () => {
    expectKept(withStruct('Uniform'), 'implicit-layout');
    expectKept(withStruct('UniformConstant'), 'shared-memory');
  });

  it('what a physical pointer reaches', () => {
    const source = withStruct('Private', {
      header: 'OpCapability PhysicalStorageBufferAddresses\nOpExtension "SPV_KHR_physical_storage_buffer"',
      addressing: 'PhysicalStorageBuffer64',
      decorations: offsets('%S', 0, 4, 8),
      globals: '%address = OpTypePointer PhysicalStorageBuffer %S',
    });
    expectKept(source, 'physical-pointer');
  });

  it("a kernel's memory, but not its plain values", () => {
    const result = run(`
      OpCapability Kernel
      OpCapability Addresses
      OpCapability Linkage
      OpMemoryModel Physical32 OpenCL
      %float = OpTypeFloat 32
      %S = ${WHOLE}
      %ptr = OpTypePointer Function %S
      %Value = ${WHOLE}`);
    expect([result.def('%S'), result.def('%Value')]).toEqual([WHOLE, TRIMMED]);
  });

  it.each(['Export', 'Import'])('the types of a variable or a function with %s linkage', (linkage) => {
    const header = 'OpCapability Linkage';
    const link = (id: string) => `OpDecorate ${id} LinkageAttributes "shared" ${linkage}`;
    expectKept(withStruct('Private', { header, decorations: link('%var') }), 'linked');
    const globals = `
      %fn_S = OpTypeFunction %void %S
      %f = OpFunction %void None %fn_S
      %parameter = OpFunctionParameter %S
      ${linkage === 'Export' ? '%body = OpLabel\nOpReturn' : ''}
      OpFunctionEnd`;
    expectKept(withStruct('Private', { header, decorations: link('%f'), globals }), 'linked');
  });

  it.each([
    ['%s = OpLoad %S %var\nOpStore %other %s', 'Uniform', WHOLE],
    ['OpCopyMemory %other %var', 'Uniform', WHOLE],
    ['%s = OpLoad %S %var\nOpStore %other %s', 'Private', TRIMMED],
    ['OpCopyMemory %other %var', 'Private', TRIMMED],
    ['OpCopyMemory %other %var Volatile', 'Private', WHOLE],
    ['%s = OpLoad %S %var Volatile', 'Private', WHOLE],
  ])('a whole struct only if its transfer can be seen: %s to %s', (main, storage, expected) => {
    const globals = `%ptr_other = OpTypePointer ${storage} %S\n%other = OpVariable %ptr_other ${storage}`;
    expect(run(withStruct('Uniform', { decorations: BLOCK, globals, main })).def('%S')).toBe(expected);
  });

  it('the result of an instruction that returns a struct', () => {
    const source = withStruct('Private', {
      globals: '%Parts = OpTypeStruct %float %float\n%Sum = OpTypeStruct %uint %uint',
      main: `
        %parts = OpExtInst %Parts %glsl ModfStruct %float_1
        %whole = OpCompositeExtract %float %parts 1
        %sum = OpIAddCarry %Sum %uint_1 %uint_2`,
    });
    const result = run(source);
    expect(result.def('%Parts')).toBe('OpTypeStruct %float %float');
    expect(result.def('%Sum')).toBe('OpTypeStruct %uint %uint');
  });

  it('what an unknown extended instruction is given', () => {
    const header = '%vendor = OpExtInstImport "NonSemantic.Vendor"';
    const main = '%x = OpExtInst %void %vendor 1 %var';
    expectKept(withStruct('Private', { header, main, interface: '%var' }), 'opaque-use', { env: 'spv1.6' });
  });

  it('a type that an untyped access names', () => {
    const source = withStruct('Private', {
      header: UNTYPED,
      decorations: BLOCK,
      globals: '%untyped = OpTypeUntypedPointerKHR Uniform\n%block = OpUntypedVariableKHR %untyped Uniform %S',
      main: '%p = OpUntypedAccessChainKHR %untyped %S %block %int_2',
    });
    expectKept(source, 'opaque-use');
  });

  it('the neighbours of a member that a sized copy starts at', () => {
    const main = `${READ_LAST}\n%p = OpAccessChain %ptr_float %var %int_0\nOpCopyMemorySized %out_float %p %uint_4`;
    expectKept(withStruct('Uniform', { header: UNTYPED, decorations: BLOCK, main }), 'opaque-use');
  });

  it('a type whose size is asked', () => {
    const main = '%size = OpSizeOf %uint %var';
    // Only older validators let OpSizeOf take a logical pointer.
    expectKept(withStruct('Private', { header: 'OpCapability Addresses', main }), 'opaque-use', {
      skipValidation: true,
    });
  });
});

describe('types that OpCopyLogical joins', () => {
  const copying = (storage: string) =>
    run(
      withStruct('Private', {
        interface: '%source',
        decorations: `OpDecorate %Laid Block\n${offsets('%Laid', 0, 16)}\n${offsets('%T', 0, 4, 8)}`,
        globals: `
          %T = ${WHOLE}
          %Laid = OpTypeStruct %int %T
          %Plain = OpTypeStruct %int %S
          %ptr_Laid = OpTypePointer ${storage} %Laid
          %source = OpVariable %ptr_Laid ${storage}`,
        main: `
          %laid = OpLoad %Laid %source
          %plain = OpCopyLogical %Plain %laid
          %x = OpCompositeExtract %float %laid 1 1
          %y = OpCompositeExtract %float %plain 1 2`,
      }),
      { env: 'spv1.4' },
    );

  it('lose the same members, at every depth', () => {
    const result = copying('Uniform');
    expect(['%S', '%T'].map(result.def)).toEqual(['OpTypeStruct %float %float', 'OpTypeStruct %float %float']);
    expect(['%Plain', '%Laid'].map(result.def)).toEqual(['OpTypeStruct %S', 'OpTypeStruct %T']);
    expect(result.def('%y')).toBe('OpCompositeExtract %float %plain 0 1');
  });

  it('stay whole if one must', () => {
    const result = copying('StorageBuffer');
    expect(result.changed).toBe(false);
    expect(result.remarks).toContain('look-alike');
  });
});
