import { InputError, UsageError } from '../../../core/base/errors';
import type { GpuTarget } from '../../../core/tools/gpu/measurement';
import type { GpuMetricName } from '../../../core/tools/gpu/metrics';
import { sha256 } from '../../platform/hash';
import type { TaskContext } from '../../platform/jobs/task';
import type { GpuFigures, Recording } from '../../store/history/session';
import { measure, resolveTarget } from '../../toolchains/drivers';
import { bisect } from '../../bisection/bisect';
import type { Bisection, BisectProgress } from '../../bisection/models';

const NO_DRIVER = { metrics: {}, failure: 'the session has no figures for it, and the driver is not on this machine' };

/** The figures that the session has are not measured again. They are enough to name the pass without the driver. */
export async function bisectFigure(
  { recording, gpu, metric }: { recording: Recording; gpu: string; metric: GpuMetricName },
  { signal, report }: TaskContext<BisectProgress>,
): Promise<Bisection> {
  const stored = (recording.gpuResults ?? []).map(({ figures }) => figures).filter(({ target }) => target.name === gpu);
  const here = await resolveTarget(gpu).catch((error: unknown) => {
    if (stored.length === 0 || !(error instanceof InputError || error instanceof UsageError)) throw error;
  });
  const target: GpuTarget = here ?? stored.at(-1)!.target;
  const serves = (figures: GpuFigures): boolean =>
    figures.target.driver === target.driver && (!here || (figures.failure === undefined && !recording.importedAt));
  const known = new Map(stored.filter(serves).map((figures) => [figures.moduleHash, figures]));
  const bisection = await bisect(recording, {
    gpu: {
      target,
      metric,
      measure: async (bytes) => known.get(sha256(bytes)) ?? (here ? measure(bytes, here, { signal }) : NO_DRIVER),
    },
    stopsAtPass: !here,
    onProgress: report,
  });
  const note = `the figures are the session's own: without ${gpu} on this machine, no step can be measured`;
  return here ? bisection : { ...bisection, notes: [...bisection.notes, note] };
}
