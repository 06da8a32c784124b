import { expect, it } from 'vitest';
import { parseModule } from '../../../../src/core/ir/parse';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { optimized, shader, type ShaderParts } from '../../../support/passes';
import { randomProgram } from '../../../support/random-program';
import { runIntegers } from '../../../support/run-integers';
import { forLoop, leaveIf, UNKNOWNS } from '../../../support/snippets';

const INPUTS = [-1, 0, 1, 2, 3, 4, 5, 22];

/** Also holds the outputs to the input's, on values that take every path. */
function checked(flags: string, source: string) {
  const result = optimized(flags, source);
  const before = parseModule(assemble(source).words);
  expect(INPUTS.map((n) => runIntegers(result.ir, n))).toEqual(INPUTS.map((n) => runIntegers(before, n)));
  return result;
}

function nested(main: string, parts: Partial<ShaderParts> = {}) {
  return checked('--nest-early-exits', shader({ ...parts, main: `${UNKNOWNS}\n${main}\nOpReturn` }));
}

/** A switch that starts at `%first`, and whose result is the output. */
function switchOf(body: string, entries: string, targets = '%uint_0 %first') {
  return `
OpSelectionMerge %end None
OpSwitch ${targets}
%first = OpLabel
${body}
OpBranch %end
%end = OpLabel
%x = OpPhi %int ${entries}
OpStore %out_int %x`;
}

const BREAK = 'OpBranch %end';
const TWO_BREAKS = `${leaveIf('low', '%c', BREAK)}${leaveIf('high', '%d', BREAK)}`;
const NESTED_BREAK = `
%positive = OpSGreaterThan %bool %n %int_0
OpSelectionMerge %after None
OpBranchConditional %positive %arm %after
%arm = OpLabel
${leaveIf('high', '%d', BREAK)}
OpBranch %after
%after = OpLabel
%y = OpPhi %int %int_1 %first %n %high_no
OpStore %out_int %y`;

it('turns a row of breaks into nested selections, without a flag', () => {
  const { count, text } = nested(switchOf(TWO_BREAKS, '%int_0 %low %int_4 %high %n %high_no'));
  expect([count('OpSwitch'), count('OpSelectionMerge'), count('OpBranchConditional')]).toEqual([0, 2, 2]);
  expect(text).not.toContain('OpPhi %bool');
});

it('gives a conditional break a selection of its own', () => {
  const body = 'OpBranchConditional %c %end %rest\n%rest = OpLabel\nOpBranchConditional %d %last %end\n%last = OpLabel';
  const { count } = nested(switchOf(body, '%int_0 %first %n %rest %int_4 %last'));
  expect([count('OpSwitch'), count('OpSelectionMerge')]).toEqual([0, 2]);
});

it('skips what follows by a flag where several paths lead to it, and copies none of it', () => {
  const { count, text } = nested(switchOf(NESTED_BREAK, '%int_4 %high %int_2 %after'));
  expect([count('OpSwitch'), count('OpStore')]).toEqual([0, 2]);
  expect(text).toContain('OpPhi %bool');
});

it('makes no flag that would open a path around a definition', () => {
  const body = NESTED_BREAK.replace(BREAK, `%twice = OpIAdd %int %n %n\n${BREAK}`);
  const main = `OpSelectionMerge %end None\nOpSwitch %uint_0 %first\n%first = OpLabel\n${body}\nOpReturn
%end = OpLabel\nOpStore %out_int %twice`;
  expect(nested(main)).toMatchObject({ changed: false, remarks: ['exit-strands-values'] });
});

it('nests the breaks within a case and keeps the switch, unless a case falls through', () => {
  const cases = (onward: string) => `${leaveIf('low', '%c', BREAK)}\nOpBranch ${onward}\n%second = OpLabel`;
  const targets = '%n %first 2 %second';
  const { count, block } = nested(switchOf(cases('%end'), '%int_0 %low %n %low_no %int_4 %second', targets));
  expect(count('OpSwitch')).toBe(1);
  expect(block('%low')).toEqual(block('%low_no'));
  expect(nested(switchOf(cases('%second'), '%int_0 %low %int_4 %second', targets))).toMatchObject({
    changed: false,
    remarks: ['fall-through'],
  });
});

it('leaves a switch whose cases end in their only break', () => {
  const main = switchOf(`${BREAK}\n%second = OpLabel`, '%int_0 %first %int_4 %second', '%n %first 2 %second');
  expect(nested(main)).toMatchObject({ changed: false, remarks: [] });
});

it('leaves one way into a continue target, but no break from a loop is touched', () => {
  const body = (exit: string) =>
    `%odd = OpIEqual %bool %i %int_1 ${leaveIf('skip', '%odd', exit)}\nOpStore %out_int %i`;
  expect(nested(forLoop(body('OpBranch %continue'))).text.match(/OpBranch %continue/g)).toHaveLength(1);
  expect(nested(forLoop(body('OpBranch %done'))).changed).toBe(false);
});

it('leaves a continue that also leaves a switch', () => {
  const body =
    'OpSelectionMerge %end None\nOpSwitch %i %end 1 %skip\n%skip = OpLabel\nOpBranch %continue\n%end = OpLabel';
  expect(nested(forLoop(`${body}\nOpStore %out_int %i`))).toMatchObject({
    changed: false,
    remarks: ['irregular-exit'],
  });
});

it.each([
  [32, 0, []],
  [33, 1, ['too-many-exits']],
])('of a switch with %i breaks leaves %i', (breaks, switches, remarks) => {
  const names = Array.from({ length: breaks }, (_, i) => `exit${i}`);
  const body = names.map((name) => leaveIf(name, '%c', BREAK)).join('');
  const result = nested(switchOf(body, `${names.map((name) => `%n %${name}`).join(' ')} %int_4 %${names.at(-1)}_no`));
  expect([result.count('OpSwitch'), result.remarks]).toEqual([switches, remarks]);
});

it('hands on what is said of a value to the phis that carry it', () => {
  const main = switchOf(TWO_BREAKS, '%int_0 %low %int_4 %high %n %high_no');
  const { count } = nested(main, { decorations: 'OpDecorate %x RelaxedPrecision' });
  expect(count('RelaxedPrecision')).toBe(count('OpPhi'));
});

it('leaves no switch behind in -O where a function returned early twice', () => {
  const functions = `
%f = OpFunction %int None %fn_int
%start = OpLabel
${UNKNOWNS}
${leaveIf('low', '%c', 'OpReturnValue %int_0')}
OpStore %out_int %n
${leaveIf('high', '%d', 'OpReturnValue %int_4')}
OpStore %out_int %int_1
OpReturnValue %n
OpFunctionEnd`;
  const main = '%r = OpFunctionCall %int %f\nOpStore %out_int %r\nOpReturn';
  const { count } = checked('-O', shader({ main, functions, globals: '%fn_int = OpTypeFunction %int' }));
  expect([count('OpFunctionCall'), count('OpSwitch')]).toEqual([0, 0]);
});

it('keeps the outputs of random programs whose values are in phis', () => {
  const flags = '--merge-return --ssa-rewrite --nest-early-exits --preset-switch-results';
  const fired = Array.from({ length: 12 }, (_, seed) => checked(flags, randomProgram(100 + seed)).rules);
  expect(fired.filter((rules) => rules.includes('nest-early-exits')).length).toBeGreaterThan(6);
});
