import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { describe, expect, it, onTestFinished } from 'vitest';
import { InputError, UsageError } from '../../src/core/errors';
import { Jobs } from '../../src/main/jobs/jobs';
import { builtInOptimizer } from '../../src/main/optimizers/built-in';
import type { Progress } from '../../src/main/optimizers/optimizer';
import { SAMPLE } from '../history/fixtures';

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
    const { passes } = await startJobs().record(request, { onProgress: (update) => progress.push(update) });
    const direct = builtInOptimizer.record(request).passes;
    expect(passes.map(({ journal }) => journal.hash)).toEqual(direct.map(({ journal }) => journal.hash));
    expect(progress).toEqual(direct.map(({ name }, i) => ({ pass: i + 1, passCount: direct.length, name })));
    expect(progress).not.toEqual([]);
  });

  it('keeps the class and the message of an error', async () => {
    const jobs = startJobs();
    const truncated = jobs.record({ ...request, bytes: SAMPLE.subarray(0, 12) });
    await expect(truncated).rejects.toThrow(InputError);
    await expect(truncated).rejects.toThrow(/word 3: .*truncated/);
    await expect(jobs.record({ ...request, flags: ['--nonsense'] })).rejects.toThrow(UsageError);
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
    await expect(jobs.record(longRequest, { signal: controller.signal, onProgress })).rejects.toMatchObject({
      name: 'AbortError',
    });
    await threadEnded;
    expect(updates).toBe(1);
    expect((await jobs.record(request)).fileName).toBe('a.spv');
  });

  it('does not start if it is already cancelled', async () => {
    await expect(startJobs().record(request, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: 'AbortError',
    });
  });

  it('rejects when the pool closes under it', async () => {
    const jobs = new Jobs();
    await expect(jobs.record(longRequest, { onProgress: () => void jobs.close() })).rejects.toThrow();
  });
});
