import { expect, it } from 'vitest';
import { optimized, shader, type ShaderParts } from '../../../support/passes';

/** What stays, besides Shader. */
function trimmed(declared: string, parts: Partial<ShaderParts> = {}, env?: string) {
  const header = declared
    .split(' ')
    .map((name) => (/^SPV/.test(name) ? `OpExtension "${name}"` : `OpCapability ${name}`));
  const source = shader({ ...parts, header: header.join('\n'), main: `${parts.main ?? ''}\nOpReturn` });
  const { text } = optimized('--trim-capabilities', source, { env });
  return [...text.matchAll(/Op(?:Capability|Extension) "?(\w+)/g)]
    .map(([, name]) => name)
    .slice(1)
    .join(' ');
}

it('removes what nothing needs, with its extension, and keeps what it cannot judge', () => {
  const declared = 'Float64 Int64 ShaderClockKHR VariablePointers SPV_KHR_shader_clock SPV_GOOGLE_user_type';
  expect(trimmed(declared, { globals: '%double = OpTypeFloat 64' })).toBe(
    'Float64 VariablePointers SPV_GOOGLE_user_type',
  );
});

it('removes nothing beside an extension that is newer than the grammar', () => {
  expect(trimmed('Float64 SPV_EXT_future')).toBe('Float64 SPV_EXT_future');
});

it('keeps a capability that alone implies a needed one', () => {
  const globals = '%long = OpTypeInt 64 1';
  expect(trimmed('Int64Atomics', { globals })).toBe('Int64Atomics');
  expect(trimmed('Int64Atomics Int64', { globals })).toBe('Int64');
});

it('tells the storage classes of narrow numbers apart, and drops an extension that has joined the core', () => {
  const declared = 'Float16 StorageInputOutput16 StoragePushConstant16 SPV_KHR_16bit_storage';
  const globals = '%half = OpTypeFloat 16\n%pair = OpTypeVector %half 2\n%pointer = OpTypePointer Input %pair';
  expect(trimmed(declared, { globals }, 'spv1.0')).toBe('Float16 StorageInputOutput16 SPV_KHR_16bit_storage');
  expect(trimmed(declared, { globals })).toBe('Float16 StorageInputOutput16');
  expect(trimmed('StoragePushConstant16', { globals: '%half = OpTypeFloat 16' })).toBe('StoragePushConstant16');
});

it('keeps what Vulkan asks for a barrier of the subgroup', () => {
  const barrier = (scope: string) => ({
    globals: '%order = OpConstant %uint 72',
    main: `OpMemoryBarrier ${scope} %order`,
  });
  expect(trimmed('GroupNonUniform GroupNonUniformVote', barrier('%uint_3'))).toBe('GroupNonUniform');
  expect(trimmed('GroupNonUniform GroupNonUniformVote', barrier('%uint_1'))).toBe('');
});

it('also sees the scope of a memory operand', () => {
  const main = `%x = OpLoad %int %shared MakePointerVisible|NonPrivatePointer %uint_3`;
  const globals = '%pointer = OpTypePointer StorageBuffer %int\n%shared = OpVariable %pointer StorageBuffer';
  const parts = { main, globals, memoryModel: 'Vulkan', interface: '%shared' };
  expect(trimmed('VulkanMemoryModel GroupNonUniform', parts, 'spv1.5')).toBe('VulkanMemoryModel GroupNonUniform');
});

it('keeps one of the two capabilities that give acceleration structures', () => {
  const declared = 'RayTracingKHR RayQueryKHR SPV_KHR_ray_tracing SPV_KHR_ray_query';
  const globals = '%scene = OpTypeAccelerationStructureKHR\n%query = OpTypeRayQueryKHR';
  expect(trimmed(declared, { globals })).toBe('RayQueryKHR SPV_KHR_ray_query');
});

it('lets a later pass see that a capability is gone', () => {
  const main = '%x = OpLoad %float %in_float\n%y = OpFMul %float %x %x\nOpStore %out_float %y\nOpReturn';
  const source = shader({ header: 'OpCapability Float16', main });
  const flags = '--relax-float-ops --trim-capabilities --convert-relaxed-to-half';
  expect(optimized(flags, source).text).toContain('OpCapability Float16');
});
