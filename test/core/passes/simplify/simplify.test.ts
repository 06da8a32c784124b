import { describe, expect, it } from 'vitest';
import { RULES } from '../../rules/all-rules';
import { optimized, shader, type FixtureOptions, type ShaderParts } from '../../../support/passes';

const X = '%x = OpLoad %float %in_float\n%n = OpLoad %int %in_int';

function simplified(main: string, parts: Partial<ShaderParts> = {}, options?: FixtureOptions) {
  return optimized('--simplify-instructions', shader({ ...parts, main: `${X}\n${main}\nOpReturn` }), options);
}

const ADD_ZERO = '%r = OpFAdd %float %float_0 %x\nOpStore %out_float %r';
const TWO_FACTORS = '%inner = OpFMul %float %x %float_2\n%r = OpFMul %float %inner %float_3\nOpStore %out_float %r';

describe('names and decorations', () => {
  it('do not move to the value that replaces a result', () => {
    const { text } = simplified(ADD_ZERO, { debug: 'OpName %r "sum"', decorations: 'OpDecorate %r RelaxedPrecision' });
    expect(text).toContain('OpStore %out_float %x');
    expect(text).not.toMatch(/RelaxedPrecision|OpName|OpFAdd/);
  });

  it('stay on the value that replaces a result', () => {
    const { text } = simplified(ADD_ZERO, { debug: 'OpName %x "x"', decorations: 'OpDecorate %x RelaxedPrecision' });
    expect(text).toMatch(/OpName %x "x"\nOpDecorate %x RelaxedPrecision/);
  });

  it('are dropped from a group, which keeps its other targets', () => {
    const decorations = 'OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup\nOpGroupDecorate %group %r %n';
    expect(simplified(ADD_ZERO, { decorations }).text).toContain('OpGroupDecorate %group %n\n');
  });

  it('keep an operand at full precision when its operation joins a relaxed one', () => {
    const outer = 'OpDecorate %r RelaxedPrecision';
    const mixed = simplified(TWO_FACTORS, { decorations: outer });
    expect([mixed.count('OpFMul'), mixed.count('RelaxedPrecision')]).toEqual([1, 0]);
    const relaxed = simplified(TWO_FACTORS, { decorations: `${outer}\nOpDecorate %inner RelaxedPrecision` });
    expect([relaxed.count('OpFMul'), relaxed.count('RelaxedPrecision')]).toEqual([1, 1]);
  });

  it.each(['NoSignedWrap', 'NoUnsignedWrap'])('do not promise %s of new operands', (decoration) => {
    const main = '%inner = OpISub %int %n %int_3\n%r = OpIAdd %int %inner %int_1\nOpStore %out_int %r';
    const { count } = simplified(main, { decorations: `OpDecorate %r ${decoration}` }, { env: 'spv1.4' });
    expect([count('OpISub'), count(decoration)]).toEqual([0, 0]);
  });
});

describe('NonUniform', () => {
  const decorated = (...ids: string[]) => ({
    header: 'OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"',
    decorations: ids.map((id) => `OpDecorate ${id} NonUniform`).join('\n'),
  });

  it.each(['OpCopyObject %int %n', 'OpIAdd %int %n %int_0', 'OpSelect %int %true %n %int_1'])(
    'keeps %s',
    (operation) => {
      const main = `%r = ${operation}\nOpStore %out_int %r`;
      expect(simplified(main, decorated('%r'))).toMatchObject({ changed: false, remarks: ['non-uniform'] });
      expect(simplified(main, decorated('%r', '%n')).def('%r')).toBeUndefined();
    },
  );

  it('is not looked through', () => {
    const main = '%inner = OpIAdd %int %n %int_1\n%r = OpISub %int %inner %int_1\nOpStore %out_int %r';
    expect(simplified(main, decorated('%inner')).changed).toBe(false);
  });

  it('does not hold back a constant', () => {
    expect(simplified('%r = OpIAdd %int %int_1 %int_2\nOpStore %out_int %r', decorated('%r')).text).toContain(
      'OpStore %out_int %int_3',
    );
  });
});

describe('float rules yield', () => {
  const under = (mode: string, main: string, capability = mode.split(' ')[0]) =>
    simplified(
      main,
      { header: `OpCapability ${capability}`, debug: `OpExecutionMode %main ${mode}` },
      { env: 'spv1.4' },
    );

  it('to nothing by default, and say when they are inexact', () => {
    expect(simplified(ADD_ZERO).rules).toContain('float-add-zero');
    expect(RULES.find(({ name }) => name === 'float-add-zero')?.inexact).toBe(true);
    expect(RULES.find(({ name }) => name === 'identity-operand')?.inexact).toBeUndefined();
  });

  it.each([
    ['%r', ADD_ZERO],
    ['%r', TWO_FACTORS],
    ['%inner', TWO_FACTORS],
  ])('to NoContraction on %s', (id, main) => {
    const result = simplified(main, { decorations: `OpDecorate ${id} NoContraction` });
    expect(result).toMatchObject({ changed: false, remarks: ['no-contraction'] });
  });

  it('not to NoContraction on an operand that stays as the result', () => {
    const main =
      '%inner = OpExtInst %float %glsl Ceil %x\n%r = OpExtInst %float %glsl Floor %inner\nOpStore %out_float %r';
    expect(simplified(main, { decorations: 'OpDecorate %inner NoContraction' }).rules).toEqual(['already-whole']);
  });

  it('to NoContraction on a vector operation of which one component is used', () => {
    const main = `%v = OpLoad %v4float %in_v4float
      %inner = OpVectorTimesScalar %v4float %v %x
      %r = OpCompositeExtract %float %inner 1`;
    expect(simplified(main, { decorations: 'OpDecorate %inner NoContraction' }).changed).toBe(false);
  });

  it.each(['SignedZeroInfNanPreserve', 'DenormPreserve', 'DenormFlushToZero', 'RoundingModeRTE', 'RoundingModeRTZ'])(
    'to %s of their width',
    (mode) => {
      expect(under(`${mode} 32`, ADD_ZERO)).toMatchObject({ changed: false, remarks: ['float-controls'] });
      expect(under(`${mode} 64`, ADD_ZERO).changed).toBe(true);
    },
  );

  const fastMath = (parts: Partial<ShaderParts>) =>
    simplified(ADD_ZERO, { header: 'OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"', ...parts });

  it('to FPFastMathMode without the flag that they need', () => {
    expect(fastMath({ decorations: 'OpDecorate %r FPFastMathMode NotNaN' }).remarks).toEqual(['fast-math-flags']);
    expect(fastMath({ decorations: 'OpDecorate %r FPFastMathMode NSZ' }).changed).toBe(true);
  });

  it('to FPFastMathDefault, unless a decoration overrides it', () => {
    const debug = (flags: string) => `OpExecutionModeId %main FPFastMathDefault %float ${flags}`;
    expect(fastMath({ debug: debug('%uint_3') }).changed).toBe(false);
    expect(fastMath({ debug: debug('%uint_4') }).changed).toBe(true);
    expect(fastMath({ debug: debug('%uint_0'), decorations: 'OpDecorate %r FPFastMathMode NSZ' }).changed).toBe(true);
  });

  it('in a kernel, unless they are exact', () => {
    const { def } = optimized(
      '--simplify-instructions',
      `OpCapability Kernel
      OpCapability Addresses
      OpCapability Linkage
      OpMemoryModel Physical64 OpenCL
      %float = OpTypeFloat 32
      %zero = OpConstant %float 0
      %one = OpConstant %float 1
      %signature = OpTypeFunction %float %float
      %f = OpFunction %float None %signature
      %x = OpFunctionParameter %float
      %entry = OpLabel
      %product = OpFMul %float %x %one
      %sum = OpFAdd %float %product %zero
      OpReturnValue %sum
      OpFunctionEnd`,
    );
    expect(def('%sum')).toBe('OpFAdd %float %x %zero');
  });
});

describe('what a module may hold', () => {
  const SCALED = `%odd = OpIEqual %bool %n %int_1
    %gain = OpSelect %float %odd %float_3 %float_2
    %r = OpVectorTimesScalar %v4float %base %gain
    OpStore %out_v4float %r`;
  const globals = '%base = OpConstantComposite %v4float %float_1 %float_2 %float_3 %float_4';

  it('has a scalar condition for vectors only from SPIR-V 1.4', () => {
    expect(simplified(SCALED, { globals }, { env: 'spv1.3' }).changed).toBe(false);
    expect(simplified(SCALED, { globals }, { env: 'spv1.4' }).def('%r')).toMatch(/^OpSelect %v4float %odd/);
  });

  it.each([
    ['OpTypeFloat 16', 'OpFConvert %narrow %float_1'],
    ['OpTypeInt 16 1', 'OpSConvert %narrow %int_1'],
  ])('has no constant of a storage-only %s', (type, conversion) => {
    const result = simplified(`%r = ${conversion}\nOpStore %out_narrow %r`, {
      header: 'OpCapability StorageInputOutput16',
      interface: '%out_narrow',
      globals: `%narrow = ${type}\n%p = OpTypePointer Output %narrow\n%out_narrow = OpVariable %p Output`,
    });
    expect(result).toMatchObject({ changed: false, remarks: ['storage-only-type'] });
  });

  it('keeps the consumer of an OpSampledImage in its block', () => {
    const sampled = (between: string) =>
      simplified(
        `%t = OpLoad %image %texture
        %s = OpLoad %sampler %smp
        %both = OpSampledImage %combined %t %s
        %r = OpCopyObject %combined %both
        ${between}
        %texel = OpImageSampleImplicitLod %v4float %r %x`,
        {
          header: 'OpCapability Sampled1D',
          globals: `%image = OpTypeImage %float 1D 0 0 0 1 Unknown
            %sampler = OpTypeSampler
            %combined = OpTypeSampledImage %image
            %p_image = OpTypePointer UniformConstant %image
            %p_sampler = OpTypePointer UniformConstant %sampler
            %texture = OpVariable %p_image UniformConstant
            %smp = OpVariable %p_sampler UniformConstant`,
        },
      );
    expect(sampled('').def('%r')).toBeUndefined();
    expect(sampled('OpBranch %next\n%next = OpLabel').remarks).toEqual(['sampled-image']);
  });

  it('leaves specialization constants open', () => {
    const main = '%r = OpIMul %int %n %spec\n%s = OpIAdd %int %spec %int_1';
    expect(simplified(main, { globals: '%spec = OpSpecConstant %int 1' }).changed).toBe(false);
  });

  it.each([
    ['OpConstantNull %list', '%list = OpTypeArray %int %length', '0'],
    ['OpUndef %list', '%list = OpTypeArray %int %length', '0'],
    ['OpConstantNull %list', '%inner = OpTypeArray %int %length\n%list = OpTypeStruct %inner', '0 0'],
  ])('does not list the elements of a specialized array in %s', (base, types, path) => {
    const globals = `%length = OpSpecConstant %uint 1\n${types}\n%base = ${base}`;
    const main = `%r = OpCompositeInsert %list %n %base ${path}\n%s = OpCompositeInsert %list %int_1 %base ${path}`;
    expect(simplified(main, { globals }).changed).toBe(false);
  });
});

describe('phis', () => {
  const loop = (phis: string, body: string) => `
    OpBranch %header
    %header = OpLabel
    ${phis}
    %more = OpSLessThan %bool %n %int_3
    OpLoopMerge %done %latch None
    OpBranchConditional %more %latch %done
    %latch = OpLabel
    ${body}
    OpBranch %header
    %done = OpLabel
    OpStore %out_int %phi`;

  it('are revisited when the value on a back edge simplifies', () => {
    const { text } = simplified(loop('%phi = OpPhi %int %n %entry %next %latch', '%next = OpIMul %int %phi %int_1'));
    expect(text).toContain('OpStore %out_int %n');
  });

  it('keep an undef where the other value is not yet defined', () => {
    const main = loop('%phi = OpPhi %int %undef %entry %next %latch', '%next = OpIMul %int %n %n');
    expect(simplified(main, { globals: '%undef = OpUndef %int' }).changed).toBe(false);
  });

  it('stay in an unreachable loop, where a value would come to define itself', () => {
    const main = `OpReturn
      %header = OpLabel
      %phi = OpPhi %int %next %header
      %next = OpIAdd %int %phi %int_1
      OpLoopMerge %done %header None
      OpBranch %header
      %done = OpLabel`;
    expect(simplified(main).changed).toBe(false);
  });
});

describe('the pass', () => {
  it('removes the code and the constants that its rewrites leave unused, and no others', () => {
    const main = `%unused = OpIMul %int %n %n
      %square = OpFMul %float %x %x
      %sum = OpFAdd %float %seven %float_1
      %zero = OpFSub %float %sum %sum
      %r = OpFMul %float %square %zero
      OpStore %out_float %r`;
    const { block, text } = simplified(main, { globals: '%seven = OpConstant %float 7' });
    expect(block('%entry')).toEqual([
      '%n = OpLoad %int %in_int',
      '%unused = OpIMul %int %n %n',
      'OpStore %out_float %float_0',
      'OpReturn',
    ]);
    expect(text).not.toMatch(/OpConstant %float [78]/);
  });

  it('leaves an operand that it does not change in its place', () => {
    const main = '%u = OpBitcast %uint %n\n%r = OpIAdd %int %int_3 %u\nOpStore %out_int %r';
    expect(simplified(main).def('%r')).toBe('OpIAdd %int %int_3 %n');
  });

  it('keeps a volatile load whose value it no longer needs', () => {
    const main = '%v = OpLoad %int %in_int Volatile\n%r = OpIMul %int %v %int_0\nOpStore %out_int %r';
    expect(simplified(main).def('%v')).toBeDefined();
  });

  it('swaps the weights of a branch with its targets', () => {
    const { text } = simplified(
      `%bits = OpIEqual %bool %n %int_1
      %either = OpLogicalOr %bool %bits %spec
      %not = OpLogicalNot %bool %either
      OpSelectionMerge %merge None
      OpBranchConditional %not %then %merge 9 1
      %then = OpLabel
      OpBranch %merge
      %merge = OpLabel`,
      { globals: '%spec = OpSpecConstantTrue %bool' },
    );
    expect(text).toContain('OpBranchConditional %either %merge %then 1 9');
  });

  it('says why it left an operation on constants', () => {
    expect(simplified('%r = OpSDiv %int %int_1 %int_0').remarks).toEqual(['no-single-result']);
  });

  it('resolves every read of a long chain of inserts', () => {
    const length = 300;
    const places = Array.from({ length }, (_, i) => i);
    const main = [
      '%var = OpVariable %local_table Function',
      '%t0 = OpLoad %table %var',
      ...places.map(
        (i) => `%v${i} = OpLoad %int %in_int\n%t${i + 1} = OpCompositeInsert %table %v${i} %t${i} ${i % 2} ${i >> 1}`,
      ),
      ...places.map((i) => `%r${i} = OpCompositeExtract %int %t${length} ${i % 2} ${i >> 1}\nOpStore %out_int %r${i}`),
      `%last = OpCompositeExtract %int %t${length} 1 ${length - 1}\nOpStore %out_int %last\nOpReturn`,
    ].join('\n');
    const globals = `%length = OpConstant %uint ${length}
      %row = OpTypeArray %int %length
      %table = OpTypeArray %row %uint_2
      %local_table = OpTypePointer Function %table`;
    const { text, count, def } = optimized('--eliminate-insert-extract', shader({ main, globals }));
    expect(text.match(/(?<=OpStore %out_int )%v\d+/g)).toEqual(places.map((i) => `%v${i}`));
    expect(def('%last')).toBe(`OpCompositeExtract %int %t0 1 ${length - 1}`);
    expect(count('OpCompositeInsert')).toBe(0);
  });
});

describe('gathering the scalars of a product', () => {
  const INNER = '%v = OpLoad %v4float %in_v4float\n%inner = OpVectorTimesScalar %v4float %v %x';
  const OUTER = '%r = OpVectorTimesScalar %v4float %inner %x\nOpStore %out_v4float %r';

  it('leaves one operation on the vector', () => {
    const { count } = simplified(`${INNER}\n${OUTER}`);
    expect([count('OpVectorTimesScalar'), count('OpFMul')]).toEqual([1, 1]);
  });

  it('takes no work from another block, which may run less often', () => {
    expect(simplified(`${INNER}\nOpBranch %next\n%next = OpLabel\n${OUTER}`).changed).toBe(false);
  });

  it.each([
    ['%out_v4float Invariant', 'invariant'],
    ['%inner NoContraction', 'no-contraction'],
    ['%inner RelaxedPrecision', 'narrow-floats'],
  ])('yields to %s', (decoration, remark) => {
    const result = simplified(`${INNER}\n${OUTER}`, { decorations: `OpDecorate ${decoration}` });
    expect(result).toMatchObject({ changed: false, remarks: [remark] });
  });
});
