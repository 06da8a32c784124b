import { availableParallelism } from 'node:os';
import { InputError } from '../../../core/base/errors';
import type { TaskContext } from '../../platform/jobs/task';
import { withHistory } from '../../store/history/with-history';
import type { GpuChoice, Place, PlotPoint, PlotProgress } from './models';
import { SessionSource } from './session-source';

/** A core stays free for stepping, and for the view of the pass on screen. A driver can take a gigabyte. */
const LANES = Math.max(1, Math.min(4, availableParallelism() - 1));

export interface PlotOrder {
  readonly historyPath: string;
  readonly gpu: GpuChoice;
  /** They are measured in this order. */
  readonly modules: readonly Place[];
}

/** Reports all that is stored at once, and then each module that it has measured. */
export function plotOnGpu(
  { historyPath, gpu, modules }: PlotOrder,
  { signal, report }: TaskContext<PlotProgress>,
): Promise<void> {
  return withHistory({ db: historyPath }, async (history) => {
    const source = await SessionSource.open(history, gpu, [...new Set(modules.map(({ session }) => session))]);
    const distinct = new Map<string, { place: Place; indices: number[] }>();
    modules.forEach((module, index) => {
      const place = source.origin(module);
      const key = JSON.stringify(place);
      distinct.set(key, { place, indices: [...(distinct.get(key)?.indices ?? []), index] });
    });
    const points: PlotPoint[] = [];
    const missing = [];
    for (const { place, indices } of distinct.values()) {
      const stored = source.stored(place);
      // A crash need not happen again.
      if (stored && stored.failure === undefined) points.push({ indices, metrics: stored.metrics });
      else missing.push({ place, indices });
    }
    report({ points });

    const queue = missing.values();
    const runLane = async (): Promise<void> => {
      for (const { place, indices } of queue) {
        signal.throwIfAborted();
        const { metrics, failure } = await source.measure(place, { signal }).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
          return { metrics: {}, failure: error.message };
        });
        report({ points: [{ indices, metrics, failure }] });
      }
    };
    const lanes = Array.from({ length: LANES }, runLane);
    // The history stays open until the last has ended.
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
  });
}
