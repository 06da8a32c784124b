import { renameSync } from 'node:fs';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import type { FolderWork } from '../../../src/main/folders/active-run';
import { FolderRunner } from '../../../src/main/folders/runner';
import { Jobs } from '../../../src/main/platform/jobs/jobs';
import { workspace } from '../../support/spirscope';
import { openHistory } from '../store/fixtures';

const jobs = new Jobs();
afterAll(() => jobs.close());
const until = <Value>(look: () => Value) => expect.poll(look, { timeout: 20_000, interval: 20 });

/** Of three modules, the smallest hangs until it is released. */
function setUp() {
  const { path } = workspace({ 'd/a.spv': 'aaa', 'd/b.spv': 'bb', 'd/slow.spv': 's', 'd/notes.txt': 'n' });
  const { history } = openHistory(path('history.db'));
  const runner = new FolderRunner(history, jobs);
  let release = () => {};
  const work: FolderWork<{ flag: string }, { file: string; error?: string }> = {
    kind: 'survey',
    search: { folder: path('d'), options: {} },
    debugInfo: 'none',
    setup: { flag: '-O' },
    async measure({ path: file }, { signal, step }) {
      if (file !== 'slow.spv') return { file };
      const hang = new Promise<void>((resolve, reject) => {
        release = resolve;
        signal!.addEventListener('abort', () => reject(new Error('stopped')));
      });
      return step(`Waiting for ${file}`, hang).then(() => ({ file }));
    },
    failedRow: (file, { message }) => ({ file, error: message }),
    titleOf: ({ flag }) => flag,
    outcomeOf: (rows) => `${rows.length} fine`,
  };
  const startToHang = async () => {
    const { id } = runner.start(work);
    await until(() => runner.progress(id)).toMatchObject({ doneCount: 2, steps: [{ text: 'Waiting for slow.spv' }] });
    return id;
  };
  const reopened = (name = 'history.db') => openHistory(path(name)).history.folderRuns;
  return { path, history, runner, work, startToHang, reopened, release: () => release() };
}

const TWO_ROWS = { rows: [{ file: 'a.spv' }, { file: 'b.spv' }], doneCount: 2, moduleCount: 3, outcome: '2 fine' };

it('keeps what a run had when it is cancelled or its host ends, and no row for the module that was stopped', async () => {
  const { runner, startToHang, reopened } = setUp();
  await runner.cancel(await startToHang());
  await startToHang();
  await runner.close();
  const runs = reopened();
  expect(runs.list().map(({ id, status }) => [id, status])).toEqual([
    [2, 'interrupted'],
    [1, 'cancelled'],
  ]);
  expect(runs.whole(1, 'survey')).toMatchObject({
    ...TWO_ROWS,
    setup: { flag: '-O' },
    leftOut: [{ paths: ['notes.txt'] }],
  });
  expect(() => runs.whole(1, 'analysis')).toThrow('f1 is a survey, not an analysis');
});

it('saves as it goes, and is interrupted once its process is gone or silent', async () => {
  const { history, runner, startToHang, reopened } = setUp();
  const id = await startToHang();
  const runs = reopened();
  await until(() => runs.whole(id, 'survey')).toMatchObject({ ...TWO_ROWS, status: 'running' });
  const statusAfter = (change: string) => {
    history.connection.write((statements) => statements.prepare(`UPDATE folder_runs SET ${change}`).run());
    return runs.summary(id).status;
  };
  expect(statusAfter('process_id = 2147483647')).toBe('interrupted');
  expect(statusAfter("machine = 'elsewhere'")).toBe('running');
  expect(statusAfter("saved_at = '2020-01-01T00:00:00Z'")).toBe('interrupted');
  await runner.close();
});

it('loses nothing to a history that is locked at the end, or was moved on the way', async () => {
  const { path, history, runner, startToHang, reopened, release } = setUp();
  const id = await startToHang();
  renameSync(path('history.db'), path('moved.db'));
  const refusing = vi.spyOn(history.folderRuns, 'save').mockImplementation(() => {
    throw new Error('locked');
  });
  onTestFinished(() => runner.close());
  release();
  await until(() => runner.progress(id)).toMatchObject({ status: 'done', unsaved: 'locked' });
  expect(runner.whole(id, 'survey').rows).toHaveLength(3);
  refusing.mockRestore();
  await runner.close();
  expect(reopened().whole(1, 'survey')).toMatchObject({ status: 'done', rows: { length: 3 } });
});

it('tells why a run could not begin, and does not list it', async () => {
  const { history, runner, work, path } = setUp();
  const { id } = runner.start({ ...work, search: { folder: path('typo'), options: {} } });
  await until(() => runner.progress(id)).toMatchObject({
    status: 'failed',
    failure: expect.stringContaining('typo: no such file') as string,
  });
  expect(history.folderRuns.list()).toEqual([]);
});
