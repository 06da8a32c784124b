import { readFileSync, statSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import type { Page, SessionQuery } from '../../../src/main/store/history/catalogue';
import { NotFoundError } from '../../../src/main/store/history/history';
import type { Recording, SessionSummary } from '../../../src/main/store/history/session';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { seriesOf } from '../../../src/renderer/features/history/versions';
import { openWorkbench, sample } from '../../support/api';
import { openHistory, removeForGood, SAMPLE_PATHS } from './fixtures';

const [first, second, third] = SAMPLE_PATHS.map((path) =>
  builtInOptimizer.record({ fileName: 'a.spv', bytes: readFileSync(path), flags: ['--ssa-rewrite'] }),
);

function historyOf(...recordings: Recording[]) {
  const opened = openHistory();
  for (const recording of recordings) opened.history.save(recording);
  return opened.history;
}

afterEach(() => void vi.useRealTimers());

it('a search wants every word, in any case and without accents, and takes no sign for a wildcard', () => {
  const history = historyOf(first, { ...second, filePath: '/shaders/Éclair 100%.spv', flags: ['-Os'] }, third);
  history.relabel(1, { name: 'Bloom pass', tags: ['slow', 'Übung'] });
  history.relabel(3, { note: 'slow\nbloom', tags: ['slower'] });
  const found = {
    '': [3, 2, 1],
    'BLOOM slow': [3, 1],
    '"bloom pass"': [1],
    '"slow bloom': [3],
    'tag:slow': [1],
    'TAG:ubung': [1],
    'tag:bloom': [],
    'eclair -os': [2],
    '%': [2],
    _: [],
    "' OR 1 --": [],
    '#2': [2],
  };
  for (const [search, ids] of Object.entries(found)) expect(history.ids({ search }), search).toEqual(ids);
  history.relabel(1, { name: '' });
  expect(history.session(1)).toMatchObject({ name: '', tags: ['slow', 'Übung'] });
  expect(history.ids({ search: 'bloom' })).toEqual([3]);
});

it('pages follow the order of each key', () => {
  const history = historyOf(first, second, third, { ...second, fileName: 'B.spv' }, { ...first, fileName: 'c.spv' });
  const keys: Partial<Record<NonNullable<SessionQuery['sort']>, (session: SessionSummary) => number>> = {
    name: ({ fileName }) => fileName.toLowerCase().charCodeAt(0),
    output: ({ outputCounts }) => outputCounts.instructions,
    growth: ({ inputCounts, outputCounts }) => outputCounts.instructions / inputCounts.instructions,
    time: ({ milliseconds }) => milliseconds,
  };
  for (const [sort, keyOf] of Object.entries(keys)) {
    const query = { sort, order: 'ascending', limit: 2 } as SessionQuery;
    const pages = [0, 2, 4].map((offset) => history.page({ ...query, offset }));
    expect(pages.map(({ total }) => total)).toEqual([5, 5, 5]);
    expect(pages.flatMap(({ rows }) => rows)).toEqual(history.sessions().sort((a, b) => keyOf(a) - keyOf(b)));
  }
});

it('a failed run sorts last by its result, in either order', () => {
  const history = historyOf(first, { ...second, failure: { kind: 'crash', message: '' } }, third);
  for (const sort of ['output', 'growth', 'time'] as const)
    for (const order of ['ascending', 'descending'] as const) expect(history.ids({ sort, order }).at(-1)).toBe(2);
});

it('a shader is a module wherever it lies, a file through its edits, and their branches, but not a name', () => {
  const history = historyOf(
    { ...first, filePath: '/a' },
    first,
    { ...second, filePath: '/a' },
    { ...third, filePath: '/b' },
  );
  history.save(second, { id: 4, pass: 1 });
  expect(history.sessions().map(({ shaderId }) => shaderId)).toEqual([4, 4, 1, 1, 1]);
  expect(history.shaders('')).toMatchObject([
    { id: 4, sessionCount: 2 },
    { id: 1, sessionCount: 3, filePath: '/a' },
  ]);
  expect(history.ids({ shader: 1 })).toEqual([3, 2, 1]);
});

it('the chart joins only runs of one input and pipeline, and leaves out those that failed', () => {
  const by = (version: string, recording = first): Recording => ({
    ...recording,
    filePath: '/a',
    optimizer: { name: 'spirv-opt', version },
  });
  const failure = { kind: 'crash', message: '' } as const;
  const history = historyOf(first, by('v10'), by('v9'), by('v9'), { ...by('v11'), failure }, by('v9', second));
  history.save({ ...by('v10'), flags: ['-O'] });
  const { versions, series, omitted } = seriesOf(history.distinctRuns(1, 100), 2);
  expect(versions.map(({ label }) => label)).toEqual(['v9', 'v10', first.optimizer.version]);
  expect(series.map(({ points }) => points.map(({ session }) => session.id))).toEqual([[4, 2, 1], [7]]);
  expect(omitted).toBe(1);
});

it('a deleted session is nowhere, comes back whole for 30 days, and then frees its space', () => {
  const history = historyOf({ ...first, filePath: '/a', labels: { name: '', tags: ['gone'], note: '' } });
  history.save(second, { id: 1, pass: 1 });
  const before = history.sessions();
  history.delete([1]);
  expect(() => history.snapshot(1, 0)).toThrow(NotFoundError);
  expect([history.ids({}), history.tags(), history.recentFiles(9)]).toEqual([[2], [], []]);
  expect(history.session(2).parent).toBeUndefined();
  expect(history.page({ deleted: true }).rows).toEqual([{ ...before[1], deletedAt: expect.any(String) as string }]);
  vi.setSystemTime(Date.now() + 29 * 24 * 3600 * 1000);
  history.relabel(2, {});
  history.restore([1]);
  expect(history.sessions()).toEqual(before);

  history.delete([1]);
  vi.setSystemTime(Date.now() + 31 * 24 * 3600 * 1000);
  history.delete([2]);
  expect(() => history.restore([2, 1])).toThrow('session 1 is gone for good');
  expect(history.sessions()).toEqual([]);
});

it('the file shrinks when sessions go', () => {
  const history = historyOf(first, second, third);
  history.close();
  const full = statSync(history.path).size;
  const reopened = openHistory(history.path).history;
  removeForGood(reopened, ...reopened.ids({}));
  reopened.close();
  expect(statSync(history.path).size).toBeLessThan(full);
});

describe('the API', () => {
  const { request, json, record } = openWorkbench();
  const patch = (body: object) =>
    request('/sessions/1', {
      method: 'PATCH',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });

  it('labels a session, pages the list, and refuses what does not fit', async () => {
    await record(sample('skinning.vert.spv'), []);
    await record(sample('lighting.frag.spv'), []);
    expect(await (await patch({ name: ' Skin ', tags: ['a', 'a'] })).json()).toMatchObject({
      name: 'Skin',
      tags: ['a'],
    });
    expect(await (await patch({ tags: ['two words'] })).text()).toContain('a tag is one word');
    expect(await json<Page<SessionSummary>>('/history?offset=1&limit=5')).toMatchObject({
      total: 2,
      rows: [{ id: 1 }],
    });
    expect((await request('/history?sort=id;drop')).status).toBe(400);
  });
});
