import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { optimize } from '../../../../src/core';
import { PASSES } from '../../../../src/core/pipeline/table';
import { writeBinary } from '../../../../src/core/spirv/binary';
import type { ProblemsView } from '../../../../src/main/features/replay/models';
import { History } from '../../../../src/main/store/history/history';
import type { Session } from '../../../../src/main/store/history/session';
import { builtInOptimizer } from '../../../../src/main/toolchains/optimizers/built-in';
import { openWorkbench, upload } from '../../../support/api';
import { launch, sessionsAt } from '../browser/launch';
import { INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';
import { hasTool, toolPath } from '../../../support/tools';
import { SAMPLE, scratchFolder } from '../../store/fixtures';

describe('an invalid module', () => {
  const { record, run, json } = openWorkbench();

  test.each([
    ['a wrong type', INVALID_TEXT],
    ['an undefined id', INVALID_TEXT.replace('%one %half', '%one %nothing')],
  ])('with %s opens without passes, and its error has a place', async (_, text) => {
    const input = (await record(upload(text), ['-O']))(0);
    const { count, first } = await input.ask<ProblemsView>('problems');
    const sum = (await input.lines()).find(({ tokens }) => tokens[1]?.text === 'OpIAdd')!;
    expect([count, first[0].uid, first[0].blockUid]).toEqual([1, sum.uid, sum.uid - 1]);
    expect((await json<Session[]>('/sessions'))[0]).toMatchObject({
      flags: ['-O'],
      passCount: 0,
      failure: {
        kind: 'invalid-input',
        message: expect.stringMatching(/^no pass ran, because the input is invalid: line 10: /) as string,
      },
    });
  });

  test('is not what a valid one that fails becomes', async () => {
    const crowded = Buffer.from(SAMPLE);
    crowded.writeUInt32LE(4_194_303, 12);
    const last = (await run(upload(crowded), ['-O'])).at(-1);
    expect(last).toMatchObject({ type: 'failed', message: expect.stringContaining('out of ids') as string });
    expect(await (await record(upload(VALID_TEXT), []))(0).ask('problems')).toEqual({ count: 0, first: [] });
  });

  test('opens from the command line too', async () => {
    const { path } = workspace({ 'bad.spvasm': INVALID_TEXT });
    const server = launch(['--db', path('history.db'), 'serve', '--port', '0', path('bad.spvasm')]);
    expect(await sessionsAt(await server.url())).toMatchObject([{ id: 1, passCount: 0 }]);
    expect((await server.stop()).stderr).toMatch(/^warning: .*bad\.spvasm: no pass ran/);
  });
});

test.runIf(hasTool('glslangValidator'))("each of a compiler's errors has a line", () => {
  vi.stubEnv('PATH', dirname(toolPath('glslangValidator')));
  const { run } = workspace({ 'a.frag': '#version 450\n#error first\x1b[2J\nvoid main() {}\n' });
  const { status, stderr } = run('serve a.frag');
  expect([status, ...stderr.split('\n').slice(0, 2)]).toEqual([
    1,
    expect.stringMatching(/^error: a\.frag: glslang failed with status \d$/),
    expect.stringMatching(/a\.frag:2: error: /),
  ]);
  expect(stderr).not.toContain('\x1b');
});

test('an internal error names its pass, and the session holds the passes before it', () => {
  const before = ['--merge-return', '--ssa-rewrite'];
  const planted = vi
    .spyOn(
      PASSES.find(({ name }) => name === 'ccp')!,
      'run',
    )
    .mockImplementation(({ ir, editor }) => {
      editor.step({ name: 'half-done', reason: '' }, ir.instructions()[0]);
      editor.newId();
      throw new TypeError('planted');
    });
  const history = new History(join(scratchFolder(), 'history.db'));
  const flags = [...before, '--ccp', '--cfg-cleanup'];
  const id = history.save(builtInOptimizer.record({ fileName: 'a.spv', bytes: SAMPLE, flags }));
  onTestFinished(() => {
    history.close();
    planted.mockRestore();
  });
  expect(history.session(id)).toMatchObject({
    passCount: 2,
    failure: { kind: 'crash', pass: 3, message: 'internal error in --ccp: planted' },
  });
  expect(writeBinary(history.snapshot(id, 2).words)).toEqual(optimize(SAMPLE, before).binary);
  expect(() => optimize(SAMPLE, flags)).toThrow('internal error in --ccp: planted');
});
