import { describe, expect, it } from 'vitest';
import { optimized } from '../../../support/passes';
import { SHADER_DEBUG_INFO } from '../aggregates/support';
import { bound, branches, fetch, legalized, onHlsl, resourceShader } from './support';

const NON_UNIFORM = 'OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"';

describe('prepare-resource-calls', () => {
  const calling = (type: string, argument: string) =>
    onHlsl(
      '--prepare-resource-calls',
      resourceShader({
        globals: `%fn = OpTypeFunction %void ${type}`,
        variables: '%v = OpVariable %local_image Function\n%n = OpVariable %local_int Function',
        main: `%word = OpAccessChain %to_word %buffer %int_0 %int_0\n%call = OpFunctionCall %void %f ${argument}`,
        functions: `%f = OpFunction %void DontInline %fn\n%p = OpFunctionParameter ${type}\n%l = OpLabel\nOpReturn\nOpFunctionEnd`,
      }),
    );

  it.each([
    ['%local_image', '%v', 'None'],
    ['%local_int', '%word', 'None'],
    ['%local_int', '%n', 'DontInline'],
    ['%to_image', '%a', 'DontInline'],
  ])('marks a function that takes a %s in %s as %s', (type, argument, control) => {
    expect(calling(type, argument).def('%f')).toBe(`OpFunction %void ${control} %fn`);
  });
});

describe('fix-storage-class', () => {
  it("gives a chain its base's storage class, and leaves a right one", () => {
    const main = (type: string) => `%word = OpAccessChain ${type} %buffer %int_0 %int_0\nOpStore %word %i`;
    const run = (type: string) =>
      onHlsl('--fix-storage-class', resourceShader({ main: main(type) }), { skipValidation: true });
    expect(run('%local_int').def('%word')).toBe('OpAccessChain %to_word %buffer %int_0 %int_0');
    expect(run('%to_word').changed).toBe(false);
  });
});

describe('resolve-local-resources', () => {
  const FLAG = '--resolve-local-resources';
  const element = (name: string, index: string) =>
    `%${name}_at = OpAccessChain %to_image %images ${index}\n%${name} = OpLoad %image %${name}_at\nOpStore %v %${name}`;
  const choosing = (otherwise: string, parts = {}) =>
    resourceShader({
      variables: '%v = OpVariable %local_image Function',
      main: `${branches(element('x', '%int_1'), otherwise)}\n%chosen = OpLoad %image %v\n${fetch('%chosen')}`,
      ...parts,
    });

  it('keeps the index into one array, and NonUniform with it', () => {
    const parts = { header: NON_UNIFORM, decorations: 'OpDecorate %y NonUniform' };
    const result = legalized(FLAG, choosing(element('y', '%i'), parts));
    expect(result.def('%chosen')).toBe('OpLoad %uint %v');
    expect(result.text).toContain(`OpDecorate ${result.def('%texel')!.split(' ')[2]} NonUniform`);
  });

  it('declines two bindings', () => {
    const result = onHlsl(FLAG, choosing('%y = OpLoad %image %b\nOpStore %v %y'));
    expect([result.changed, result.remarks]).toEqual([false, ['several-resources']]);
  });

  it('follows a whole array of which one element is replaced', () => {
    const source = resourceShader({
      variables: '%v = OpVariable %local_image3 Function',
      main: `
        %all = OpLoad %image3 %images
        %last = OpCompositeExtract %image %all 2
        %changed = OpCompositeInsert %image3 %last %all 0
        OpStore %v %changed
        %index = OpBitwiseAnd %int %i %int_1
        %at = OpAccessChain %local_image %v %index
        %chosen = OpLoad %image %at
        ${fetch('%chosen')}`,
    });
    expect(legalized(FLAG, source).rules).toEqual(['hold-index']);
  });

  it('resolves a static alias of a buffer', () => {
    const source = resourceShader({
      globals: '%alias = OpTypePointer Private %to_buffer\n%v = OpVariable %alias Private',
      main: `${branches('OpStore %v %buffer', 'OpStore %v %buffer')}
        %chosen = OpLoad %to_buffer %v
        %word = OpAccessChain %to_word %chosen %int_0 %int_0
        OpStore %word %i`,
    });
    expect(legalized(FLAG, source).def('%word')).toBe('OpAccessChain %to_word %buffer %int_0 %int_0');
  });
});

describe('legalize-multidim-array', () => {
  const grid = (main: string) =>
    resourceShader({
      decorations: bound('%grid', 9),
      globals: `
        %Grid = OpTypeArray %image3 %uint_2
        %to_grid = OpTypePointer UniformConstant %Grid
        %grid = OpVariable %to_grid UniformConstant`,
      main: `%row = OpAccessChain %to_image3 %grid %i\n${main}\n${fetch('%x')}`,
    });

  it('counts row by row', () => {
    const source = grid('%at = OpAccessChain %to_image %row %int_2\n%x = OpLoad %image %at');
    const { text } = legalized('--legalize-multidim-array', source, { skipValidation: true });
    expect(text).toMatch(
      /(%\d+) = OpIMul %uint %i %uint_3\s+(%\d+) = OpIAdd %uint \1 %uint_2\s+%at = \S+ \S+ %grid \2\n/,
    );
  });

  it('declines when a row is loaded', () => {
    const result = onHlsl(
      '--legalize-multidim-array',
      grid('%all = OpLoad %image3 %row\n%x = OpCompositeExtract %image %all 1'),
      { env: 'spv1.3' },
    );
    expect([result.changed, result.remarks]).toEqual([false, ['row-needed-whole']]);
  });
});

describe('interpolate-fixup', () => {
  const interpolating = (value: string) =>
    optimized(
      '--interpolate-fixup',
      resourceShader({
        header: 'OpCapability InterpolationFunction',
        main: `%v = OpLoad %v4float %in_v4float\n%value = ${value}
          %r = OpExtInst %float %glsl InterpolateAtSample %value %i
          OpStore %out_float %r`,
      }),
      { skipValidation: true },
    );

  it('points to a component of the input', () => {
    const { text } = interpolating('OpCompositeExtract %float %v 2');
    expect(text).toMatch(/(%\d+) = OpAccessChain %input_float %in_v4float %uint_2\n.* InterpolateAtSample \1 %i/);
  });

  it('declines a computed value', () => {
    const result = interpolating('OpDot %float %v %v');
    expect([result.changed, result.remarks]).toEqual([false, ['interpolant-is-no-input']]);
  });
});

describe('dedupe-interlock-invocation', () => {
  const [BEGIN, END] = ['OpBeginInvocationInterlockEXT', 'OpEndInvocationInterlockEXT'];
  const LOCKED = `${BEGIN}\nOpStore %word %i\n${END}`;
  const locking = (main: string) =>
    legalized(
      '--dedupe-interlock-invocation',
      resourceShader({
        header: 'OpCapability FragmentShaderPixelInterlockEXT\nOpExtension "SPV_EXT_fragment_shader_interlock"',
        modes: 'OpExecutionMode %main PixelInterlockOrderedEXT',
        main: `%word = OpAccessChain %to_word %buffer %int_0 %int_0\n${main}`,
      }),
      // `verify` tells the wider section apart.
      { skipValidation: true },
    );

  it('joins sections in one block', () => {
    const store = 'OpStore %word %i';
    expect(locking(`${LOCKED}\n${LOCKED}`).block('%entry').slice(3)).toEqual([BEGIN, store, store, END, 'OpReturn']);
  });

  it('surrounds a selection', () => {
    const result = locking(branches(LOCKED));
    expect([result.block('%entry').at(-3), result.block('%join')[0], result.count(BEGIN), result.count(END)]).toEqual([
      BEGIN,
      END,
      1,
      1,
    ]);
  });

  it('surrounds a loop, though its body runs on each path', () => {
    const result = locking(`OpBranch %loop\n%loop = OpLabel\n${LOCKED}
      OpLoopMerge %after %loop None\nOpBranchConditional %false %loop %after\n%after = OpLabel`);
    expect([result.block('%entry').at(-2), result.block('%after')[0]]).toEqual([BEGIN, END]);
  });

  it('leaves one section that every invocation runs', () => {
    expect(locking(`${branches('')}\n${LOCKED}`).changed).toBe(false);
  });
});

describe('fix-opextinst-opcodes', () => {
  it('marks just the instructions that look ahead', () => {
    const globals = `${SHADER_DEBUG_INFO.globals}
      %early = OpExtInst %void %dbg DebugTypeFunction %uint_0 %late
      %late = OpExtInstWithForwardRefsKHR %void %dbg DebugTypeVector %basic %uint_2`;
    const source = resourceShader({ ...SHADER_DEBUG_INFO, globals, main: '' });
    const result = optimized('--fix-opextinst-opcodes', source, { skipValidation: true });
    const opcodes = ['%early', '%late', '%basic'].map((id) => result.def(id)!.split(' ')[0]);
    expect(opcodes).toEqual(['OpExtInstWithForwardRefsKHR', 'OpExtInst', 'OpExtInst']);
    expect(result.text).toContain('OpExtension "SPV_KHR_relaxed_extended_instruction"');
  });
});
