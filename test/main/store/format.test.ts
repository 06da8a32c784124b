import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stepBoundaries } from '../../../src/core/ir/records';
import { Replay } from '../../../src/core/ir/replay';
import { writeBinary } from '../../../src/core/spirv/binary';
import { pack } from '../../../src/main/store/history/chunks';
import { Jobs } from '../../../src/main/platform/jobs/jobs';
import { SessionScenes } from '../../../src/main/scenes/session-scenes';
import type { History } from '../../../src/main/store/history/history';
import { MIGRATIONS } from '../../../src/main/store/history/schema';
import { readSessionFile } from '../../../src/main/store/session-file/read';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { expectSame } from '../../core/session/expect-replay';
import { openWorkbench } from '../../support/api';
import { workspace } from '../../support/spirscope';
import { openHistory, SAMPLE, scratchFolder, withSql } from './fixtures';
// The session in all fixtures, and the hash of what `opt` wrote for each prefix of its flags. None of them ever changes.
import expected from './format-1.json';
// What scripts/make-format-fixtures.js has added to it.
import second from './format-2.json';
import third from './format-3.json';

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

it.each(MIGRATIONS.map((_, index) => index + 1))('format %i migrates to the tables of a new history', (format) => {
  const [old, fresh] = ['old.db', 'new.db'].map((name) => join(scratchFolder(), name));
  copyFileSync(join(import.meta.dirname, `format-${format}.db`), old);
  const schemaOf = (path: string) =>
    withSql(path, (database) => database.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all());
  expect(schemaOf(old)).toEqual(schemaOf(fresh));
});

describe('format 2', () => {
  const { folder, json } = openWorkbench();
  const fixture = (extension: string) => join(import.meta.dirname, `format-2.${extension}`);

  it("a history and a session file open whole, with the debugger's setup and a driver's result", async () => {
    copyFileSync(fixture('db'), join(folder, 'history.db'));
    const { history } = openHistory(join(folder, 'history.db'));
    expectWhole(history);
    const imported = readSessionFile(readFileSync(fixture('spirscope')));
    const alone = openHistory().history;
    alone.save(imported);
    expectWhole(alone);

    const { pass, measurement } = second.gpu;
    for (const id of [1, history.save(imported)]) {
      expect(history.gpu.get(id, pass, measurement.target)).toMatchObject(measurement);
      expect(await json(`/debugger/setups/${id}/restore`, {})).toMatchObject({ setup: second.debuggerSetup });
    }
  });

  it('a survey and a folder analysis give what they gave', () => {
    const { succeed } = workspace({ 'h.db': readFileSync(fixture('db')) });
    expect(JSON.parse(succeed('--db h.db survey --from f1 --json').text)).toMatchObject(second.survey);
    expect(JSON.parse(succeed('--db h.db analyze --from f2 --json').text)).toMatchObject(second.analysis);
  });
});

it('a scene that is cleared while it loads is no damage', async () => {
  const [{ history }, jobs] = [openHistory(), new Jobs()];
  history.save(readSessionFile(readFileSync(join(import.meta.dirname, 'format-3.spirscope'))));
  const description = JSON.stringify({ bind: { camera: 'a.bin' }, vertex: { shader: 'b.spv' } });
  const contents = { 'a.bin': new Uint8Array(4), 'b.spv': writeBinary(history.snapshot(1, 0).words) };
  const files = new Map(Object.entries(contents).map(([path, bytes]) => [path, pack(bytes)]));
  history.scenes.set(1, { description, files });
  const loading = new SessionScenes(history, jobs).load(1);
  history.scenes.set(1, undefined);
  expect(await loading).toMatchObject({ revision: '' });
  await jobs.close();
});

it('a history and a session file of format 3 open whole, with their scene', async () => {
  const fixture = (extension: string) => join(import.meta.dirname, `format-3.${extension}`);
  const path = join(scratchFolder(), 'history.db');
  copyFileSync(fixture('db'), path);
  const [kept, imported, jobs] = [openHistory(path).history, openHistory().history, new Jobs()];
  imported.save(readSessionFile(readFileSync(fixture('spirscope'))));
  for (const history of [kept, imported]) {
    expectWhole(history);
    expect(history.gpu.get(1, third.gpu.pass, third.gpu.measurement.target)).toMatchObject(third.gpu.measurement);
    const { scene, input } = await new SessionScenes(history, jobs).bind(1);
    expect(scene).toEqual(third.scene);
    expect([...new Float32Array(input.resources!.buffers.get('push constants')!.buffer)]).toEqual(third.camera);
  }
  await jobs.close();
});
