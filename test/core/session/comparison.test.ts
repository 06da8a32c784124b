import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAGIC, Version } from '../../../src/core/spirv/binary';
import { Op } from '../../../src/core/spirv/generated/enums';
import { Comparison } from '../../../src/core/session/comparison';
import { correspondingRow } from '../../../src/core/session/listing';
import { Stage } from '../../../src/core/session/stage';

/** One instruction for each uid. Those in `altered` have other words. */
function stageOf(uids: number[], altered: number[] = []) {
  const instructions = uids.flatMap((uid) => [(2 << 16) | Op.Capability, Number(altered.includes(uid))]);
  return new Stage({
    words: Uint32Array.of(MAGIC, Version.V1_0, 0, 1, 0, ...instructions),
    uids: Uint32Array.from(uids),
  });
}

function rowsOf(comparison: Comparison) {
  return Array.from({ length: comparison.rowCount }, (_, row) => ({
    uid: comparison.uidAt(row),
    change: comparison.changeAt(row),
  }));
}

it('marks the one instruction that moved, and not those that it passed', () => {
  const comparison = new Comparison(stageOf([1, 2, 3, 4, 5, 6]), stageOf([1, 6, 2, 3, 7, 5], [3]));
  expect(rowsOf(comparison).map(({ uid, change }) => `${uid} ${change}`)).toEqual([
    '1 same',
    '6 moved',
    '2 same',
    '3 changed',
    '4 removed',
    '7 added',
    '5 same',
  ]);
  expect(comparison.hunks).toEqual([1, 3]);
});

it('keeps both modules in their order, whatever the edit', () => {
  const uids = fc.uniqueArray(fc.integer({ min: 1, max: 24 }), { minLength: 1, size: 'medium' });
  fc.assert(
    fc.property(uids, uids, (before, after) => {
      const rows = rowsOf(new Comparison(stageOf(before), stageOf(after)));
      const having = (...changes: string[]) =>
        rows.filter(({ change }) => changes.includes(change)).map(({ uid }) => uid);
      expect(having('same', 'moved', 'added')).toEqual(after);
      expect(having('added')).toEqual(after.filter((uid) => !before.includes(uid)));
      expect(having('same', 'removed')).toEqual(before.filter((uid) => !having('moved').includes(uid)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('lets a neighbour hold the place of a row that is gone', () => {
  const [before, after] = [stageOf([1, 2, 3, 4, 5]), stageOf([8, 9, 1, 2, 5])];
  // Row 2 is gone. Uid 2, just above it, went from row 1 to row 3.
  expect(
    correspondingRow(
      () => new Comparison(before, before),
      2,
      () => new Comparison(after, after),
    ),
  ).toBe(4);
});
