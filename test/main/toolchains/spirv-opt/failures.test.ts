import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { areIdentical } from '../../../../src/core/diff/diff';
import { writeBinary } from '../../../../src/core/spirv/binary';
import { assemble } from '../../../../src/core/spirv/text/assembler';
import { Jobs } from '../../../../src/main/platform/jobs/jobs';
import { BIN, INVALID_TEXT, VALID_TEXT, workspace } from '../../../support/spirscope';
import { SAMPLE, SAMPLE_PATH, scratchFolder } from '../../store/fixtures';
import { hasTool, toolPath } from '../../../support/tools';
import { UP_TO_SSA_REWRITE, writeStandIn } from './stand-in';
import { assertFaithful, plainRun, recordWith, replayed } from './support';
import { record } from '../../../../src/main/toolchains/optimizers/tasks';

const FLAGS = ['--merge-return', '--inline-entry-points-exhaustive', '--ssa-rewrite', '--ccp'];
const WAIT = { timeout: 60_000 };

// No shell reads this name.
const standIn = (body: string) => writeStandIn(join(scratchFolder(), 'opt $(false); x'), body);

/** Holds a pipe open for as long as it or its child lives, and notes the child. */
const HANG = 'sleep 600 & echo $! >> "$0.pids"; wait';

const pidsOf = (path: string) =>
  existsSync(`${path}.pids`) ? readFileSync(`${path}.pids`, 'utf8').split('\n').filter(Boolean) : [];

function isRunning(pid: string) {
  try {
    process.kill(Number(pid), 0);
    // In a container, nothing may ever reap an orphan.
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z');
  } catch {
    return false;
  }
}

const expectBothToStart = (path: string) => expect.poll(() => pidsOf(path), WAIT).toHaveLength(2);
const expectAllToEnd = (path: string) => expect.poll(() => pidsOf(path).filter(isRunning), WAIT).toEqual([]);

describe.runIf(hasTool('spirv-opt') && process.platform !== 'win32')('an optimizer that', () => {
  it('crashes leaves a session up to that pass, which opens without it', () => {
    const path = standIn(`${UP_TO_SSA_REWRITE}; printf 'out of luck' >&2; kill -SEGV $$`);
    const { run, succeed, read } = workspace();
    const { status, text, stderr } = run(['record', ...FLAGS, 'in.spv', '--optimizer', path]);
    const message = 'spirv-opt crashed with SIGSEGV in pass 3, --ssa-rewrite: out of luck';
    expect([status, text]).toEqual([1, '1\n']);
    expect(stderr).toContain(`error: in.spv: ${message}\n`);
    expect(stderr).not.toContain('instructions became');
    rmSync(path);
    expect(JSON.parse(succeed('sessions --json').text)).toMatchObject([
      { passCount: 2, optimizer: { path }, failure: { kind: 'crash', pass: 3, message } },
    ]);
    succeed('show 1 --pass 2 -o kept.spv');
    const kept = new Uint32Array(new Uint8Array(read('kept.spv')).buffer);
    expect(areIdentical(kept, plainRun(toolPath('spirv-opt'), SAMPLE, FLAGS.slice(0, 2)))).toBe(true);
  });

  it('hangs is ended at the time limit, with what it started', async () => {
    const path = standIn(`${UP_TO_SSA_REWRITE}; ${HANG}`);
    const { passes, failure } = await recordWith(path, SAMPLE, FLAGS, 5);
    expect([passes.length, failure]).toMatchObject([2, { kind: 'time-limit', pass: 3 }]);
    await expectBothToStart(path);
    await expectAllToEnd(path);
  });

  it.each(['Cancel', 'closing the jobs'])('hangs is ended by %s', async (how) => {
    const path = standIn(HANG);
    const jobs = new Jobs();
    onTestFinished(() => jobs.close());
    const controller = new AbortController();
    const request = { fileName: 'a.spv', bytes: SAMPLE, flags: FLAGS };
    const job = jobs
      .run(record, { request, optimizer: { path } }, { signal: controller.signal })
      .catch((error: unknown) => error);
    await expectBothToStart(path);
    if (how === 'Cancel') controller.abort();
    else await jobs.close();
    expect(await job).toMatchObject({ name: 'AbortError' });
    await expectAllToEnd(path);
  });

  it('hangs is ended by Ctrl+C', async () => {
    const path = standIn(HANG);
    const args = [BIN, '--db', `${path}.db`, 'record', '-O', SAMPLE_PATH, '--optimizer', path];
    const command = spawn(process.execPath, args, { stdio: 'ignore' });
    await expectBothToStart(path);
    command.kill('SIGINT');
    expect(await once(command, 'exit')).toEqual([130, null]);
    await expectAllToEnd(path);
  });

  it('writes no module keeps its passes', async () => {
    const { passes, failure } = await recordWith(standIn('"$REAL" "$@"; echo junk > "$OUT"'), SAMPLE, FLAGS);
    expect([passes.length, failure?.kind]).toEqual([4, 'no-output']);
    expect(failure?.message).toContain('not a SPIR-V binary');
  });

  it('writes an invalid module is found out', async () => {
    const path = standIn('"$REAL" "$@"; cp "$0.spv" "$OUT"');
    const invalid = assemble(INVALID_TEXT).words;
    writeFileSync(`${path}.spv`, writeBinary(invalid));
    const recording = await recordWith(path, Buffer.from(VALID_TEXT), ['--merge-return', '--merge-blocks']);
    expect(recording.failure).toMatchObject({ kind: 'invalid-module', pass: 2 });
    expect(recording.failure?.message).toContain('OpIAdd');
    expect(replayed(recording).at(-1)!.words).toEqual(invalid);
  });

  it('prints no modules is run up to each pass instead', async () => {
    const { recording } = await assertFaithful(standIn('exec "$REAL" "$@" 2>/dev/null'), SAMPLE, FLAGS, [1, 2, 3]);
    expect(recording.passes.map(({ name }) => `--${name}`)).toEqual(FLAGS);
  });
});
