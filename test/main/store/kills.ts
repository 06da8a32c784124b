import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { openDatabase } from '../../../src/main/store/history/database';
import { History } from '../../../src/main/store/history/history';
import { packageRoot } from '../../../src/main/platform/paths';
import { randomSource } from '../../support/random-program';

/** Saving takes about this long. */
const WRITE_MILLISECONDS = 30;

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** What must be equal in every whole session of one input and pipeline. Reading a chunk checks its hash. */
function contentOf(history: History, id: number) {
  const { passes } = history.session(id);
  const journals = passes.map((_, index) => history.journal(id, index + 1));
  return { journals, input: history.inputFile(id), output: history.snapshot(id, passes.length) };
}

/**
 * Kills `record` at seeded random moments, and checks the history after each. Saving is a small part of a run, so every
 * other kill waits for the first write. Every fourth run starts a new history, to be killed while it creates that.
 */
export async function killWhileRecording(input: string, folder: string, count: number, seed = 1) {
  const random = randomSource(seed);
  const start = (db: string) => {
    const args = [join(packageRoot, 'bin', 'spirscope.js'), '--db', db, 'record', '-O', input];
    const child = spawn(process.execPath, args, { stdio: 'ignore' });
    return { child, exit: once(child, 'exit') as Promise<[number | null, string | null]> };
  };
  const main = join(folder, 'history.db');
  const startedAt = Date.now();
  assert.deepEqual(await start(main).exit, [0, null]);
  const duration = Date.now() - startedAt;
  const reference = new History(main);
  const expected = contentOf(reference, 1);
  reference.close();

  const outcomes = { beforeOpening: 0, whileOpen: 0, afterSaving: 0, tooLate: 0 };
  for (let run = 0, sessionsInMain = 1; run - outcomes.tooLate < count; run++) {
    const db = run % 4 === 1 ? join(folder, `new-${run}.db`) : main;
    const before = db === main ? sessionsInMain : 0;
    const { child, exit } = start(db);
    // The journal appears with the first write to an existing history.
    const isOpen = () => (db === main ? statSync(`${db}-journal`, { throwIfNoEntry: false }) : sizeOf(db));
    if (run % 2 === 1) while (!isOpen() && child.exitCode === null) await setTimeout(1);
    await setTimeout(random(run % 2 === 1 ? WRITE_MILLISECONDS : duration));
    child.kill('SIGKILL');
    const [status] = await exit;
    assert.ok(status === 0 || child.killed, `run ${run} failed by itself`);
    const wasOpen = isOpen();

    const database = openDatabase(db);
    assert.equal(database.pragma('integrity_check', { simple: true }), 'ok');
    assert.deepEqual(database.pragma('foreign_key_check'), []);
    const unused = database.prepare('SELECT id FROM chunks EXCEPT SELECT chunk_id FROM chunk_uses').all();
    assert.deepEqual(unused, [], 'chunks of no session');
    database.close();
    const history = new History(db);
    const ids = history.ids({});
    assert.ok(ids.length === before + 1 || (ids.length === before && status !== 0), 'a session was lost');
    for (const id of ids.slice(0, 1)) assert.deepEqual(contentOf(history, id), expected);
    history.close();

    if (db === main) sessionsInMain = ids.length;
    outcomes[
      status === 0 ? 'tooLate' : ids.length > before ? 'afterSaving' : wasOpen ? 'whileOpen' : 'beforeOpening'
    ]++;
  }
  return outcomes;
}
