import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { editsBetween } from '../../../src/core/diff/edits';
import { Lineage } from '../../../src/core/diff/lineage';
import { parseModule } from '../../../src/core/ir/parse';
import { optimizeBytes } from '../../../src/core/pipeline/optimize';
import { readBinary } from '../../../src/core/spirv/binary';
import { stepBoundaries } from '../../../src/core/ir/records';
import { Replay } from '../../../src/core/ir/replay';
import { SAMPLE_PATHS } from '../../main/store/fixtures';
import { expectSame } from '../session/expect-replay';
import { scrambled, seeded } from './variants';

const samples = SAMPLE_PATHS.map((path) => readFileSync(path));
const pairs = samples.flatMap((bytes, index) => {
  const words = readBinary(bytes);
  return [
    { name: `sample ${index} to its optimized form`, words, output: readBinary(optimizeBytes(bytes, ['-O']).binary) },
    { name: `sample ${index} to a scrambled copy`, words, output: scrambled(words, seeded(index)) },
    { name: `sample ${index} to another`, words, output: readBinary(samples[(index + 1) % samples.length]) },
  ];
});

it.each(pairs)('the edits lead from $name and back, through modules that can be read', ({ words, output }) => {
  const lineage = new Lineage(words);
  lineage.add({ words: output, isTrueId: () => true, isRenumbered: true });
  expect(lineage.endWith(output)).toBe(true);
  const [before, after] = lineage.modules();
  const { entries } = editsBetween(before, after);
  const replay = new Replay({ words, uids: before.uids });
  stepBoundaries(entries).reduce((from, to) => {
    replay.seek(entries, from, to);
    parseModule(replay.snapshot().words);
    return to;
  });
  expectSame(replay.snapshot(), { words: output, uids: after.uids }, 'at the end');
  replay.seek(entries, entries.length, 0);
  expectSame(replay.snapshot(), { words, uids: before.uids }, 'back at the start');
});
