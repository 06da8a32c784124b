import { expect, it } from 'vitest';
import type { Difference } from '../../../../src/core/tools/equivalence';
import { faintnessOf, lastWordsOf, ruleOf, withoutFolders } from '../../../../src/main/features/reduce/identity';

it('takes ids, names and numbers for no part of a rule', () => {
  const rule = ruleOf("ID '12[%light_dir]' has not been defined in 'main', operand 3");
  expect(ruleOf("ID '7[%7]' has not been defined in 'main4', operand 10")).toBe(rule);
  expect(ruleOf("ID '7[%7]' has already been defined in 'main', operand 3")).not.toBe(rule);
});

it('tells two assertions apart, but not one assertion in two folders', () => {
  const said = (folder: string, what: string) =>
    `${folder}opt: ${folder}fold.cpp:12: Assertion '${what}' failed at 0x7f1a\n`;
  expect(lastWordsOf(said('/a/b c/', 'type'))).toBe(lastWordsOf(`${said('C:\\d\\', 'type')}  %5 = OpLabel\n`));
  expect(lastWordsOf(said('/a/', 'type'))).not.toBe(lastWordsOf(said('/a/', 'block')));
  expect(withoutFolders('/home/me/bin/spirv-opt: ../source/fold.cpp:1: a/b and 1 / 2')).toBe(
    'spirv-opt: fold.cpp:1: a/b and 1 / 2',
  );
});

it.each([
  ['2', '1', 0],
  ['2', '0 (not written)', 0],
  ['2', 'undefined (declared undefined)', 1],
  ['0', 'undefined (declared undefined)', 2],
  ['0', '7 (not written)', 2],
])('knows how faint %s against %s is', (a, b, faintness) => {
  expect(faintnessOf({ kind: 'output', a: { value: a }, b: { value: b } } as Difference)).toBe(faintness);
});
