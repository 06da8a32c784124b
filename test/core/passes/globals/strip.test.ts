import { describe, expect, it } from 'vitest';
import { optimized, shader } from '../../../support/passes';

const ANNOTATED = shader({
  header: `
    OpExtension "SPV_KHR_non_semantic_info"
    OpExtension "SPV_GOOGLE_hlsl_functionality1"
    OpExtension "SPV_GOOGLE_user_type"
    %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    %printf = OpExtInstImport "NonSemantic.DebugPrintf"`,
  debug: `
    %file = OpString "a.frag"
    %format = OpString "hello"
    OpSource GLSL 450 %file "text"
    OpSourceContinued "more"
    OpSourceExtension "GL_EXT_debug_printf"
    OpName %main "main"
    OpMemberName %S 0 "x"
    OpModuleProcessed "client vulkan100"`,
  decorations: `
    OpDecorateString %in_float UserSemantic "TEXCOORD"
    OpDecorateString %in_float UserTypeGOOGLE "float"
    OpMemberDecorateString %S 0 UserSemantic "X"
    OpDecorate %in_float RelaxedPrecision`,
  globals: '%S = OpTypeStruct %float\n%source = OpExtInst %void %debug DebugSource %file',
  main: `
    OpLine %file 1 1
    %line = OpExtInst %void %debug DebugLine %source %uint_1 %uint_1 %uint_0 %uint_0
    %print = OpExtInst %void %printf 1 %format
    OpNoLine
    %root = OpExtInst %float %glsl Sqrt %float_4
    OpReturn`,
});

describe('strip-debug', () => {
  it('removes all that describes the source, and keeps a printf, its string and reflection', () => {
    const result = optimized('--strip-debug', ANNOTATED);
    expect(result.text).not.toMatch(/OpSource|Name|Line|OpModuleProcessed|%debug|%file/);
    expect(['%format', '%print', '%root'].filter(result.def)).toHaveLength(3);
    expect([result.count('OpExtension'), result.count('OpDecorateString')]).toEqual([3, 2]);
    expect(result.remarks).toEqual(['needed-string']);
  });

  it('removes debug info that refers forward, and adds nothing', () => {
    const result = optimized(
      '--strip-debug',
      shader({
        header: '%debug = OpExtInstImport "OpenCL.DebugInfo.100"',
        debug: '%name = OpString "name"',
        globals: `
          %source = OpExtInst %void %debug DebugSource %name
          %unit = OpExtInst %void %debug DebugCompilationUnit 1 4 %source HLSL
          %basic = OpExtInst %void %debug DebugTypeBasic %name %uint_4 Float
          %struct = OpExtInst %void %debug DebugTypeComposite %name Structure %source 1 1 %unit %name %uint_4 None %member
          %member = OpExtInst %void %debug DebugTypeMember %name %basic %source 1 1 %struct %uint_0 %uint_4 None`,
        main: 'OpReturn',
      }),
    );
    expect(result.text).toBe(optimized([], shader({ main: 'OpReturn' })).text);
  });
});

describe('strip-nonsemantic', () => {
  it.each(['--strip-nonsemantic', '--strip-reflect'])('%s removes sets, reflection and their extensions', (flag) => {
    const result = optimized(flag, ANNOTATED);
    expect(result.text).not.toMatch(/OpExtension|NonSemantic|%debug|%printf|DecorateString/);
    expect(['OpExtInst', 'OpDecorate', 'OpName', 'OpLine'].map(result.count)).toEqual([1, 1, 1, 1]);
  });

  it('keeps the extension that another string decoration needs', () => {
    const source = shader({
      header: `
        OpCapability FPGAMemoryAttributesINTEL
        OpExtension "SPV_INTEL_fpga_memory_attributes"
        OpExtension "SPV_GOOGLE_decorate_string"`,
      decorations: 'OpDecorateString %in_float MemoryINTEL "MLAB"',
      main: 'OpReturn',
    });
    expect(optimized('--strip-nonsemantic', source).changed).toBe(false);
    expect(optimized('--strip-nonsemantic', source, { env: 'spv1.4' }).count('OpExtension')).toBe(1);
  });
});
