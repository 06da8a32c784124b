import { execFile } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../../src/main/store/history/database';
import { explained } from '../../../src/main/store/history/faults';
import { History } from '../../../src/main/store/history/history';
import { MIGRATIONS } from '../../../src/main/store/history/schema';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { openWorkbench, sample } from '../../support/api';
import { BIN, workspace } from '../../support/spirscope';
import { openHistory, SAMPLE, SAMPLE_PATH, scratchFolder, withSql } from './fixtures';
import { killWhileRecording } from './kills';

const recording = builtInOptimizer.record({ fileName: 'a.spv', bytes: SAMPLE, flags: ['-O'] });
const PAGE_BYTES = 4096;

function filledHistory(path?: string) {
  const opened = openHistory(path);
  opened.history.save(recording);
  opened.history.close();
  return opened.path;
}

/** Overwrites the root of a table. */
function spoil(path: string, table: string) {
  const query = 'SELECT rootpage FROM sqlite_schema WHERE name = ?';
  const page = withSql(path, (database) => database.prepare(query).pluck().get(table) as number);
  writeFileSync(path, readFileSync(path).fill(0xee, (page - 1) * PAGE_BYTES, page * PAGE_BYTES));
}

it('a killed recording leaves a whole history', async () => {
  const { beforeOpening, whileOpen, afterSaving } = await killWhileRecording(SAMPLE_PATH, scratchFolder(), 4);
  expect(beforeOpening + whileOpen + afterSaving).toBe(4);
});

describe('a damaged history is refused, and never written to', () => {
  it.each([
    ['cut short', (path: string) => truncateSync(path, 5 * PAGE_BYTES)],
    ['with a spoiled list of sessions', (path: string) => spoil(path, 'sessions')],
    ['spoiled where a new label does not go', (path: string) => spoil(path, 'chunks')],
    ['without a table', (path: string) => withSql(path, (database) => database.exec('DROP TABLE counts'))],
    ['with a spoiled row', (path: string) => withSql(path, (db) => db.exec("UPDATE sessions SET flags = '[-O'"))],
  ])('%s', (_, damage) => {
    const path = filledHistory();
    damage(path);
    const before = readFileSync(path);
    let history: History | undefined;
    expect(() => (history = new History(path)).relabel(1, { name: 'new' })).toThrow(
      /history\.db: the history is damaged/,
    );
    history?.close();
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  it('by a command', () => {
    const { path, read, refuse } = workspace();
    spoil(filledHistory(path('h.db')), 'passes');
    const before = read('h.db');
    expect(refuse(1, '--db h.db record --ssa-rewrite in.spv')).toMatch(
      /h\.db: the history is damaged .* left as it is/,
    );
    expect(read('h.db').equals(before)).toBe(true);
  });
});

it('a new session does not inherit a damaged chunk', () => {
  const path = filledHistory();
  withSql(path, (database) => database.exec("UPDATE chunks SET data = x'ff'"));
  const { history } = openHistory(path);
  expect(SAMPLE.equals(history.inputFile(history.save(recording)))).toBe(true);
});

it('a locked history can be read, says why it cannot be written, and works again afterwards', () => {
  const path = filledHistory();
  const history = new History(path, { busyMilliseconds: 10 });
  onTestFinished(() => history.close());
  withSql(path, (database) => {
    database.exec('BEGIN IMMEDIATE');
    expect(history.ids({})).toEqual([1]);
    expect(() => history.save(recording)).toThrow(/history\.db: the history is locked by another program/);
  });
  expect(history.save(recording)).toBe(2);
});

describe('a full disk', () => {
  it('is named as the cause', () => {
    withSql(filledHistory(), (database) => {
      database.pragma('max_page_count = 1');
      const grow = () => {
        try {
          database.exec("INSERT INTO chunks VALUES (NULL, '', 0, zeroblob(1000000))");
        } catch (error) {
          throw explained(error);
        }
      };
      expect(grow).toThrow('the disk is full: nothing was saved');
    });
  });

  it.skipIf(process.platform === 'win32')('fails a command, and leaves the history as it was', () => {
    const { path, read, shell } = workspace();
    filledHistory(path('h.db'));
    const before = read('h.db');
    // In blocks of 512 bytes: too little for a session.
    const { status, stderr } = shell('ulimit -f 64; spirscope --db h.db record -O in.spv');
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^error: h\.db: the disk .*full: nothing was saved.*\n$/),
    ]);
    expect(openHistory(path('h.db')).history.ids({})).toEqual([1]);
    expect(read('h.db').equals(before)).toBe(true);
  });
});

describe('a migration', () => {
  const formatOf = (path: string) => readFileSync(path).readUInt32BE(60);

  it('keeps the sessions, after which this version refuses the history', () => {
    const path = filledHistory();
    const newer = new History(path, { migrations: [...MIGRATIONS, "UPDATE sessions SET name = 'migrated'"] });
    expect(newer.session(1).name).toBe('migrated');
    newer.close();
    expect(formatOf(path)).toBe(MIGRATIONS.length + 1);
    expect(() => new History(path)).toThrow('a newer SpirScope wrote this history');
  });

  it('that fails changes nothing', () => {
    const path = filledHistory();
    const before = readFileSync(path);
    expect(() => openDatabase(path, { migrations: [...MIGRATIONS, 'DROP TABLE counts', 'nonsense'] })).toThrow();
    expect(readFileSync(path).equals(before)).toBe(true);
  });
});

describe('the app', () => {
  const { folder, run, request, json } = openWorkbench();
  const path = join(folder, 'history.db');
  const recordInApp = async () => (await run(sample('skinning.vert.spv'), ['--ssa-rewrite'])).at(-1);

  it('writes while several commands do', async () => {
    const command = () => promisify(execFile)(process.execPath, [BIN, '--db', path, 'record', '--ccp', SAMPLE_PATH]);
    const commands = { areRunning: true, results: Promise.all([command(), command(), command()]) };
    void commands.results.finally(() => (commands.areRunning = false));
    const ids: unknown[] = [];
    while (commands.areRunning) {
      const last = await recordInApp();
      ids.push(last?.type === 'saved' ? last.sessionId : last);
    }
    ids.push(...(await commands.results).map(({ stdout }) => Number(stdout)));
    expect(await json('/history/ids')).toEqual((ids as number[]).sort((a, b) => b - a));
  });

  it('passes on what is wrong with the history', async () => {
    withSql(path, (database) => database.exec('DROP TABLE counts'));
    const message = expect.stringContaining('the history is damaged') as string;
    expect(await recordInApp()).toEqual({ type: 'failed', message });
    expect(await (await request('/history')).json()).toEqual({ message });
  });
});
