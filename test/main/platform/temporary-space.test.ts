import { describe, expect, it } from 'vitest';
import { workspace } from '../../support/spirscope';
import { hasTool, toolPath } from '../../support/tools';
import { SAMPLE } from '../store/fixtures';

const BLAME = /^error: the temporary folder \S+ cannot be written to \(.+\); make room, or set TMPDIR to another\n$/m;
const INLINE = '--merge-return --inline-entry-points-exhaustive';

// A limit on the size of files stands in for a full disk. It leaves room for the input, but not for what is made of it.
describe.runIf(process.platform === 'linux' && hasTool('spirv-opt'))('a temporary folder without room', () => {
  const limit = `ulimit -f ${Math.ceil(SAMPLE.length / 512)}`;

  it.each([`record ${INLINE} in.spv --optimizer`, `survey ${INLINE} . --against`])('stops %s', (command) => {
    const { status, text, stderr } = workspace().shell(`${limit}; spirscope ${command} '${toolPath('spirv-opt')}'`);
    expect({ status, text }).toEqual({ status: 1, text: '' });
    expect(stderr).toMatch(BLAME);
  });

  it('is no failure of a test, nor is a missing one', () => {
    const { shell } = workspace();
    const bisect = `spirscope bisect ${INLINE} in.spv --test true`;
    for (const start of [`${limit};`, 'export TMPDIR=$PWD/missing;'])
      expect(shell(`${start} ${bisect}`)).toMatchObject({ status: 1, stderr: expect.stringMatching(BLAME) as string });
  });
});
