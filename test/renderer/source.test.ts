import { expect, it } from 'vitest';
import { shortNames } from '../../src/renderer/widgets/source/file-names';
import { highlighter } from '../../src/renderer/widgets/source/highlight';

it.each(['glsl', 'hlsl', 'wgsl', 'rust', 'c'] as const)('colours %s without changing a character', (syntax) => {
  const lines = ['/* <b>', '', '&amp; */ return "<i>";', '\t#define A \\', ' 1'];
  const spansOf = highlighter(lines, syntax);
  const spans = lines.map((_, index) => spansOf(index)!);
  expect(spans.map((line) => line.map(({ text }) => text).join(''))).toEqual(lines);
  expect(spans[2][0]).toEqual({ text: '&amp; */', kind: 'comment' });
  expect(spans[2]).toContainEqual({ text: 'return', kind: 'keyword' });
});

it('colours every line of a long file, and none beyond it', () => {
  const lines = Array.from({ length: 4001 }, (_, index) => String(index));
  const spansOf = highlighter(lines, 'glsl');
  expect(lines.map((_, index) => spansOf(index))).toEqual(lines.map((text) => [{ text, kind: 'number' }]));
  expect(spansOf(lines.length)).toBeUndefined();
});

it('shortens the names of files as far as they stay distinct', () => {
  const paths = ['./main.frag', '/x/a/util.glsl', 'C:\\x\\b\\util.glsl', ''];
  expect(shortNames(paths)).toEqual(['main.frag', 'a/util.glsl', 'b/util.glsl', 'Unnamed file']);
});
