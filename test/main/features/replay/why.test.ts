import { expect, it } from 'vitest';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { STORY, STORY_FLAGS } from './story';
import { workspace } from '../../../support/spirscope';

function recordedStory() {
  const space = workspace({ 'story.spvasm': STORY });
  space.succeed(['record', ...STORY_FLAGS, 'story.spvasm']);
  return space;
}

it('tells the life of a value by its number or its name, with or without the %', () => {
  const { succeed } = recordedStory();
  const id = assemble(STORY).ids.get('same')!;
  const [first, ...others] = [`${id}`, `%${id}`, '%same'].map((value) => succeed(`why 1 ${value} --json`).text);
  expect(others).toEqual([first, first]);
  expect(JSON.parse(first)).toMatchObject({
    isRemoved: true,
    events: [{ pass: 'simplify-instructions', rule: expect.any(String) as string, passNumber: 3, others: ['%input'] }],
  });
  expect(succeed('why 1 same').text).toMatch(
    /^in the input\n +%same = OpIAdd %int %input %int_0\npass 3 simplify-instructions, step \d+: removed, and replaced by %input\n/,
  );
  expect(succeed('why 1 same').text).toMatch(/\n {4}(\w+) \+ 0 → \1\n/);
  // The input's text has this name, though the module does not.
  expect(succeed('why 1 scaled').text).toContain('(inexact)');
});

it('takes a number in its first meaning, and says when compact-ids gave it another', () => {
  const { succeed, refuse } = recordedStory();
  const id = assemble(STORY).ids.get('unused')!;
  const { text, stderr } = succeed(`why 1 ${id}`);
  expect(text).toContain('dead-value: No result depends on %unused.');
  expect(stderr).toBe(`note: %${id} is another value after pass 6, compact-ids; --pass 6 asks about that\n`);
  expect(succeed(`why 1 ${id} --pass 6`).text).toMatch(/renumbered\n.*\n.*\nstill in the output\n$/);

  expect(refuse(1, 'why 1 9999')).toContain('session 1 has no value %9999');
  expect(refuse(1, 'why 1 nothing')).toContain('session 1 has no value %nothing');
  expect(refuse(1, 'why 1 same --pass 7')).toContain('has no pass 7');
  expect(refuse(1, 'why 2 same')).toContain('there is no session 2');
});
