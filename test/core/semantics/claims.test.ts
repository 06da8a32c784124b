import { describe, expect, it } from 'vitest';
import { optimized, shader } from '../../support/passes';
import { forLoop, ifElse, leaveIf, UNKNOWNS } from '../../support/snippets';
import { withResources } from './support';

const header = 'OpExtension "SPV_KHR_no_integer_wrap_decoration"';
const SUM = '%sum = OpIAdd %int %n %int_4';
const chosen = (code: string) =>
  `${UNKNOWNS} ${ifElse('%c', code)}\n%r = OpPhi %int %sum %then %n %else\nOpStore %out_int %r\nOpReturn`;

describe.each(['NoSignedWrap', 'NoUnsignedWrap', 'Uniform'])('%s', (claim) => {
  const decorations = `OpDecorate %sum ${claim}\nOpDecorate %sum RelaxedPrecision`;

  it.each([
    ['--if-conversion', chosen(SUM)],
    ['--loop-invariant-code-motion', `${UNKNOWNS} ${forLoop(`${SUM}\nOpStore %out_int %sum`)}\nOpReturn`],
  ])('is dropped by %s, and other decorations stay', (flag, main) => {
    const { text, block } = optimized(flag, shader({ header, decorations, main }));
    expect(block('%entry')).toContain(SUM);
    expect([text.includes(`%sum ${claim}`), text.includes('%sum RelaxedPrecision')]).toEqual([false, true]);
  });

  it('stays on an instruction that stays under its guard', () => {
    const main = chosen(`${SUM}\nOpStore %out_int %sum`);
    expect(optimized('-O', shader({ header, decorations, main })).text).toContain(`%sum ${claim}`);
  });
});

it('a claim from a group is dropped for the moved instruction alone', () => {
  const decorations = `OpDecorate %group NoSignedWrap
    OpDecorate %group RelaxedPrecision
    %group = OpDecorationGroup
    OpGroupDecorate %group %sum %other`;
  const main = chosen(SUM).replace('OpStore %out_int %r', '%other = OpIMul %int %r %n\nOpStore %out_int %other');
  const { text } = optimized('--if-conversion', shader({ header, decorations, main }));
  expect(text.match(/^Op(GroupDecorate|Decorate %sum).*/gm)).toEqual([
    'OpGroupDecorate %group %other',
    'OpDecorate %sum RelaxedPrecision',
  ]);
});

it('a part of a rewritten expression is not called Uniform', () => {
  const main = `${UNKNOWNS}
    %m = OpShiftRightLogical %int %n %int_1
    %k = OpShiftRightLogical %int %n %int_2
    %p = OpIMul %int %n %m
    %q = OpIMul %int %n %k
    %r = OpIAdd %int %p %q
    OpStore %out_int %r
    OpReturn`;
  const { text, rules } = optimized('--simplify-instructions', shader({ decorations: 'OpDecorate %r Uniform', main }));
  expect([rules, text.match(/%\w+ Uniform/g)]).toEqual([['integer-common-factor'], ['%r Uniform']]);
});

it.each([
  ['OpConvertFToS %int %x', 1],
  ['OpBitcast %int %x', 0],
])('%s leaves %i branches: to convert out of range is undefined', (operation, branches) => {
  const main = `%x = OpLoad %float %in_float\n${chosen(`%sum = ${operation}`)}`;
  expect(optimized('--if-conversion', shader({ main })).count('OpBranchConditional')).toBe(branches);
});

it.each([
  ['OpInBoundsAccessChain %storage_int %first %int_0 %int_4', false],
  ['OpAccessChain %storage_int %first %int_0 %n', false],
  ['OpAccessChain %storage_int %first %int_0 %int_4', true],
])('%s leaving a loop that may not run it is %s', (chain, isHoisted) => {
  const main = `${UNKNOWNS} ${forLoop(`%at = ${chain}\nOpStore %at %i`)}`;
  expect(withResources('--loop-invariant-code-motion', { main }).block('%entry').includes(`%at = ${chain}`)).toBe(
    isHoisted,
  );
});

it('the components of a claimed operation are all kept, since any may wrap', () => {
  const main = `${UNKNOWNS}
    %safe = OpCompositeInsert %v2int %int_0 %large 1
    %sum = OpIAdd %v2int %safe %large
    %r = OpCompositeExtract %int %sum 0
    OpStore %out_int %r
    OpReturn`;
  const globals =
    '%v2int = OpTypeVector %int 2\n%most = OpConstant %int 2147483647\n%large = OpConstantComposite %v2int %int_1 %most';
  for (const flag of ['--vector-dce', '--eliminate-dead-inserts']) {
    const keeps = (decorations: string) =>
      optimized(flag, shader({ header, decorations, globals, main })).def('%safe') !== undefined;
    expect([keeps('OpDecorate %sum NoSignedWrap'), keeps('')]).toEqual([true, false]);
  }
});

it.each([
  ['a Uniform value', 'OpDecorate %sum Uniform', `${SUM}\nOpStore %out_int %sum`, false],
  ['a descriptor from an array', '', '%at = OpAccessChain %storage_int %many %n %int_0 %int_0\nOpStore %at %n', false],
  ['plain code', '', `${SUM}\nOpStore %p %sum`, true],
])('only plain code on the way out of a loop joins the code after it: %s', (_, decorations, code, isJoined) => {
  const { def } = withResources('--merge-blocks', {
    decorations,
    globals:
      '%Many = OpTypeArray %First %uint_4\n%storage_Many = OpTypePointer StorageBuffer %Many\n%many = OpVariable %storage_Many StorageBuffer',
    main: `${UNKNOWNS}
      OpBranch %header
      %header = OpLabel
      OpLoopMerge %done %continue None
      OpBranch %body
      %body = OpLabel
      ${leaveIf('mine', '%c', `${code}\nOpBranch %done`)}
      OpBranch %continue
      %continue = OpLabel
      OpBranch %header
      %done = OpLabel`,
  });
  expect(def('%done') === undefined).toBe(isJoined);
});
