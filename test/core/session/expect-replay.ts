import { expect } from 'vitest';
import { parseModule } from '../../../src/core/ir/parse';
import { runPasses } from '../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../src/core/pipeline/pipelines';
import { stepBoundaries } from '../../../src/core/ir/records';
import { Replay } from '../../../src/core/ir/replay';
import { snapshotOf, type Snapshot } from '../../../src/core/ir/snapshot';

const bytesOf = (words: Uint32Array) => Buffer.from(words.buffer, words.byteOffset, words.byteLength);

/** Much quicker than `toEqual` on long arrays. */
export function expectSame(actual: Snapshot, expected: Snapshot, when: string) {
  expect(bytesOf(actual.words).equals(bytesOf(expected.words)), `the words ${when}`).toBe(true);
  expect(bytesOf(actual.uids).equals(bytesOf(expected.uids)), `the uids ${when}`).toBe(true);
}

/** Holds replay against the optimizer after each pass, forward and then backward. Returns the number of steps. */
export function expectReplayToFollow(words: Uint32Array, flags: string[]) {
  const ir = parseModule(words);
  const held = [snapshotOf(ir)];
  const journals: Uint32Array[] = [];
  const replay = new Replay(held[0]);
  let totalSteps = 0;
  runPasses(ir, parsePipeline(flags), {
    record: true,
    afterPass: ({ invocation, journal, steps }) => {
      const { entries } = journal!;
      held.push(snapshotOf(ir));
      journals.push(entries);
      totalSteps += steps;
      replay.seek(entries, 0, entries.length);
      expectSame(replay.snapshot(), held.at(-1)!, `after --${invocation.pass.name}`);
      expect(stepBoundaries(entries)).toHaveLength(steps + 1);
    },
  });
  for (let pass = journals.length; pass > 0; pass--) {
    replay.seek(journals[pass - 1], journals[pass - 1].length, 0);
    expectSame(replay.snapshot(), held[pass - 1], `after undoing pass ${pass}`);
  }
  expectSame(replay.snapshot(), { ...held[0], words }, 'back at the input');

  const unrecorded = parseModule(words);
  runPasses(unrecorded, parsePipeline(flags));
  expectSame(snapshotOf(unrecorded), held.at(-1)!, 'without recording');
  return totalSteps;
}
