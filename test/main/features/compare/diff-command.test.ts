import { expect, it } from 'vitest';
import { readBinary, writeBinary } from '../../../../src/core/spirv/binary';
import { VALID_TEXT, workspace } from '../../../support/spirscope';
import { SAMPLE } from '../../store/fixtures';
import { scrambled, seeded } from '../../../core/diff/variants';

it('diff is silent and exits 0 for a renumbered copy', () => {
  const { succeed } = workspace({ 'copy.spv': writeBinary(scrambled(readBinary(SAMPLE), seeded(1))) });
  expect(succeed('diff in.spv copy.spv').text).toBe('');
  expect(JSON.parse(succeed('diff - copy.spv --json', SAMPLE).text)).toMatchObject({ identical: true });
});

it('diff lists a change and exits 1', () => {
  const { run } = workspace({ 'a.spvasm': VALID_TEXT, 'b.spvasm': VALID_TEXT.replace('OpIAdd', 'OpISub') });
  const { status, text } = run('diff a.spvasm b.spvasm -U 0');
  expect(status).toBe(1);
  expect(text).toMatch(/^--- a.spvasm\n\+{3} b.spvasm\n@@ .+\n-(%\d+) = OpIAdd (.+)\n\+\1 = OpISub \2\n$/);
  expect(JSON.parse(run('diff a.spvasm b.spvasm --json').text)).toMatchObject({
    identical: false,
    counts: { changed: 1 },
  });
});

it('diff names the file that it cannot read', () => {
  const { refuse } = workspace({ 'cut.spv': SAMPLE.subarray(0, 12) });
  expect(refuse(1, 'diff in.spv cut.spv')).toMatch(/cut.spv: word 3: .*truncated/);
  expect(refuse(2, 'diff - -')).toContain('stdin');
});
