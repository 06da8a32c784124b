import { expect, test } from 'vitest';
import { lineFollower } from '../../../../../src/core/tools/debugger/carry/lines';

const BEFORE = ['sum = 0;', 'i++;', 'light = dot(n, l);', 'i++;', 'color = sum;'];

test.for<[edit: string, after: string[], lines: (number | undefined)[]]>([
  ['lines are added and indented', ['// new', ...BEFORE.map((line) => `\t${line}`)], [2, 3, 4, 5, 6]],
  ['a line is rewritten', BEFORE.toSpliced(2, 1, 'n = -n;', 'light = max(dot(n, l), 0);'), [1, 2, 4, 5, 6]],
  ['a line is replaced', BEFORE.with(2, 'discard;'), [1, 2, undefined, 4, 5]],
  ['one of two equal lines goes', BEFORE.toSpliced(1, 1), [1, undefined, 2, 3, 4]],
  ['a line is moved', [...BEFORE.slice(1), BEFORE[0]], [5, 1, 2, 3, 4]],
])('lines are found again when %s', ([, after, lines]) => {
  const follow = lineFollower(
    [{ name: 'a.glsl', lines: BEFORE }],
    [
      { name: 'new.glsl', lines: BEFORE },
      { name: 'a.glsl', lines: after },
    ],
  );
  expect(BEFORE.map((_, i) => follow({ file: 0, line: i + 1 }))).toEqual(
    lines.map((line) => line && { file: 1, line }),
  );
});
