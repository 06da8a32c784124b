import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '../../../src/main/store/history/database';
import { History } from '../../../src/main/store/history/history';
import { saveRun } from '../../../src/main/store/save-run';
import { readSessionFile } from '../../../src/main/store/session-file/read';
import { UnsavedRuns } from '../../../src/main/store/unsaved-runs';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { openHistory, SAMPLE, withSql } from './fixtures';

const recording = builtInOptimizer.record({ fileName: 'a.spv', filePath: '/a.spv', bytes: SAMPLE, flags: ['--ccp'] });

afterEach(() => void vi.useRealTimers());

it.each(['IMMEDIATE', 'EXCLUSIVE'])('a run waits out a lock of the kind %s, in a file as well', async (kind) => {
  const { path, history: other } = openHistory();
  const parent = { id: other.save(recording), pass: 1 };
  const history = new History(path, { busyMilliseconds: 0 });
  const locker = openDatabase(path).exec(`BEGIN ${kind}`);
  onTestFinished(() => [history, locker].forEach((each) => each.close()));
  vi.useFakeTimers();
  const runs = new UnsavedRuns(history);

  expect(runs.save({ recording, parent, generation: 0 })).toBeUndefined();
  vi.advanceTimersByTime(1000);
  const [{ file, reason, sessionId }] = runs.list();
  expect([reason, sessionId]).toEqual([expect.stringContaining('locked by another program'), undefined]);
  expect(readSessionFile(readFileSync(file!)).passes).toEqual(recording.passes);

  locker.exec('ROLLBACK');
  vi.advanceTimersByTime(60_000);
  vi.useRealTimers();
  expect(runs.list()).toMatchObject([{ sessionId: 2 }]);
  expect(other.sessions()).toMatchObject([{ id: 2, parent, filePath: '/a.spv' }, { id: 1 }]);
  await expect.poll(() => existsSync(file!)).toBe(false);
});

it('a command keeps a run that the history refuses, and says where', async () => {
  const { path } = openHistory();
  withSql(path, (database) => database.exec('DROP TABLE counts'));
  const message = await saveRun(recording, { db: path }).then(String, String);
  const [, file] = /is damaged.* The run is kept in (.*), which you can import$/.exec(message)!;
  expect(dirname(file)).toBe(dirname(path));
  expect(readSessionFile(readFileSync(file)).passes).toEqual(recording.passes);
});
