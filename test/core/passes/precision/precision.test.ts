import { describe, expect, it } from 'vitest';
import { optimize, verifyBehaviour } from '../../../../src/core';
import { writeBinary } from '../../../../src/core/spirv/binary';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { forLoop, TEXTURES, UNKNOWNS } from '../../../support/snippets';
import { spirvValComplaint } from '../../../support/spirv-val';

const BOTH = '--relax-float-ops --convert-relaxed-to-half';
const INTERFACE = ['int', 'float', 'v4float']
  .map((type, i) => `OpDecorate %in_${type} Location ${i}\nOpDecorate %out_${type} Location ${i}`)
  .join('\n');

/** The passes change results on purpose, so only validity is asked for, by Vulkan's rules. */
function run(flags: string, main: string, parts: Partial<ShaderParts> = {}) {
  const source = shader({
    ...parts,
    decorations: `OpDecorate %in_int Flat\n${INTERFACE}\n${parts.decorations ?? ''}`,
    main: `${UNKNOWNS}\n%x = OpLoad %float %in_float\n%v = OpLoad %v4float %in_v4float\n${main}\nOpReturn`,
  });
  const result = optimized(flags, source, { skipValidation: true });
  expect(spirvValComplaint(result.words, 'vulkan1.1')).toBeUndefined();
  const widthOf = (name: string): number => {
    const [op, first] = result.def(name)!.split(' ');
    return op === 'OpTypeFloat' ? Number(first) : widthOf(first);
  };
  const relaxed = [...result.text.matchAll(/(%\w+)(?: \d+)? RelaxedPrecision/g)].map(([, name]) => name);
  return { ...result, source, widthOf, relaxed };
}

const marks = (...names: string[]) => names.map((name) => `OpDecorate %${name} RelaxedPrecision`).join('\n');
const SQUARE = '%root = OpExtInst %float %glsl Sqrt %x\n%y = OpFMul %float %root %root\nOpStore %out_float %y';

describe('--relax-float-ops', () => {
  it('marks float operations and comparisons, but no integer, variable or bit cast', () => {
    const main = `${SQUARE}\n%less = OpFOrdLessThan %bool %x %y\n%bits = OpBitcast %float %n`;
    expect(run('--relax-float-ops', main).relaxed).toEqual(['%x', '%v', '%root', '%y', '%less']);
  });

  it.each([
    ['OpDecorate %y NoContraction', 'precise-operation'],
    ['OpDecorate %out_float Invariant', 'feeds-invariant'],
  ])('leaves all that feeds %s', (decorations, remark) => {
    const { relaxed, remarks } = run('--relax-float-ops', SQUARE, { decorations });
    expect(relaxed).toEqual(['%v']);
    expect(remarks).toEqual([remark, remark, remark]);
  });
});

describe('--convert-relaxed-to-half', () => {
  it('converts a chain at its ends only, and leaves what is not relaxed', () => {
    const main = `${SQUARE}\n%z = OpFAdd %float %y %float_1\nOpStore %out_float %z`;
    const { widthOf, count, relaxed } = run('--convert-relaxed-to-half', main, {
      decorations: marks('root', 'y', 'in_float'),
    });
    expect(['%x', '%root', '%y', '%z'].map(widthOf)).toEqual([32, 16, 16, 32]);
    expect(count('OpFConvert')).toBe(2);
    expect(relaxed).toEqual([]);
  });

  it('needs no Float16 where nothing is converted', () => {
    expect(run('--convert-relaxed-to-half', SQUARE, { decorations: marks('x') }).text).not.toContain('Float16');
  });

  it('leaves the halves of a module without marks', () => {
    const main = '%h = OpFConvert %half %x\n%wide = OpFConvert %float %h\n%less = OpFOrdLessThan %bool %wide %float_1';
    const parts = { header: 'OpCapability Float16', globals: '%half = OpTypeFloat 16' };
    expect(run('--convert-relaxed-to-half', main, parts)).toMatchObject({
      changed: false,
      remarks: ['nothing-relaxed'],
    });
  });

  it('keeps a loop in halves, and computes the same where they are exact', () => {
    const phis = '%sum = OpPhi %float %float_0 %entry %added %continue';
    const loop = forLoop('%added = OpFAdd %float %sum %float_3', { phis, limit: '%int_4' });
    const { widthOf, block, source } = run(BOTH, `${loop}\nOpStore %out_float %sum`);
    expect(['%sum', '%added'].map(widthOf)).toEqual([16, 16]);
    expect(block('%body').join()).not.toContain('OpFConvert');
    const input = writeBinary(assemble(source, { targetEnv: 'spv1.3' }).words);
    const output = optimize(input, BOTH.split(' ')).binary;
    expect(verifyBehaviour(input, output, { inputs: 4 }).verdict).toBe('same');
  });

  it('converts matrices by columns, also around a loop, and leaves structs', () => {
    const phis = '%m = OpPhi %mat %start %entry %product %continue\n%same = OpPhi %mat %start %entry %same %continue';
    const main = `
      %start = OpCompositeConstruct %mat %v %v %v %v
      ${forLoop('%product = OpMatrixTimesMatrix %mat %m %same', { phis })}
      %held = OpCompositeConstruct %Holder %m
      %column = OpCompositeExtract %v4float %held 0 1
      %out = OpMatrixTimesVector %v4float %m %column
      OpStore %out_v4float %out`;
    const { widthOf, remarks } = run(BOTH, main, {
      globals: '%mat = OpTypeMatrix %v4float 4\n%Holder = OpTypeStruct %mat',
    });
    expect(['%m', '%product', '%column', '%out'].map(widthOf)).toEqual([16, 16, 32, 16]);
    expect(remarks).toEqual(['no-half-form']);
  });

  it('gives images, derivatives and calls 32 bits', () => {
    const main = `
      ${SQUARE}
      %at = OpCompositeConstruct %v2float %y %y
      %handle = OpLoad %sampled %texture
      %texel = OpImageSampleImplicitLod %v4float %handle %at Bias %y
      %slope = OpDPdx %float %y
      %called = OpFunctionCall %float %scale %slope
      %parts = OpExtInst %Parts %glsl ModfStruct %y
      %out = OpVectorTimesScalar %v4float %texel %called
      OpStore %out_v4float %out`;
    const { widthOf, def } = run(BOTH, main, {
      decorations: ['texture', 'picture', 'sampler']
        .map((name, i) => `OpDecorate %${name} DescriptorSet 0\nOpDecorate %${name} Binding ${i}`)
        .join('\n'),
      globals: `${TEXTURES}
        %factor = OpSpecConstant %float 2
        %Parts = OpTypeStruct %float %float
        %fn_scale = OpTypeFunction %float %float`,
      functions: `
        %scale = OpFunction %float None %fn_scale
        %given = OpFunctionParameter %float
        %first = OpLabel
        %local = OpVariable %local_float Function
        %scaled = OpFMul %float %given %factor
        OpReturnValue %scaled
        OpFunctionEnd`,
    });
    const [, , , coordinate, , bias] = def('%texel')!.split(' ');
    expect([coordinate, bias, '%texel', '%slope'].map(widthOf)).toEqual([32, 32, 32, 32]);
    expect(['%at', '%out', '%scaled'].map(widthOf)).toEqual([16, 16, 16]);
  });

  it('carries halves through what rounds nothing', () => {
    const choose = (other: string) => `${SQUARE}\n%z = OpSelect %float %c %y ${other}\nOpStore %out_float %z`;
    const widths = ['%float_1', '%x'].map((other) =>
      run('--convert-relaxed-to-half', choose(other), { decorations: marks('y') }).widthOf('%z'),
    );
    expect(widths).toEqual([16, 32]);
  });

  it.each([
    ['1e-10', '', 'constant-out-of-range'],
    ['70000', '', 'constant-out-of-range'],
    ['2', 'OpDecorate %y NoContraction', 'precise-operation'],
    ['2', 'OpDecorate %out_float Invariant', 'feeds-invariant'],
  ])('declines a sum with %s %s', (number, decoration, remark) => {
    const { widthOf, remarks, relaxed } = run(
      '--convert-relaxed-to-half',
      '%y = OpFAdd %float %x %k\nOpStore %out_float %y',
      { globals: `%k = OpConstant %float ${number}`, decorations: `${marks('y')}\n${decoration}` },
    );
    expect([widthOf('%y'), remarks]).toEqual([32, [remark]]);
    expect(relaxed).toEqual(remark === 'feeds-invariant' ? ['%y'] : []);
  });
});
