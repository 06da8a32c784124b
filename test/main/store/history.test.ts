import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { version } from '../../../package.json';
import { InputError } from '../../../src/core/base/errors';
import { parseModule } from '../../../src/core/ir/parse';
import { runPasses } from '../../../src/core/pipeline/driver';
import { parsePipeline } from '../../../src/core/pipeline/pipelines';
import { readBinary } from '../../../src/core/spirv/binary';
import { countsOf } from '../../../src/core/ir/snapshot';
import { packRemarks, packSnapshot } from '../../../src/main/store/history/chunks';
import { History, NotFoundError } from '../../../src/main/store/history/history';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import { expectSame } from '../../core/session/expect-replay';
import { modulesAtEachStep, openHistory, SAMPLE, scratchFolder, withSql, removeForGood } from './fixtures';

const record = (flags = ['-O'], fileName = 'a.spv') => builtInOptimizer.record({ fileName, bytes: SAMPLE, flags });

const rowCount = (path: string, table: string) =>
  withSql(path, (database) => database.prepare(`SELECT count(*) FROM ${table}`).pluck().get() as number);

describe('a session', () => {
  it('reopens with all that describes it', () => {
    const fileName = `it's "a"; DROP TABLE sessions; ü.spv`;
    const flags = ['-O', '--target-env=vulkan1.3'];
    const { history, path } = openHistory(join(scratchFolder(), 'new', 'folder', 'history.db'));
    const before = new Date().toISOString();
    const id = history.save(record(flags, fileName));
    history.close();

    const reopened = openHistory(path).history;
    const { passes, ...summary } = reopened.session(id);
    expect(reopened.sessions()).toEqual([summary]);
    expect(summary).toMatchObject({
      id,
      fileName,
      flags,
      targetEnv: 'vulkan1.3',
      optimizer: { name: 'builtin', version },
    });
    expect(summary.createdAt >= before).toBe(true);
    expect(summary.milliseconds).toBeGreaterThan(0);
    expect(SAMPLE.equals(reopened.inputFile(id))).toBe(true);

    const ir = parseModule(readBinary(SAMPLE));
    expect(summary.inputCounts).toEqual(countsOf(ir));
    runPasses(ir, parsePipeline(['-O']), {
      record: true,
      afterPass: ({ invocation: { pass, argument }, index, steps, journal }) => {
        const { entries, remarks, rules } = journal!;
        expect(passes[index]).toMatchObject({
          name: pass.name,
          argument,
          steps,
          remarkCount: remarks.length,
          counts: countsOf(ir),
        });
        expect(reopened.journal(id, index + 1)).toEqual({
          entries,
          remarks,
          rules: rules.map(({ name, reason, inexact, line }) => ({ name, reason, inexact, line })),
        });
      },
    });
    expect(summary.outputCounts).toEqual(countsOf(ir));
    expect(summary.outputCounts).not.toEqual(summary.inputCounts);
  });

  it('keeps remarks', () => {
    const remarks = [
      { rule: 0, args: [7, 0xffffffff, 0] as const },
      { rule: 1, args: [8, 1, 2] as const },
    ];
    const recording = record();
    const { history } = openHistory();
    const id = history.save({ ...recording, passes: [{ ...recording.passes[0], remarks: packRemarks(remarks) }] });
    expect(history.journal(id, 1).remarks).toEqual(remarks);
  });

  it('may have no passes', () => {
    const { history } = openHistory();
    const id = history.save(record([]));
    expect(history.session(id)).toMatchObject({ passCount: 0, passes: [] });
    expect(history.snapshot(id, 0).words).toEqual(readBinary(SAMPLE));
  });

  it('is saved whole or not at all', () => {
    const { history, path } = openHistory();
    const recording = record();
    const broken = { ...recording.passes[0], journal: { ...recording.passes[0].journal, hash: 'new', size: 0.5 } };
    expect(() => history.save({ ...recording, passes: [...recording.passes, broken] })).toThrow(InputError);
    for (const table of ['sessions', 'passes', 'counts', 'chunks']) expect(rowCount(path, table)).toBe(0);
  });
});

describe('snapshots', () => {
  const held = modulesAtEachStep(readBinary(SAMPLE), ['-O']);

  it.each([
    ['only the input', () => false],
    ['every third pass', (pass: number) => pass % 3 === 0],
  ])('give what the optimizer held at any step in any order, with checkpoints at %s', (_, hasCheckpoint) => {
    const { history } = openHistory();
    const recording = record();
    const passes = recording.passes.map((pass, i) => ({
      ...pass,
      checkpoint: hasCheckpoint(i + 1) ? packSnapshot(held[i + 1].at(-1)!) : undefined,
    }));
    const id = history.save({ ...recording, passes });
    const jumps = fc.sample(fc.tuple(fc.nat(held.length - 1), fc.option(fc.nat(), { nil: undefined })), {
      seed: 1,
      numRuns: 400,
    });
    for (const [pass, choice] of jumps) {
      const step = choice && choice % held[pass].length;
      expectSame(
        history.snapshot(id, pass, step),
        held[pass].at(step ?? -1)!,
        `at pass ${pass}, step ${step ?? 'last'}`,
      );
    }
  });

  it('of several sessions do not mix, and stay as they were given', () => {
    const { history } = openHistory();
    const pipeline = record().passes.map(({ name, argument }) => `--${name}${argument ? `=${argument}` : ''}`);
    const ids = [1, 2, 3, 4, 5].map((length) => history.save(record(pipeline.slice(0, length))));
    const taken = [...ids, ...ids].map((id) => [id, history.snapshot(id, id), history.snapshot(id, 0)] as const);
    for (const [id, last, first] of taken) {
      expectSame(last, held[id].at(-1)!, `at the end of session ${id}`);
      expectSame(first, held[0][0], `at the start of session ${id}`);
    }
  });

  it('of what does not exist are refused', () => {
    const { history } = openHistory();
    const id = history.save(record());
    for (const [session, pass, step] of [
      [id + 1, 0],
      [id, -1],
      [id, 1.5],
      [id, held.length],
      [id, 0, 1],
      [id, 1, held[1].length],
    ]) {
      expect(() => history.snapshot(session, pass, step)).toThrow(NotFoundError);
    }
  });

  it.each([
    ['is garbage', "x'ffffffff'"],
    ['holds other content', '(SELECT data FROM chunks ORDER BY size LIMIT 1)'],
  ])('are refused if a chunk %s', (_, data) => {
    const { history, path } = openHistory();
    const id = history.save(record());
    withSql(path, (database) => database.exec(`UPDATE chunks SET data = ${data} WHERE size = ${SAMPLE.length}`));
    expect(() => history.snapshot(id, 0)).toThrow(/history\.db: the history is damaged \(chunk \w+ does not match/);
  });
});

describe('the history', () => {
  it('stores equal content once, and drops it with its last session', () => {
    const { history, path } = openHistory();
    const first = history.save(record());
    const chunks = rowCount(path, 'chunks');
    const second = history.save(record());
    expect(rowCount(path, 'chunks')).toBe(chunks);
    expect(history.sessions().map(({ id }) => id)).toEqual([second, first]);

    removeForGood(history, first);
    expect(history.snapshot(second, 0).words).toEqual(readBinary(SAMPLE));
    removeForGood(history, second);
    for (const table of ['sessions', 'passes', 'counts', 'chunks', 'chunk_uses']) expect(rowCount(path, table)).toBe(0);
    expect(history.save(record())).toBeGreaterThan(second);
  });

  it('sees what another connection saves and removes', () => {
    const { history, path } = openHistory();
    const other = openHistory(path).history;
    const id = other.save(record());
    expect(history.snapshot(id, 0).words).toEqual(readBinary(SAMPLE));
    removeForGood(other, id);
    expect(() => history.snapshot(id, 0)).toThrow(NotFoundError);
  });

  it('has a rollback journal, which also works on a network folder', () => {
    const { history, path } = openHistory();
    history.close();
    expect([...readFileSync(path).subarray(18, 20)]).toEqual([1, 1]);
  });

  const sql = (statements: string) => (path: string) => withSql(path, (database) => database.exec(statements));
  it.each([
    ['a newer format', sql('PRAGMA user_version = 999'), /newer SpirScope.*format 999/],
    [
      "another program's database",
      sql('PRAGMA journal_mode = DELETE; PRAGMA application_id = 0; PRAGMA user_version = 0'),
      /not a SpirScope history/,
    ],
    ['a shader', (path: string) => writeFileSync(path, SAMPLE), /not a SpirScope history/],
    ['a short text', (path: string) => writeFileSync(path, 'notes\n'), /not a SpirScope history/],
  ])('refuses %s and leaves it untouched', (_, create, message) => {
    const path = join(scratchFolder(), 'other.db');
    create(path);
    const before = readFileSync(path);
    expect(() => new History(path)).toThrow(InputError);
    expect(() => new History(path)).toThrow(message);
    expect(() => new History(path)).toThrow(path);
    expect(readFileSync(path).equals(before)).toBe(true);
  });
});
