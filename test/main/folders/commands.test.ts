import { expect, it } from 'vitest';
import { version } from '../../../package.json';
import { VALID_TEXT, workspace } from '../../support/spirscope';
import { openHistory, SAMPLE } from '../store/fixtures';

const FILES = { '=d/a.spv': SAMPLE, '=d/b.spvasm': VALID_TEXT, '=d/a.frag': 'void main() {}' };
const LEFT_OUT = 'left out 1 file (source or other text that is not SPIR-V): a.frag\n';
const lastCells = (csv: string, from: string) => {
  const [header, row] = csv.split('\n').map((line) => line.split(','));
  return Object.fromEntries(header.map((name, column) => [name, row[column]] as const).slice(header.indexOf(from)));
};

it('a survey is kept, and saved again as it was, in files that name what was run', () => {
  const { succeed, run, read, path } = workspace(FILES);
  const first = succeed('--db h.db survey --ccp =d --against builtin --against-flags=-Os --metric blocks --json');
  expect(first.stderr).toContain(`${LEFT_OUT}kept in the history as f1\n`);
  const report = JSON.parse(first.text) as { createdAt: string };
  expect(report).toMatchObject({ id: 'f1', status: 'done', metric: 'blocks', leftOut: [{ paths: ['a.frag'] }] });
  expect(JSON.parse(succeed('--db h.db survey --from f1 --json').text)).toEqual(report);

  const { history } = openHistory(path('h.db'));
  history.connection.write((statements) =>
    statements.prepare("UPDATE folder_runs SET status = 'cancelled', module_count = 5").run(),
  );
  expect(run('--db h.db survey --from f1 -o s.csv')).toMatchObject({
    status: 3,
    stderr: `${LEFT_OUT}warning: f1 is partial: cancelled after 2 of 5 modules\n`,
  });
  expect(lastCells(read('s.csv').toString(), 'metric')).toEqual({
    metric: 'blocks',
    optimizer: expect.stringMatching(/^builtin \d/) as string,
    optimizerFlags: "'--ccp",
    against: expect.stringMatching(/^builtin \d/) as string,
    againstFlags: "'-Os",
    folder: expect.stringMatching(/.=d$/) as string,
    createdAt: report.createdAt,
    tool: `SpirScope ${version}`,
    status: 'partial: cancelled after 2 of 5 modules',
    leftOut: '1 file: source or other text that is not SPIR-V',
  });
});

it('runs are listed, searched, deleted, restored and purged with the sessions', () => {
  const { succeed, refuse, path } = workspace();
  const { history } = openHistory(path('h.db'));
  const run = {
    createdAt: '2026-01-02T03:04:05Z',
    version,
    outcome: 'fine',
    moduleCount: 2,
    doneCount: 1,
    setup: {},
    leftOut: [],
    rows: [{ file: 'a' }],
  };
  history.folderRuns.save({ ...run, kind: 'survey', folder: '/Bloom', title: '-O against -Os', status: 'cancelled' });
  history.folderRuns.save({ ...run, kind: 'analysis', folder: '/water', title: '', status: 'done' });
  const ids = (query: object) => history.folderRuns.list(query).map(({ id }) => id);
  expect(['bloom survey', '#f2', '#2', 'tag:x'].map((search) => ids({ search }))).toEqual([[1], [2], [], []]);
  expect(succeed('--db h.db sessions').text).toMatch(
    /^f2 .*\nf1 .* survey +\/Bloom +partial: cancelled after 1 of 2 modules +fine +-O against -Os$/m,
  );

  expect(refuse(1, '--db h.db delete f1 f9')).toContain('no survey or analysis f9');
  succeed('--db h.db delete f1 f2');
  expect([ids({}), ids({ isDeleted: true })]).toEqual([[], [2, 1]]);
  succeed('--db h.db restore f1');
  expect(JSON.parse(succeed('--db h.db purge --json').text)).toMatchObject({ ids: ['f2'] });
  expect([ids({}), ids({ isDeleted: true })]).toEqual([[1], []]);
  expect(
    history.connection.read((statements) => statements.prepare('SELECT run_id FROM folder_rows').pluck().all()),
  ).toEqual([1]);
});

it("a folder's analysis is kept likewise, and a history that refuses it fails nothing", () => {
  const { succeed } = workspace({ ...FILES, 'junk.db': 'junk' });
  const first = succeed('analyze =d --json --disable unused-input');
  const run = { id: 'f1', status: 'done', version, flags: ['--disable=unused-input'], leftOut: [{ count: 1 }] };
  expect(JSON.parse(first.text)).toMatchObject([
    { file: 'a.spv', run },
    { file: 'b.spvasm', run },
  ]);
  expect(JSON.parse(succeed('analyze --from f1 --json').text)).toEqual(JSON.parse(first.text));
  const { text, stderr } = succeed('--db junk.db analyze =d --format csv --budget loops=99');
  expect(stderr).toContain(`${LEFT_OUT}warning: the analysis is not kept: junk.db: not a SpirScope history`);
  expect(lastCells(text, 'folder')).toMatchObject({ status: 'done', flags: "'--budget=loops=99" });
});
