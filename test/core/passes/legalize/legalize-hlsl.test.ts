import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { disassemble, optimize, verifyBehaviour } from '../../../../src/core';
import { optionsAmong } from '../../../../src/core/pipeline/flags';
import { builtInOptimizer } from '../../../../src/main/toolchains/optimizers/built-in';
import { spirvValComplaint } from '../../../support/spirv-val';
import { hasTool, runTool } from '../../../support/tools';
import { bound, branches, fetch, legalized, resourceShader } from './support';

const FLAG = '--legalize-hlsl';

describe.skipIf(!hasTool('glslang'))("glslang's HLSL", () => {
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-hlsl-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const compile = (functions: string, main: string, ...flags: string[]) => {
    const source = `
      Texture2D a, b, many[4]; SamplerState s; RWTexture2D<uint> counts; StructuredBuffer<float4> colours;
      cbuffer C { int n; };
      struct Pair { Texture2D t; SamplerState s; };
      float4 get(Texture2D t, float2 uv) { return t.Sample(s, uv); }
      ${functions}
      float4 main(float2 uv : TEXCOORD0) : SV_Target { ${main} }`;
    const path = join(folder, 'out.spv');
    const args = ['--stdin', '-S', 'frag', '-D', '-V', '-Od', '-e', 'main', '--amb', ...flags, '-o', path];
    expect(runTool('glslang', args, source).status).toBe(0);
    return readFileSync(path);
  };
  const complaint = (binary: Uint8Array) =>
    spirvValComplaint(new Uint32Array(new Uint8Array(binary).buffer), 'vulkan1.1');

  it.each([
    [
      'structs, statics and out parameters',
      'static Pair g; void set(out Pair p) { p.t = b; p.s = s; } float4 use(float2 uv) { return g.t.Sample(g.s, uv); }',
      'set(g); float4 r = use(uv); g.t = a; return r - use(uv);',
    ],
    [
      'several returns',
      'Texture2D pick(int i) { if (i == 0) return a; return b; }',
      'return get(pick(0), uv) - get(pick(1), uv);',
    ],
    [
      'an unrolled loop',
      '',
      `Texture2D l[2]; l[0] = a; l[1] = b; float4 r = 0;
      [unroll] for (int i = 0; i < 2; i++) r = r * 2 + l[i].Sample(s, uv, int2(i, 0));
      return r;`,
    ],
    [
      'a copied array, and a choice within one',
      'float4 at(Texture2D l[4], float2 uv) { return get(l[n & 3], uv); }',
      'return at(many, uv) - get(n > 1 ? many[1] : many[2], uv);',
    ],
    [
      'buffers and atomics',
      `uint add(RWTexture2D<uint> t) { uint old; InterlockedAdd(t[int2(1, 1)], 1, old); return old; }
      float4 at(StructuredBuffer<float4> c) { return c[1]; }`,
      'return at(colours) + add(counts);',
    ],
  ])('legalizes %s', (_, functions, main) => {
    const input = compile(functions, main);
    expect(complaint(input)).toBeDefined();
    const { binary } = optimize(input, [FLAG, '--validate-after-all']);
    expect(complaint(binary)).toBeUndefined();
    expect(verifyBehaviour(input, binary, { inputs: 16 })).not.toHaveProperty('difference');
    expect(complaint(optimize(compile(functions, main, '-gVS'), [FLAG]).binary)).toBeUndefined();
  });
});

describe("DXC's forms", () => {
  it('follows buffers and their counters through aliases, a struct and a DontInline function', () => {
    const source = resourceShader({
      globals: `
        %Bundle = OpTypeStruct %to_buffer %image
        %local_bundle = OpTypePointer Function %Bundle
        %alias = OpTypePointer Function %to_buffer
        %static_alias = OpTypePointer Private %to_buffer
        %counter = OpVariable %static_alias Private
        %fn_bundle = OpTypeFunction %to_buffer %local_bundle`,
      variables: '%bundle = OpVariable %local_bundle Function',
      main: `
        %loaded = OpLoad %image %b
        %made = OpCompositeConstruct %Bundle %buffer %loaded
        OpStore %bundle %made
        OpStore %counter %other
        %returned = OpFunctionCall %to_buffer %f %bundle
        %word = OpAccessChain %to_word %returned %int_0 %int_1
        OpStore %word %i`,
      functions: `
        %f = OpFunction %to_buffer DontInline %fn_bundle
        %p = OpFunctionParameter %local_bundle
        %f_entry = OpLabel
        %counted = OpLoad %to_buffer %counter
        %count = OpAccessChain %to_word %counted %int_0 %int_0
        %old = OpAtomicIAdd %int %count %uint_1 %uint_0 %int_1
        %whole = OpLoad %Bundle %p
        %held = OpCompositeExtract %image %whole 1
        ${fetch('%held')}
        %member = OpAccessChain %alias %p %int_0
        %result = OpLoad %to_buffer %member
        OpReturnValue %result
        OpFunctionEnd`,
    });
    const result = legalized(FLAG, source);
    expect(result.def('%word')).toBe('OpAccessChain %to_word %buffer %int_0 %int_1');
    expect(result.text).toContain('OpAccessChain %to_word %other %int_0 %int_0');
  });

  it('reads an unbounded array in place of its copy', () => {
    const source = resourceShader({
      header: 'OpCapability RuntimeDescriptorArray\nOpExtension "SPV_EXT_descriptor_indexing"',
      decorations: bound('%heap', 9),
      globals: `
        %Heap = OpTypeRuntimeArray %image
        %to_heap = OpTypePointer UniformConstant %Heap
        %local_heap = OpTypePointer Function %Heap
        %heap = OpVariable %to_heap UniformConstant`,
      variables: '%v = OpVariable %local_heap Function',
      main: `%all = OpLoad %Heap %heap\nOpStore %v %all\n%at = OpAccessChain %local_image %v %i\n%x = OpLoad %image %at\n${fetch('%x')}`,
    });
    expect(disassemble(optimize(source, [FLAG]).binary)).toMatch(/OpAccessChain %_ptr_UniformConstant/);
  });

  it.each(['vulkan1.1', 'vulkan1.2'])('passes a part of a buffer for a local struct in %s', (env) => {
    const source = resourceShader({
      interface: env === 'vulkan1.1' ? '' : '%rw',
      decorations: `${bound('%rw', 9)}
        OpDecorate %Block Block
        OpMemberDecorate %Block 0 Offset 0
        OpMemberDecorate %Laid 0 Offset 0
        OpMemberDecorate %Laid 1 Offset 4`,
      globals: `
        %Plain = OpTypeStruct %int %int
        %Laid = OpTypeStruct %int %int
        %Block = OpTypeStruct %Laid
        %local_plain = OpTypePointer Function %Plain
        %to_laid = OpTypePointer StorageBuffer %Laid
        %to_block = OpTypePointer StorageBuffer %Block
        %rw = OpVariable %to_block StorageBuffer
        %fn_plain = OpTypeFunction %void %local_plain`,
      main: '%part = OpAccessChain %to_laid %rw %int_0\n%call = OpFunctionCall %void %f %part',
      functions: `
        %f = OpFunction %void None %fn_plain
        %p = OpFunctionParameter %local_plain
        %f_entry = OpLabel
        %whole = OpLoad %Plain %p
        %changed = OpCompositeInsert %Plain %int_3 %whole 0
        OpStore %p %changed
        %member = OpAccessChain %local_int %p %int_1
        OpStore %member %int_2
        OpReturn
        OpFunctionEnd`,
    });
    const { rules } = legalized('--inline-entry-points-exhaustive --eliminate-dead-functions', source, { env });
    expect(rules).toEqual(expect.arrayContaining(['follow-base-pointer', 'convert-look-alike']));
  });
});

describe('what cannot be made legal', () => {
  const ambiguous = resourceShader({
    variables: '%v = OpVariable %local_image Function',
    main: `${branches('%x = OpLoad %image %a\nOpStore %v %x', '%y = OpLoad %image %b\nOpStore %v %y')}
      %chosen = OpLoad %image %v
      ${fetch('%chosen')}`,
  });
  const CAUSE = /could not make the module legal: the choice between [ab] and [ab] is made at run time/;

  it('is an error, and a warning without validation', () => {
    expect(() => optimize(ambiguous, [FLAG])).toThrow(CAUSE);
    expect(optimize(ambiguous, [FLAG, '--skip-validation']).warnings).toEqual([expect.stringMatching(CAUSE)]);
  });

  it('is only warned of where a device feature allows it', () => {
    const main = (offset: string) =>
      `%x = OpLoad %image %a\n${fetch('%x').replace('%int_0', `%int_0 Offset ${offset}`)}`;
    const warningsFor = (offset: string) =>
      optimize(resourceShader({ header: 'OpCapability ImageGatherExtended', main: main(offset) }), [FLAG]).warnings;
    expect([warningsFor('%i'), warningsFor('%int_1')]).toEqual([[expect.stringContaining('maintenance8')], []]);
  });

  it('is still recorded', () => {
    const { failure, passes } = builtInOptimizer.record({
      fileName: 'a',
      bytes: Buffer.from(ambiguous),
      flags: [FLAG],
    });
    expect(failure).toEqual({ kind: 'error', message: expect.stringMatching(CAUSE) as string });
    expect(passes.at(-1)?.name).toBe('fix-opextinst-opcodes');
    expect(optionsAmong([FLAG])).toEqual(['--before-hlsl-legalization']);
  });

  it('is judged after all passes', () => {
    const source = resourceShader({
      decorations: bound('%pair', 9),
      globals: `
        %Pair = OpTypeStruct %image %image
        %to_pair = OpTypePointer UniformConstant %Pair
        %pair = OpVariable %to_pair UniformConstant`,
      main: `%p = OpAccessChain %to_image %pair %int_1\n%x = OpLoad %image %p\n${fetch('%x')}`,
    });
    expect(() => optimize(source, [FLAG])).toThrow('--descriptor-composite-scalar-replacement takes apart');
    const { binary } = optimize(source, [FLAG, '--descriptor-composite-scalar-replacement', '--target-env=vulkan1.1']);
    expect(spirvValComplaint(new Uint32Array(new Uint8Array(binary).buffer), 'vulkan1.1')).toBeUndefined();
  });
});
