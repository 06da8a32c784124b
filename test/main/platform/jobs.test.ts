import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Worker } from 'node:worker_threads';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { nestedIfs } from '../../../bench/extreme-modules.js';
import { InputError, UsageError } from '../../../src/core/base/errors';
import { Jobs } from '../../../src/main/platform/jobs/jobs';
import { ThreadError } from '../../../src/main/platform/jobs/pool';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import type { Progress } from '../../../src/main/toolchains/optimizers/optimizer';
import { workspace } from '../../support/spirscope';
import { SAMPLE } from '../store/fixtures';
import { record } from '../../../src/main/toolchains/optimizers/tasks';

const request = { fileName: 'a.spv', bytes: SAMPLE, flags: ['-O'] };
/** Would take minutes. */
const longRequest = { ...request, flags: Array.from({ length: 20_000 }, () => '-O') };

function startJobs() {
  const jobs = new Jobs();
  onTestFinished(() => jobs.close());
  return jobs;
}

describe('a job', () => {
  it('records what the optimizer records, and reports every pass before it ends', async () => {
    const progress: Progress[] = [];
    const { passes } = await startJobs().run(record, { request }, { onProgress: (update) => progress.push(update) });
    const direct = builtInOptimizer.record(request).passes;
    expect(passes.map(({ journal }) => journal.hash)).toEqual(direct.map(({ journal }) => journal.hash));
    expect(progress).toEqual(direct.map(({ name }, i) => ({ pass: i + 1, passCount: direct.length, name })));
    expect(progress).not.toEqual([]);
  });

  it('keeps the class and the message of an error', async () => {
    const jobs = startJobs();
    const truncated = jobs.run(record, { request: { ...request, bytes: SAMPLE.subarray(0, 12) } });
    await expect(truncated).rejects.toThrow(InputError);
    await expect(truncated).rejects.toThrow(/word 3: .*truncated/);
    await expect(jobs.run(record, { request: { ...request, flags: ['--nonsense'] } })).rejects.toThrow(UsageError);
  });

  it('is cancelled by ending its thread, and the next job runs', async () => {
    const jobs = startJobs();
    const controller = new AbortController();
    const threadEnded = once(process, 'worker').then(([worker]) => once(worker as Worker, 'exit'));
    let updates = 0;
    const onProgress = () => {
      updates++;
      controller.abort();
    };
    await expect(
      jobs.run(record, { request: longRequest }, { signal: controller.signal, onProgress }),
    ).rejects.toMatchObject({
      name: 'AbortError',
    });
    await threadEnded;
    expect(updates).toBe(1);
    expect((await jobs.run(record, { request })).fileName).toBe('a.spv');
  });

  it('fails alone when its thread dies, even if all threads die with other jobs waiting', async () => {
    const jobs = startJobs();
    const threads: Worker[] = [];
    const note = (thread: Worker) => threads.push(thread);
    process.on('worker', note);
    onTestFinished(() => void process.off('worker', note));
    const running = new Set<number>();
    const doomed = Array.from({ length: availableParallelism() }, (_, index) =>
      jobs
        .run(
          record,
          { request: { ...request, flags: longRequest.flags.slice(0, 2000) } },
          { onProgress: () => running.add(index) },
        )
        .catch((error: unknown) => error),
    );
    const waiting = jobs.run(record, { request });
    await vi.waitUntil(() => running.size === doomed.length, 100_000);
    for (const thread of [...threads]) void thread.terminate();
    for (const error of await Promise.all(doomed)) expect(error).toBeInstanceOf(ThreadError);
    expect((await waiting).fileName).toBe('a.spv');
  });

  it.skipIf(process.platform === 'win32')('fails alone when it runs out of memory', () => {
    const { shell, has } = workspace({ 'src/large.spvasm': nestedIfs(1).repeat(30_000), 'src/small.spv': SAMPLE });
    const { status, stderr } = shell('NODE_OPTIONS=--max-old-space-size=40 spirscope opt -O src --out-dir out');
    expect(stderr).toMatch(/^error: src.large\.spvasm: the job ran out of memory\noptimized 1 module; 1 failed\n$/);
    expect([status, has('out/small.spv')]).toEqual([1, true]);
  });

  it('does not start if it is already cancelled', async () => {
    await expect(startJobs().run(record, { request }, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: 'AbortError',
    });
  });

  it('rejects when the pool closes under it', async () => {
    const jobs = new Jobs();
    await expect(jobs.run(record, { request: longRequest }, { onProgress: () => void jobs.close() })).rejects.toThrow(
      'the job was stopped',
    );
  });
});
