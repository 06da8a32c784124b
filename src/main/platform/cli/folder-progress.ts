import { Presets, SingleBar } from 'cli-progress';
import { Jobs, type BatchProgress } from '../jobs/jobs';
import { stderr } from '../terminal';
import { optimizeSooner } from './warm-up';

/** A log gets a line of progress this often. */
const LOG_MILLISECONDS = 10_000;

/** Lends threads to some work on many modules, and shows its progress on stderr. */
export async function withFolderProgress<Result>(
  work: (jobs: Jobs, onProgress: (progress: BatchProgress) => void) => Promise<Result>,
): Promise<Result> {
  await optimizeSooner();
  const jobs = new Jobs();
  const format = `${stderr().isTTY ? '{bar} ' : ''}{value} of {total} modules`;
  const bar = new SingleBar(
    {
      stream: stderr(),
      format,
      clearOnComplete: true,
      linewrap: true,
      noTTYOutput: true,
      notTTYSchedule: LOG_MILLISECONDS,
    },
    Presets.shades_classic,
  );
  try {
    return await work(jobs, ({ done, total }) => (bar.isActive ? bar.update(done) : bar.start(total, done)));
  } finally {
    bar.stop();
    await jobs.close();
  }
}
