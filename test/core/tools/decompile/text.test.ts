import { describe, expect, it } from 'vitest';
import { assemble, decompile, verifyBehaviour } from '../../../../src/core';
import { hasTool } from '../../../support/tools';
import { compile } from './glsl';
import { shaderWith } from './shapes';

/** The statements of main, on one line, with each unnamed value as `_`. */
function body(...args: Parameters<typeof shaderWith>) {
  const text = decompile(shaderWith(...args));
  return /void main\(\) \{(.*?)\n\}/s.exec(text)![1].replace(/\s+/g, ' ').replace(/_\d+/g, '_').trim();
}

const named = (...names: string[]) => names.map((name) => `OpName %${name} "${name}"`).join('\n');

describe('expressions', () => {
  it('takes its signedness from the opcode, not from the types', () => {
    expect(body('%a = OpShiftRightArithmetic %uint %x %one\n%result = OpSDiv %uint %a %seven')).toBe(
      'data.m1 = uint((int(data.m0) >> 1) / 7);',
    );
    expect(body('%a = OpShiftRightLogical %uint %x %one\n%result = OpUDiv %uint %a %seven')).toBe(
      'data.m1 = (data.m0 >> 1) / 7u;',
    );
  });

  it('keeps the grouping of an operator with itself', () => {
    expect(body('%a = OpISub %uint %x %one\n%result = OpISub %uint %seven %a')).toBe('data.m1 = 7u - (data.m0 - 1u);');
    expect(body('%a = OpISub %uint %x %one\n%result = OpISub %uint %a %seven')).toBe('data.m1 = data.m0 - 1u - 7u;');
  });

  it('does not move a load across a store that may change it', () => {
    expect(body('OpStore %in %one\n%result = OpIAdd %uint %x %seven')).toBe(
      'uint _ = data.m0; data.m0 = 1u; data.m1 = _ + 7u;',
    );
  });

  it('does not put an effect where it may be skipped, or beside a read', () => {
    const add = '%old = OpAtomicIAdd %uint %out %one %zero %one\n';
    expect(body(`%c = OpIEqual %bool %x %one\n${add}%result = OpSelect %uint %c %old %zero`)).toContain(
      'uint _ = atomicAdd(',
    );
    expect(body(`${add}%y = OpLoad %uint %out\n%result = OpIAdd %uint %y %old`)).toContain('uint _ = atomicAdd(');
    expect(body(`${add}%result = OpIAdd %uint %seven %old`)).toContain('data.m1 = 7u + atomicAdd(');
  });

  it('writes floats with the fewest digits that give their bits', () => {
    const stored = (literal: string) =>
      /\* (.*)\);/.exec(
        body(
          '%f = OpBitcast %float %x\n%g = OpFMul %float %f %k\n%result = OpBitcast %uint %g',
          `%k = OpConstant %float ${literal}`,
        ),
      )![1];
    expect(['0.1', '16777216', '-0.0', '0x1p-149', '3.40282347e38', '0x1p+128'].map(stored)).toEqual([
      '0.1',
      '16777216.0',
      '-0.0',
      '1e-45',
      '3.4028235e38',
      'uintBitsToFloat(0x7F800000u)',
    ]);
  });

  it('marks only a result that is precise', () => {
    const code = '%f = OpBitcast %float %x\n%g = OpFMul %float %f %f\n%result = OpBitcast %uint %g';
    expect(body(code, '', 'OpDecorate %g NoContraction')).toContain('precise float _ = _ * _;');
    expect(body(code)).not.toContain('precise');
  });

  it('computes in high precision from a relaxed operand, unless the result is relaxed too', () => {
    const code = '%result = OpIMul %uint %x %x';
    expect(body(code, '', 'OpDecorate %x RelaxedPrecision')).toContain('__highp(_) * _');
    expect(body(code, '', 'OpDecorate %x RelaxedPrecision\nOpDecorate %result RelaxedPrecision')).not.toContain(
      '__highp',
    );
  });

  it('does not let the compiler fold the modulo of a negative literal as a remainder', () => {
    const modulo = (literal: number) => body('%result = OpSMod %uint %k %seven', `%k = OpConstant %int ${literal}`);
    expect(modulo(-9)).toContain('__OpSMod');
    expect(modulo(9)).toContain('9 % 7');
  });

  it('knows which built-ins GLSL makes relaxed', () => {
    const scaled = (builtIn: string) =>
      body(
        '%v = OpLoad %uint %own\n%result = OpIMul %uint %v %seven',
        '%pIn = OpTypePointer Input %uint\n%own = OpVariable %pIn Input',
        `OpDecorate %own BuiltIn ${builtIn}`,
      );
    expect(scaled('SubgroupSize')).toContain('__highp(gl_SubgroupSize) * 7u');
    expect(scaled('LocalInvocationIndex')).toContain('= gl_LocalInvocationIndex * 7u');
  });

  it('shows what is dead', () => {
    expect(body('%dead = OpIMul %uint %x %seven\n%result = OpCopyObject %uint %one')).toBe(
      'uint _ = data.m0 * 7u; data.m1 = 1u;',
    );
  });
});

const SWAP = `OpBranch %head
%head = OpLabel
%a = OpPhi %uint %x %entry %b %head
%b = OpPhi %uint %seven %entry %a %head
%i = OpPhi %uint %zero %entry %next %head
%next = OpIAdd %uint %i %one
%more = OpULessThan %bool %next %seven
OpLoopMerge %done %head None
OpBranchConditional %more %head %done
%done = OpLabel
%scaled = OpIMul %uint %a %i
%result = OpISub %uint %scaled %b`;

const LEAVES_FROM_SWITCH = `OpBranch %head
%head = OpLabel
%i = OpPhi %uint %zero %entry %next %latch
OpLoopMerge %done %latch None
OpBranch %choose
%choose = OpLabel
%sum = OpIAdd %uint %i %x
%low = OpBitwiseAnd %uint %sum %seven
OpSelectionMerge %after None
OpSwitch %low %after 3 %leave 4 %first 5 %second
%leave = OpLabel
OpBranch %done
%first = OpLabel
OpBranch %second
%second = OpLabel
%which = OpPhi %uint %one %choose %seven %first
OpStore %in %which
OpBranch %after
%after = OpLabel
OpBranch %latch
%latch = OpLabel
%next = OpIAdd %uint %i %one
OpBranch %head
%done = OpLabel
%result = OpCopyObject %uint %i`;

const WITHOUT_A_WORD = `%f = OpConvertUToF %float %x
%rest = OpFRem %float %f %third
%folded = OpFSub %float %nearOne %unit
%sum = OpFAdd %float %rest %folded
%differs = OpFOrdNotEqual %bool %sum %f
%bits = OpBitcast %uint %folded
%positive = OpShiftRightLogical %uint %x %one
%signed = OpSRem %uint %positive %seven
%flag = OpSelect %uint %differs %seven %one
%both = OpIAdd %uint %flag %signed
%result = OpIAdd %uint %both %bits`;
const LITERALS = `%third = OpConstant %float 0.3\n%nearOne = OpConstant %float 1.0000001\n%unit = OpConstant %float 1`;

describe.skipIf(!hasTool('glslangValidator'))('what no compiler of GLSL writes', () => {
  it.each([
    ['phis that swap', shaderWith(SWAP), 'a_next'],
    ['a switch that leaves its loop, and falls into a phi', shaderWith(LEAVES_FROM_SWITCH), 'leave_'],
    ['instructions that GLSL lacks, and arithmetic on literals', shaderWith(WITHOUT_A_WORD, LITERALS), '__OpFRem('],
  ])('%s', (_, source, sign) => {
    const binary = assemble(
      source.replace(
        'OpName',
        source.includes('%head') ? `${named(source.includes('%a =') ? 'a' : 'i')}\nOpName` : 'OpName',
      ),
      { targetEnv: 'vulkan1.0' },
    );
    const text = decompile(binary);
    expect(text).toContain(sign);
    expect(verifyBehaviour(binary, compile(text, 'comp')), text).toMatchObject({ verdict: 'same' });
  });

  it('keeps names and strings from becoming code', () => {
    const names = [
      'float',
      'gl_Position',
      'a;\n#error b',
      'max',
      'same',
      'same',
      '_9',
      '__x',
      '1st',
      '*/ é',
      'main',
      'data',
    ];
    const code = names
      .map((_, i) => `%n${i + 1} = OpExtInst %uint %glsl UMax ${i ? `%n${i}` : '%x'} %seven`)
      .join('\n');
    const source = shaderWith(
      `${code}\n%result = OpCopyObject %uint %n${names.length}`,
      '',
      names.map((name, i) => `OpName %n${i + 1} "${name}"`).join('\n'),
    );
    const binary = assemble(source.replace('"main"', '"a\\"\n#error c\\\\"'), { targetEnv: 'vulkan1.0' });
    const text = decompile(binary);
    expect(text).toMatch(/uint float_ = max\(/);
    expect(text.match(/^#/gm)).toEqual(['#']);
    expect(verifyBehaviour(binary, compile(text, 'comp')), text).toMatchObject({ verdict: 'same' });
  });
});

describe('what does not compile', () => {
  it('has goto for a graph without structure', () => {
    const irreducible = `%c = OpIEqual %bool %x %one\nOpBranchConditional %c %left %right
      %left = OpLabel\nOpStore %in %one\nOpBranch %right
      %right = OpLabel\nOpBranchConditional %c %left %done\n%done = OpLabel\n%result = OpCopyObject %uint %x`;
    expect(body(irreducible)).toBe(
      'uint _ = data.m0; bool _ = _ == 1u; if (_) goto label_; goto label_; label_: if (_) goto label_; data.m1 = _; return; label_: data.m0 = 1u; goto label_;',
    );
  });

  it('marks a layout that GLSL cannot state', () => {
    const odd = shaderWith('%result = OpCopyObject %uint %x').replace('1 Offset 4', '1 Offset 6');
    expect(decompile(odd)).toContain('__explicit_layout');
    expect(decompile(odd.replace('Offset 6', 'Offset 8'))).toMatch(
      /layout\(binding = 0\) buffer .*layout\(offset = 8\) uint m1;/s,
    );
  });
});
