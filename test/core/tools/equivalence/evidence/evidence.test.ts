import { describe, expect, it } from 'vitest';
import { verifyBehaviour } from '../../../../../src/core';
import { given, kernel, loop, type KernelParts } from '../../../exec/support';

const verdictOf = (a: string, b: string, parts: Omit<KernelParts, 'main'> = {}) =>
  verifyBehaviour(kernel({ ...parts, main: a }), kernel({ ...parts, main: b }));

const constants = (...numbers: number[]) => numbers.map((n) => `%k${n} = OpConstant %uint ${n}`).join('  ');

/** Writes `%n`, and then runs `body` if `%c` holds. */
const guarded = (condition: string, body = 'OpStore %out %u1', last = 'OpBranch %end') => `OpStore %out %n  ${condition}
  OpSelectionMerge %end None  OpBranchConditional %c %then %end
  %then = OpLabel  ${body}  ${last}  %end = OpLabel  OpReturn`;

/** No square leaves 3 when divided by 4, but only number theory says so. */
const NEVER = '%square = OpIMul %uint %m %m  %rest = OpBitwiseAnd %uint %square %u3  %c = OpIEqual %bool %rest %u3';

/** Enough blocks that one more is less than a tenth. */
const PADDING = Array.from({ length: 12 }, (_, i) => `OpBranch %pad${i}  %pad${i} = OpLabel`).join('  ');

const gapsOf = (verdict: ReturnType<typeof verdictOf>) =>
  verdict.verdict === 'inconclusive' ? verdict.gaps?.map(({ kind }) => kind) : verdict.verdict;

describe('the search finds a fault behind', () => {
  it.each([
    [
      'a linear equation',
      '%s = OpIMul %uint %m %k37  %t = OpIAdd %uint %s %k1001  %c = OpIEqual %bool %t %k457766',
      { globals: constants(37, 1001, 457766) },
    ],
    [
      'two conditions at once',
      `%s = OpIAdd %uint %m %k1001  %p = OpIEqual %bool %s %k457766  %t = OpISub %uint %n %m
       %q = OpIEqual %bool %t %k1001  %c = OpLogicalAnd %bool %p %q`,
      { globals: constants(1001, 457766) },
    ],
    [
      'a narrow range of a float, through a variable',
      `%s = OpFMul %float %x %f3  OpStore %kept %s  %t = OpLoad %float %kept  %d = OpFSub %float %t %far
       %e = OpExtInst %float %glsl FAbs %d  %c = OpFOrdLessThan %bool %e %tenth`,
      { globals: '%far = OpConstant %float 7777  %P = OpTypePointer Private %float  %kept = OpVariable %P Private' },
    ],
    [
      'the length of a buffer',
      '%s = OpArrayLength %uint %floats 0  %c = OpIEqual %bool %s %k777',
      { globals: constants(777) },
    ],
    [
      'a specialization constant',
      '%c = OpIEqual %bool %mode %k777',
      { decorations: 'OpDecorate %mode SpecId 3', globals: `${constants(777)}  %mode = OpSpecConstant %uint 0` },
    ],
  ])('%s', (_, condition, parts) => {
    expect(verdictOf(guarded(condition), guarded(condition, 'OpStore %out %u2'), parts).verdict).toBe('differs');
    expect(verdictOf(guarded(condition), guarded(condition), parts)).toMatchObject({
      verdict: 'same',
      coverage: { a: { covered: 3, blocks: 3 } },
    });
  });

  it('a case of a switch on a computed value', () => {
    const cases = (value: string) => `OpStore %out %n  %s = OpIMul %uint %m %u3  OpSelectionMerge %end None
      OpSwitch %s %end 30003 %then  %then = OpLabel  OpStore %out ${value}  OpBranch %end  %end = OpLabel  OpReturn`;
    expect(verdictOf(cases('%u1'), cases('%u2')).verdict).toBe('differs');
  });

  it('a value in a list that the user gave', () => {
    const main = guarded('%s = OpIAdd %uint %n %m  %c = OpIEqual %bool %s %k777');
    const [a, b] = [main, main.replace('%out %u1', '%out %u2')].map((code) =>
      kernel({ main: code, globals: constants(777) }),
    );
    expect(verifyBehaviour(a, b, { input: given(0, 0, 5, 6) }).verdict).toBe('differs');
  });

  it('a tie', () => {
    const choosing = (op: string) => `%s = OpIAdd %uint %m %k1001  %c = ${op} %bool %s %k457766
      %r = OpSelect %uint %c %u1 %u2  OpStore %out %r  OpReturn`;
    const parts = { globals: constants(1001, 457766) };
    expect(verdictOf(choosing('OpULessThan'), choosing('OpULessThanEqual'), parts).verdict).toBe('differs');
  });
});

describe('runs that agree are too little', () => {
  it('if over a tenth of either module did not run, which is named', () => {
    const [thin, plain] = [guarded(NEVER, 'OpLine %file 12 0  OpStore %out %u1'), 'OpStore %out %n  OpReturn'].map(
      (main) => kernel({ main }).replace('OpName', '%file = OpString "thin.comp"  OpName %main "main"  OpName'),
    );
    const gap = { kind: 'block', function: 'main', source: { file: 'thin.comp', line: 12 } };
    expect(verifyBehaviour(thin, thin)).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringMatching(/^only 2 of the 3 blocks .* of function main \(thin\.comp:12\)$/) as string,
    });
    expect(verifyBehaviour(thin, plain)).toHaveProperty('gaps.0', expect.objectContaining({ ...gap, module: 'a' }));
    expect(verifyBehaviour(plain, thin)).toHaveProperty('gaps.0', expect.objectContaining({ ...gap, module: 'b' }));
  });

  it('if a changed instruction did not run, however much else did', () => {
    const [a, b] = ['%u1', '%u2'].map((value) => guarded(`${PADDING}  ${NEVER}`, `OpStore %out ${value}`));
    expect(gapsOf(verdictOf(a, a))).toBe('same');
    expect(gapsOf(verdictOf(a, b))).toEqual(['change', 'change']);
  });

  it('if the user of a changed constant did not run', () => {
    const main = guarded(`${PADDING}  ${NEVER}`, 'OpStore %out %k');
    const [a, b] = [77, 78].map((value) => kernel({ main, globals: `%k = OpConstant %uint ${value}` }));
    expect(gapsOf(verifyBehaviour(a, b))).toContain('change');
  });

  it('if a changed instruction ran only where the output is undefined', () => {
    const [a, b] = ['OpIAdd', 'OpIMul'].map((op) =>
      guarded(
        `${PADDING}  %c = OpIEqual %bool %m %u0`,
        `%s = ${op} %uint %n %u3  %t = OpIAdd %uint %s %any  OpStore %out %t`,
      ),
    );
    expect(gapsOf(verdictOf(a, b))).toContain('change');
  });

  it('if a changed value never got out', () => {
    const [a, b] = ['OpIAdd', 'OpIMul'].map(
      (op) => `${NEVER}  %s = ${op} %uint %n %u3  %r = OpSelect %uint %c %s %m  OpStore %out %r  OpReturn`,
    );
    expect(gapsOf(verdictOf(a, b))).toEqual(['masked']);
  });

  it('if a changed value got out only in runs that are excused', () => {
    const [a, b] = ['OpIAdd', 'OpISub'].map(
      (op) => `%c = OpIEqual %bool %m %u1  %step = OpSelect %uint %c %u1 %u0  %s = ${op} %uint %n %step  OpStore %out %s
        %far = OpSelect %uint %c %u4 %u0  %p = OpAccessChain %P %pair %far  OpStore %p %n  OpReturn`,
    );
    const globals = `%Pair = OpTypeArray %uint %u2  %P = OpTypePointer Private %uint
      %PP = OpTypePointer Private %Pair  %pair = OpVariable %PP Private`;
    const [first, second] = [a, b].map((main) => kernel({ main, globals }));
    expect(gapsOf(verifyBehaviour(first, second, { inputs: 9 }))).toEqual(['masked']);
  });

  it('if comparisons that differ on a tie met none', () => {
    const [a, b] = ['OpULessThan', 'OpULessThanEqual'].map(
      (op) => `${NEVER}  %d = ${op} %bool %u3 %rest  %r = OpSelect %uint %d %n %m  OpStore %out %r  OpReturn`,
    );
    expect(gapsOf(verdictOf(a, b))).toEqual(['tie']);
  });
});

describe('agreement is too little', () => {
  const globals = '%P = OpTypePointer Private %uint  %v = OpVariable %P Private';
  /** `%zero` is always 0, though it is made from the input. */
  const verdictWith = (code: string, from: string, to: string) => {
    const main = `${NEVER}  %zero = OpSelect %uint %c %m %u0  ${code}  OpStore %out %r  OpReturn`;
    return gapsOf(verdictOf(main, main.replace(from, to), { globals }));
  };
  const BRANCH = 'OpSelectionMerge %end None  OpBranchConditional %c %end %then  %then = OpLabel';
  const LOAD = '%r = OpLoad %uint %v';

  it.each([
    [
      'for && made ||, where no input separates them',
      '%d = OpULessThan %bool %m %u2  %e = OpLogicalOr %bool %d %c  %f = OpLogicalAnd %bool %d %e  %r = OpSelect %uint %f %n %m',
      'OpLogicalAnd',
      'OpLogicalOr',
    ],
    ['for an operand that had one value', '%r = OpBitwiseXor %uint %zero %n', '%zero %n', '%u0 %n'],
    ['for a term that was always 0', '%s = OpIAdd %uint %n %zero  %r = OpNot %uint %s', 'Not %uint %s', 'Not %uint %n'],
    [
      'for a lost store of what was there',
      `OpStore %v %n  %s = OpIAdd %uint %n %zero  OpStore %v %s  ${LOAD}`,
      'OpStore %v %s',
      '',
    ],
    [
      'for a lost store that was overwritten on the ways taken',
      `OpStore %v %m  ${BRANCH}  OpStore %v %n  OpBranch %end  %end = OpLabel  ${LOAD}`,
      'OpStore %v %m',
      '',
    ],
  ])('%s', (_, code, from, to) => {
    expect(verdictWith(code, from, to)).toEqual(['unproven']);
  });

  it.each([
    [
      'an operand that varied',
      `OpStore %v %n  %s = OpLoad %uint %v  %r = OpNot %uint %s`,
      'Not %uint %s',
      'Not %uint %n',
    ],
    ['a forwarded constant', `OpStore %v %u2  %s = OpLoad %uint %v  %r = OpIAdd %uint %s %n`, '%s %n', '%u2 %n'],
    ['a term that is 0', '%s = OpIAdd %uint %n %u0  %r = OpNot %uint %s', 'Not %uint %s', 'Not %uint %n'],
    ['a store of what was loaded', `OpStore %v %n  %s = OpLoad %uint %v  OpStore %v %s  ${LOAD}`, 'OpStore %v %s', ''],
    [
      'a store that every way overwrites',
      `OpStore %v %m  ${BRANCH}  OpBranch %end  %end = OpLabel  OpStore %v %n  ${LOAD}`,
      'OpStore %v %m',
      '',
    ],
  ])('but not for %s', (_, code, from, to) => {
    expect(verdictWith(code, from, to)).toBe('same');
  });
});

describe('coverage', () => {
  const variable = { globals: '%P = OpTypePointer Private %uint  %v = OpVariable %P Private %u1' };
  const loaded = '%s = OpLoad %uint %v  %c = OpIEqual %bool %s %u2';

  it.each([
    ['behind a constant', guarded('%c = OpULessThan %bool %u2 %u1')],
    ['behind a variable that has one value', guarded(loaded)],
    ['that only says it is unreachable', guarded(NEVER, '', 'OpUnreachable')],
  ])('leaves out a block %s', (_, main) => {
    expect(verdictOf(main, main, variable)).toMatchObject({ verdict: 'same', coverage: { a: { blocks: 2 } } });
  });

  it.each([
    ['a variable that is also given an input', guarded(`OpStore %v %m  ${loaded}`), variable],
    ['a sum that rounding decides', guarded('%s = OpFAdd %float %tenth %f1  %c = OpFOrdEqual %bool %s %f1'), {}],
    [
      'a specialization constant that sizes an array',
      guarded('%c = OpIEqual %bool %size %u2'),
      {
        decorations: 'OpDecorate %size SpecId 0',
        globals: '%size = OpSpecConstant %uint 1  %A = OpTypeArray %uint %size',
      },
    ],
  ])('counts a block behind %s', (_, main, parts) => {
    expect(verdictOf(main, main, parts).coverage.a.blocks).toBe(3);
  });

  it.each([
    ['OpUMod %uint %m %u3', 2],
    ['OpUMod %uint %m %u4', 3],
    ['OpBitwiseAnd %uint %m %u2', 2],
    ['OpBitwiseAnd %uint %m %u3', 3],
  ])('knows whether %s is below 3', (index, blocks) => {
    const main = guarded(`%s = ${index}  %c = OpULessThan %bool %s %u3`).replace('%then %end', '%end %then');
    expect(verdictOf(main, main)).toMatchObject({ verdict: 'same', coverage: { a: { blocks } } });
  });

  it('counts an early return that writes nothing', () => {
    const main = guarded('%c = OpULessThan %bool %m %u2', '', 'OpReturn')
      .replace('OpStore %out %n', '')
      .replace('%end = OpLabel', '%end = OpLabel  OpStore %out %n');
    expect(verdictOf(main, main)).toMatchObject({ verdict: 'same', coverage: { a: { covered: 3 } } });
  });
});

describe('a small rewrite that is right is the same:', () => {
  const stored = (code: string) => `${code}  %t = OpBitwiseXor %uint %r %n  OpStore %out %t  OpReturn`;
  it.each([
    ['a doubling as a sum', stored('%r = OpIMul %uint %m %u2'), stored('%r = OpIAdd %uint %m %m')],
    [
      'two sums as one',
      stored('%s = OpIAdd %uint %m %u1  %r = OpIAdd %uint %s %u2'),
      stored('%r = OpIAdd %uint %m %u3'),
    ],
    ['an overwritten store removed', stored('OpStore %out %m  %r = OpNot %uint %m'), stored('%r = OpNot %uint %m')],
    [
      'dead code removed where nothing runs',
      guarded(`${PADDING}  ${NEVER}`, '%dead = OpIMul %uint %m %n'),
      guarded(`${PADDING}  ${NEVER}`, ''),
    ],
  ])('%s', (_, a, b) => {
    expect(gapsOf(verdictOf(a, b))).toBe('same');
  });

  it('a loop whose 300 variables became phis', () => {
    const counting = loop('OpULessThan %bool %i %fence', 'OpIAdd %uint %i %u1');
    const phis = Array.from({ length: 300 }, (_, i) => `%kept${i} = OpPhi %uint %u0 %entry %kept${i} %latch`).join(
      '  ',
    );
    const [a, b] = [counting, counting.replace('%goes =', `${phis}  %goes =`)].map((main) => kernel({ main }));
    expect(verifyBehaviour(a, b, { inputs: 1 }).verdict).toBe('same');
  });
});
