import { Presets, SingleBar } from 'cli-progress';
import { Jobs, type BatchProgress } from '../jobs/jobs';
import type { Step } from '../jobs/steps';
import { printable, stderr } from '../terminal';
import { optimizeSooner } from './warm-up';

/** A log gets a line of progress this often. */
const LOG_MILLISECONDS = 10_000;
const TICK_MILLISECONDS = 500;
/** A step that takes this long is named. A log gets no line for it alone until a line is due. */
const SLOW_SECONDS = 2;

/** Lends threads to some work on many modules, and shows on stderr its progress and the oldest of its steps. */
export async function withFolderProgress<Result>(
  work: (jobs: Jobs, onProgress: (progress: BatchProgress) => void) => Promise<Result>,
  stepsOf: () => readonly Step[] = () => [],
): Promise<Result> {
  await optimizeSooner();
  const jobs = new Jobs();
  let progress: BatchProgress | undefined;
  const bar = new SingleBar(
    {
      stream: stderr(),
      format: `${stderr().isTTY ? '{bar} ' : ''}{text}`,
      barsize: 20,
      clearOnComplete: true,
      linewrap: true,
      noTTYOutput: true,
      notTTYSchedule: LOG_MILLISECONDS,
    },
    Presets.shades_classic,
  );
  const show = (): void => {
    const least = progress || stderr().isTTY ? SLOW_SECONDS : LOG_MILLISECONDS / 1000;
    const slow = stepsOf().find(({ seconds }) => seconds >= least);
    const parts = [
      progress && `${progress.done} of ${progress.total} modules`,
      slow && `${printable(slow.text)} for ${slow.seconds} s`,
    ];
    const payload = { text: parts.filter(Boolean).join('; ') };
    if (!payload.text) return;
    const { done = 0, total = 1 } = progress ?? {};
    if (!bar.isActive) bar.start(total, done, payload);
    bar.setTotal(total);
    bar.update(done, payload);
  };
  const ticks = setInterval(show, TICK_MILLISECONDS);
  try {
    return await work(jobs, (latest) => {
      progress = latest;
      show();
    });
  } finally {
    clearInterval(ticks);
    bar.stop();
    await jobs.close();
  }
}
