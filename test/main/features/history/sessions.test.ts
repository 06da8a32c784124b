import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { assemble } from '../../../../src/core';
import { readBinary } from '../../../../src/core/spirv/binary';
import type { Session } from '../../../../src/main/store/history/session';
import { builtInOptimizer } from '../../../../src/main/toolchains/optimizers/built-in';
import { modulesAtEachStep, openHistory, SAMPLE } from '../../store/fixtures';
import { BIN, VALID_TEXT, workspace } from '../../../support/spirscope';

describe('record, sessions and show', () => {
  it("give the input at pass 0 and opt's output at the last, without the original file", () => {
    const { succeed, path } = workspace();
    const optimized = succeed('opt -O in.spv -o -').stdout;
    const { id, passes } = JSON.parse(succeed('record -O in.spv --json --db h.db').text) as Session;
    rmSync(path('in.spv'));
    expect(succeed(`--db h.db show ${id} --pass 0 -o -`).stdout).toEqual(SAMPLE);
    expect(succeed(`show --db=h.db ${id} --pass ${passes.length} -o -`).stdout).toEqual(optimized);
    expect(succeed(`show ${id} -o - --db h.db`).stdout).toEqual(optimized);
  });

  it('give the module in the middle of a pass', () => {
    const { succeed } = workspace();
    const held = modulesAtEachStep(readBinary(SAMPLE), ['-O']);
    const { id, passes } = JSON.parse(succeed('record -O in.spv --json').text) as Session;
    expect(passes.map(({ steps }) => steps + 1)).toEqual(held.slice(1).map(({ length }) => length));
    const pass = held.findIndex(({ length }) => length > 3);
    expect(readBinary(succeed(`show ${id} --pass ${pass} --step 2 -o -`).stdout)).toEqual(held[pass][2].words);
  });

  it('give a big-endian input back as it was, and text as its binary', () => {
    const { succeed } = workspace();
    const swapped = Buffer.from(SAMPLE).swap32();
    expect(succeed('record -O -', swapped).text).toBe('1\n');
    expect(succeed('record -O -', VALID_TEXT).text).toBe('2\n');
    expect(succeed('show 1 --pass 0 -o -').stdout).toEqual(swapped);
    expect(succeed('show 2 --pass 0 -o -').stdout).toEqual(Buffer.from(assemble(VALID_TEXT)));
  });

  it('list sessions newest first, with the flags that ran', () => {
    const { succeed } = workspace({ config: '--cfg-cleanup' });
    expect(JSON.parse(succeed('sessions --json').text)).toEqual([]);
    succeed('record -Os in.spv');
    succeed('record --target-env vulkan1.3 -Oconfig=config in.spv');
    expect(JSON.parse(succeed('sessions --json').text)).toMatchObject([
      { id: 2, fileName: 'in.spv', flags: ['--cfg-cleanup', '--target-env=vulkan1.3'], targetEnv: 'vulkan1.3' },
      { id: 1, flags: ['-Os'] },
    ]);
    expect(succeed('sessions').text).toMatch(/^ID .*\n2 .*in\.spv.*\n1 .*-Os\n$/);
  });

  it('say what does not exist, and write nothing', () => {
    const { succeed, refuse, has } = workspace();
    succeed('record --cfg-cleanup in.spv');
    expect(refuse(1, 'show 2 -o out')).toContain('no session 2');
    expect(refuse(1, 'show 1 --pass 2 -o out')).toContain('no pass 2');
    expect(refuse(1, 'show 1 --pass 1 --step 9999 -o out')).toContain('no step 9999');
    expect(has('out')).toBe(false);
  });

  it('give no result for a run that failed', () => {
    const { succeed, refuse, path, has } = workspace();
    const recording = builtInOptimizer.record({ fileName: 'a.spv', bytes: SAMPLE, flags: ['--ssa-rewrite'] });
    openHistory(path('h.db')).history.save({ ...recording, failure: { kind: 'crash', message: 'it crashed\nbadly' } });
    expect(succeed('--db h.db sessions').text).toMatch(/ \d+ -> failed \(crash\) /);
    expect(refuse(1, '--db h.db show 1 -o out')).toContain('no output, since its run failed (it crashed); --pass 1');
    expect(has('out')).toBe(false);
  });

  it('refuse a --db that is no history', () => {
    const { refuse, read } = workspace();
    expect(refuse(1, 'record -O in.spv --db in.spv')).toBe(
      'error: in.spv: not a SpirScope history; it was left as it is\n',
    );
    expect(read('in.spv')).toEqual(SAMPLE);
    expect(refuse(1, 'sessions --db .')).toMatch(/^error: \.: /);
  });

  it('share a new history between processes', async () => {
    const { path } = workspace();
    const record = () =>
      promisify(execFile)(process.execPath, [BIN, 'record', '-O', path('in.spv'), '--db', path('h.db')]);
    const results = await Promise.all(Array.from({ length: 6 }, record));
    expect(results.map(({ stdout }) => Number(stdout)).sort()).toEqual([1, 2, 3, 4, 5, 6]);
  });
});

it('sessions are deleted, listed, restored and purged, all that are named or none', () => {
  const { succeed, refuse, path, read } = workspace();
  const { history } = openHistory(path('h.db'));
  for (const flags of [[], [], ['-O']]) history.save(builtInOptimizer.record({ fileName: 'a', bytes: SAMPLE, flags }));
  expect(refuse(1, '--db h.db delete 1 9')).toContain('no session 9');
  succeed('--db h.db delete 2 3');
  expect(succeed('--db h.db sessions --deleted').text).toMatch(/^ID .* DELETED .*\n3 .*\n2 .*\n$/);
  expect(() => history.purge([3, 1])).toThrow('session 1 is not among the deleted ones');
  succeed('--db h.db restore 2');
  const size = read('h.db').length;
  const purged = JSON.parse(succeed('--db h.db purge --json').text) as { freedBytes: number };
  expect(purged).toEqual({ ids: [3], freedBytes: size - read('h.db').length });
  expect(purged.freedBytes).toBeGreaterThan(0);
  expect([history.ids({}), history.ids({ deleted: true })]).toEqual([[2, 1], []]);
});
