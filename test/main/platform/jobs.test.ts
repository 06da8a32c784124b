/// <reference types="vite/client" />
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { nestedIfs } from '../../../bench/extreme-modules.js';
import { InputError, UsageError } from '../../../src/core/base/errors';
import { Jobs } from '../../../src/main/platform/jobs/jobs';
import { ThreadError } from '../../../src/main/platform/jobs/pool';
import { builtInOptimizer } from '../../../src/main/toolchains/optimizers/built-in';
import type { Progress } from '../../../src/main/toolchains/optimizer';
import { workspace } from '../../support/spirscope';
import { SAMPLE, SAMPLE_PATH, scratchFolder } from '../store/fixtures';
import { record } from '../../../src/main/toolchains/optimizers/tasks';
import { analysisWork } from '../../../src/main/features/analysis/folder';
import { ActiveRun } from '../../../src/main/folders/active-run';
import { loadTasks, serveViews } from '../../../src/main/hosts/features';

const request = { fileName: 'a.spv', bytes: SAMPLE, flags: ['-O'] };
/** Would take minutes. */
const longRequest = { ...request, flags: Array.from({ length: 20_000 }, () => '-O') };

function startJobs() {
  const jobs = new Jobs();
  onTestFinished(() => jobs.close());
  return jobs;
}

function watchThreads() {
  const threads: Worker[] = [];
  const note = (thread: Worker) => threads.push(thread);
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  return threads;
}

it('every task that a folder defines is listed by a feature', async () => {
  const modules = import.meta.glob<Record<string, unknown>>('../../../src/main/**/tasks.ts', { eager: true });
  const defined = Object.values(modules).flatMap((tasks) => Object.values(tasks));
  expect(new Set((await loadTasks()).values())).toEqual(new Set([serveViews, ...defined]));
});

describe('a job', () => {
  it('ends before a folder that began earlier', async () => {
    const jobs = startJobs();
    const folder = scratchFolder();
    for (let index = 0; index < 2000; index++) writeFileSync(join(folder, `${index}.spv`), SAMPLE);
    const controller = new AbortController();
    let done = 0;
    const batch = new ActiveRun(analysisWork({ folder, options: {} }, { options: {}, budgets: {} })).execute(jobs, {
      signal: controller.signal,
      onProgress: (update) => (done = update.done),
    });
    // Only one of them finds the warm thread free.
    await Promise.all([jobs.run(record, { request }), jobs.run(record, { request })]);
    controller.abort();
    expect(done).toBeLessThan(1000);
    await expect(batch).rejects.toMatchObject({ name: 'AbortError' });
  });

  it('that records gets the thread of the last recording, an hour and other jobs later', async () => {
    const jobs = startJobs();
    const threads = watchThreads();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    await jobs.run(record, { request });
    vi.advanceTimersByTime(3_600_000);
    await new ActiveRun(
      analysisWork({ folder: dirname(SAMPLE_PATH), options: {} }, { options: {}, budgets: {} }),
    ).execute(jobs);
    const flags = longRequest.flags.slice(0, 50);
    const again = jobs.run(
      record,
      { request: { ...request, flags } },
      { onProgress: () => void threads[0].terminate() },
    );
    await expect(again).rejects.toThrow(ThreadError);
  });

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
    const threads = watchThreads();
    const running = new Set<number>();
    const doomed = Array.from({ length: availableParallelism() + 2 }, (_, index) =>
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
