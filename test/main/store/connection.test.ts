import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { GENERATION_HEADER } from '../../../src/core/base/history-generation';
import { readBinary } from '../../../src/core/spirv/binary';
import { openDatabase } from '../../../src/main/store/history/database';
import { MIGRATIONS } from '../../../src/main/store/history/schema';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { openWorkbench, textOf, upload } from '../../support/api';
import { VALID_TEXT } from '../../support/spirscope';
import { openHistory, removeForGood, SAMPLE_PATHS, scratchFolder } from './fixtures';

const [first, second] = SAMPLE_PATHS.slice(0, 2).map((path) =>
  builtInOptimizer.record({ fileName: 'a.spv', bytes: readFileSync(path), flags: [] }),
);

describe('an open history follows its path', () => {
  it.each([
    ['moved', (path: string) => renameSync(path, `${path}.old`)],
    ['deleted with its folder', (path: string) => rmSync(dirname(path), { recursive: true })],
  ])('when the file is %s', (_, remove) => {
    const { history, path } = openHistory(join(scratchFolder(), 'data', 'history.db'));
    history.snapshot(history.save(first), 0);
    remove(path);
    expect([history.ids({}), history.connection.generation, existsSync(path)]).toEqual([[], 1, false]);
    expect(history.save(second)).toBe(1);
    for (const each of [history, openHistory(path).history])
      expect(each.snapshot(1, 0).words).toEqual(readBinary(readFileSync(SAMPLE_PATHS[1])));
  });

  it('when an earlier copy is written over it, and gives out the same ids again', () => {
    const { history, path } = openHistory();
    copyFileSync(path, `${path}.backup`);
    history.snapshot(history.save(first), 0);
    copyFileSync(`${path}.backup`, path);
    openHistory(path).history.save(second);
    expect(history.snapshot(1, 0).words).toEqual(readBinary(readFileSync(SAMPLE_PATHS[1])));
    expect(history.connection.generation).toBe(1);
  });

  it('but takes no change by another process for a replacement', () => {
    const { history, path } = openHistory();
    history.save(first);
    const other = openHistory(path).history;
    removeForGood(other, 1, other.save(second));
    expect([history.ids({}), history.connection.generation]).toEqual([[], 0]);
  });
});

describe('a history with a write-ahead log', () => {
  const hasLog = (path: string) => readFileSync(path)[19] === 2;
  /** As the first release has it while it runs, with a change that is only in the log. */
  function openAsFormat1() {
    const path = join(scratchFolder(), 'history.db');
    const database = openDatabase(path, { migrations: MIGRATIONS.slice(0, 1) });
    database.pragma('journal_mode = WAL');
    database.exec("INSERT INTO sqlite_sequence VALUES ('sessions', 41)");
    return { path, database };
  }

  it('is shared with the program that has it open, and converted after that', () => {
    const { path, database } = openAsFormat1();
    const { history } = openHistory(path);
    expect([history.save(first), hasLog(path)]).toEqual([42, true]);
    database.close();
    expect([history.ids({}), hasLog(path), readdirSync(dirname(path))]).toEqual([[42], false, ['history.db']]);
  });

  it('keeps what a crash left in the log, also where there can be no shared memory', () => {
    const { path, database } = openAsFormat1();
    const copy = join(scratchFolder(), 'history.db');
    for (const suffix of ['', '-wal']) copyFileSync(path + suffix, copy + suffix);
    database.close();
    mkdirSync(`${copy}-shm`);
    expect([openHistory(copy).history.save(first), hasLog(copy)]).toEqual([42, false]);
  });
});

describe('in the app', () => {
  const { folder, record, request } = openWorkbench();

  it('a run after the history was moved is saved and shown, and an older page may not delete it', async () => {
    const shown = async (constant: number) => {
      const pass = await record(upload(VALID_TEXT.replace('0.5', String(constant))), []);
      return (await pass(0).lines()).map(textOf).join('\n');
    };
    expect(await shown(123)).toContain('123');
    const generation = (await request('/setup')).headers.get(GENERATION_HEADER)!;
    renameSync(join(folder, 'history.db'), join(folder, 'moved.db'));
    expect(await shown(456)).toContain('456');

    const stale = await request('/sessions/1', { method: 'DELETE', headers: { [GENERATION_HEADER]: generation } });
    expect([stale.status, await stale.text()]).toEqual([409, expect.stringContaining('moved, deleted or replaced')]);
    for (const name of ['history.db', 'moved.db']) expect(openHistory(join(folder, name)).history.ids({})).toEqual([1]);
  });
});
