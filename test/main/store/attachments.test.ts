import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { NotFoundError } from '../../../src/main/store/history/history';
import { readSessionFile } from '../../../src/main/store/session-file/read';
import { writeSessionFile } from '../../../src/main/store/session-file/write';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { openWorkbench } from '../../support/api';
import { openHistory, removeForGood, SAMPLE, SAMPLE_PATH, withSql } from './fixtures';
import { withManifest, withSections } from './session-files';

const recording = builtInOptimizer.record({ fileName: 'a.spv', bytes: SAMPLE, flags: [] });
const values = { debugger: { inputs: ['ü', null] }, 'isa/navi21': 0 };

it('attachments are set, replaced and removed, and go with their session', () => {
  const { history, path } = openHistory();
  const [id, other] = [history.save(recording), history.save(recording)];
  history.attachments.set(id, 'debugger', 'old');
  for (const [name, value] of Object.entries({ ...values, gone: 1 })) history.attachments.set(id, name, value);
  history.attachments.set(id, 'gone', undefined);
  expect(openHistory(path).history.attachments.all(id)).toEqual(values);
  expect([id, other].map((each) => history.attachments.get(each, 'isa/navi21'))).toEqual([0, undefined]);

  expect(() => history.attachments.set(id, 'debugger', 'x'.repeat(2 ** 25))).toThrow('over the limit of 32 MB');
  expect(() => history.attachments.set(id, '__proto__', 1)).toThrow('cannot name an attachment');
  expect(history.attachments.all(id)).toEqual(values);

  removeForGood(history, id);
  expect(() => history.attachments.set(id, 'debugger', 1)).toThrow(NotFoundError);
  expect(withSql(path, (database) => database.prepare('SELECT * FROM attachments').all())).toEqual([]);
});

it('attachments travel in a session file, which must hold them as JSON', () => {
  const { history } = openHistory();
  const id = history.save(recording);
  for (const [name, value] of Object.entries(values)) history.attachments.set(id, name, value);
  const file = writeSessionFile(history.recording(id));
  expect(history.attachments.all(history.save(readSessionFile(file)))).toEqual(values);

  const withLast = (text: string) => withSections(file, (all) => all.splice(-1, 1, Buffer.from(text)));
  expect(() => readSessionFile(withLast('{'))).toThrow('attachment isa/navi21 cannot be read as JSON');
  const misnamed = withManifest(file, (all) => ({ ...all, attachments: ['debugger', '__proto__'] }));
  expect(() => readSessionFile(misnamed)).toThrow('wrong attachments.1');
});

describe('in the app', () => {
  const { folder, run } = openWorkbench();

  it("running again keeps the debugger's attachments, and no results", async () => {
    const { history } = openHistory(join(folder, 'history.db'));
    const id = history.save(recording);
    for (const [name, value] of Object.entries(values)) history.attachments.set(id, name, value);
    await run({ kind: 'path', path: SAMPLE_PATH, rerunOf: String(id) }, []);
    await run({ kind: 'session', id: String(id) }, []);
    await run({ kind: 'path', path: SAMPLE_PATH }, []);
    const kept = { debugger: values.debugger };
    expect([2, 3, 4].map((each) => history.attachments.all(each))).toEqual([kept, kept, {}]);
  });
});
