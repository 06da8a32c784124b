import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { writeBinary } from '../../../../src/core/spirv/binary';
import type { Measurement } from '../../../../src/core/tools/gpu/measurement';
import { sha256 } from '../../../../src/main/platform/hash';
import type { History } from '../../../../src/main/store/history/history';
import { readSessionFile } from '../../../../src/main/store/session-file/read';
import { writeSessionFile } from '../../../../src/main/store/session-file/write';
import { measurePass, resolveTarget } from '../../../../src/main/toolchains/drivers';
import { drivers } from '../../../../src/main/toolchains/drivers/pool';
import { builtInOptimizer } from '../../../../src/main/toolchains/optimizers/built-in';
import { hasRadv, sampleModule } from '../../../support/gpu';
import { openHistory, removeForGood, withSql } from '../../store/fixtures';
import { withSections } from '../../store/session-files';

/** The second pass changes nothing. */
const flags = ['--strip-debug', '--strip-debug'];
const recording = builtInOptimizer.record({ fileName: 'a.spv', bytes: sampleModule('particles.comp'), flags });
const ABSENT = { name: 'some-gpu', description: 'A GPU', driver: 'its driver 1.0', kind: 'gpu' } as const;

function resultFor(history: History, session: number, pass: number, code = 's_endpgm'): Measurement {
  const metrics = { vgprs: 8 + pass };
  const executables = [{ name: 'Compute', statistics: [{ name: 'VGPRs', description: '', value: 8 + pass }], code }];
  return {
    moduleHash: sha256(writeBinary(history.snapshot(session, pass).words)),
    target: ABSENT,
    metrics,
    entryPoints: [{ name: 'main', stage: 'GLCompute', metrics, executables, assumed: [] }],
    hasCode: true,
    wasInterrupted: false,
  };
}

const countResults = (path: string) =>
  withSql(path, (sql) => sql.prepare('SELECT count(*) FROM gpu_results').pluck().get());

it.runIf(hasRadv())(
  'passes and sessions with one module share a result, which goes with the last of them',
  async () => {
    const { history, path } = openHistory();
    const [first, second] = [history.save(recording), history.save(recording)];
    const target = await resolveTarget('navi21');
    for (const pass of [0, 1, 2]) await measurePass(history, { session: first, pass }, target);
    const figures = openHistory(path).history.gpu.figures(first);
    expect(figures).toMatchObject([0, 1, 2].map((pass) => ({ pass, target, metrics: { spills: 0 } })));
    expect(countResults(path)).toBe(2);

    const withCode = await measurePass(history, { session: second, pass: 1 }, target, { code: true });
    expect(withCode.entryPoints[0].executables[0].code).toContain('s_endpgm');
    expect(history.gpu.get(first, 2, target)).toEqual(withCode);
    const older = { ...target, driver: 'radv Mesa 1.0' };
    await expect(measurePass(history, { session: first, pass: 0 }, older)).rejects.toThrow(
      'no figures by radv Mesa 1.0',
    );

    removeForGood(history, first);
    expect([countResults(path), history.gpu.figures(second).length]).toEqual([1, 1]);
    removeForGood(history, second);
    expect(countResults(path)).toBe(0);
  },
);

describe('a session file', () => {
  function exported(code?: string) {
    const { history } = openHistory();
    const session = history.save(recording);
    const results = [resultFor(history, session, 0), resultFor(history, session, 1, code)];
    for (const pass of [0, 1, 2]) history.gpu.save(session, pass, results[Math.min(pass, 1)]);
    return { history, results, file: writeSessionFile(history.recording(session)) };
  }

  it('shows its results without the driver, and lends them to no other session', async () => {
    const { results, file } = exported();
    const { history } = openHistory();
    const session = history.save(readSessionFile(file));
    const ask = vi.spyOn(drivers, 'ask');
    onTestFinished(() => ask.mockRestore());
    expect(history.gpu.figures(session).map(({ metrics }) => metrics.vgprs)).toEqual([8, 9, 9]);
    expect(await measurePass(history, { session, pass: 2 }, ABSENT, { code: true })).toEqual(results[1]);
    expect(ask).not.toHaveBeenCalled();
    expect(history.gpu.find(results[0].moduleHash, ABSENT)).toBeUndefined();
  });

  it('is refused if a result is malformed or belongs to another module', () => {
    const { file } = exported();
    const edited = (from: string, to: string) =>
      withSections(file, (all) => all.push(Buffer.from(all.pop()!.toString().replace(from, to))));
    expect(() => readSessionFile(edited('"passes":[1', '"passes":[0'))).toThrow('not for the module of its pass');
    expect(() => readSessionFile(edited('"value":9', '"value":{}'))).toThrow("a driver's result cannot be read");
  });

  it('leaves out machine code that would make it too large', () => {
    const { history, file } = exported(' '.repeat(32 << 20));
    const session = history.save(readSessionFile(file));
    expect([0, 1].map((pass) => history.gpu.get(session, pass, ABSENT))).toMatchObject([
      { hasCode: true },
      { hasCode: false, metrics: { vgprs: 9 } },
    ]);
  });
});
