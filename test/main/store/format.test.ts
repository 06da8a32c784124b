import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { stepBoundaries } from '../../../src/core/ir/records';
import { Replay } from '../../../src/core/ir/replay';
import type { History } from '../../../src/main/store/history/history';
import { readSessionFile } from '../../../src/main/store/session-file/read';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { expectSame } from '../../core/session/expect-replay';
import { openHistory, SAMPLE, scratchFolder } from './fixtures';
// The session in both fixtures, and the hash of what `opt` wrote for each prefix of its flags. None of them ever changes.
import expected from './format-1.json';

const hashOf = (content: Uint8Array | Uint32Array) => createHash('sha256').update(content).digest('hex');

function expectWhole(history: History) {
  const { id, passes } = expected.session;
  expect(history.session(id)).toMatchObject(expected.session);
  expect(hashOf(history.inputFile(id))).toBe(expected.modules[0]);
  expect(expected.modules.map((_, pass) => hashOf(history.snapshot(id, pass).words))).toEqual(expected.modules);

  // Without the help of checkpoints, the journals lead from the output back to the input.
  const replay = new Replay(history.snapshot(id, passes.length));
  for (let pass = passes.length; pass > 0; pass--) {
    const { entries, remarks, rules } = history.journal(id, pass);
    const steps = stepBoundaries(entries).slice(0, -1);
    expect([steps.length, remarks.length]).toEqual([passes[pass - 1].steps, passes[pass - 1].remarkCount]);
    for (const rule of [...steps.map((at) => entries[at + 1]), ...remarks.map(({ rule }) => rule)]) {
      expect(rules[rule].reason).not.toBe('');
    }
    replay.seek(entries, entries.length, 0);
    expectSame(replay.snapshot(), history.snapshot(id, pass - 1), `before pass ${pass}`);
  }
}

it('a history of format 1 opens whole, and takes new sessions', () => {
  const path = join(scratchFolder(), 'history.db');
  copyFileSync(join(import.meta.dirname, 'format-1.db'), path);
  const { history } = openHistory(path);
  expectWhole(history);
  expect(history.ids({ search: 'tag:ubung constant' })).toEqual([1]);
  expect(history.save(builtInOptimizer.record({ fileName: 'new.spv', bytes: SAMPLE, flags: ['-O'] }))).toBe(2);
});

it('a session file of format 1 imports whole', () => {
  const { history } = openHistory();
  history.save(readSessionFile(readFileSync(join(import.meta.dirname, 'format-1.spirscope'))));
  expectWhole(history);
});
