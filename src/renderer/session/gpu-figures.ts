import { range, sort } from 'd3';
import { useEffect, useEffectEvent, useState } from 'react';
import type { GpuChoice, PlotEvent, PlotPoint } from '../../main/features/gpu/models';
import { api } from '../platform/client';
import type { Measured } from '../platform/features';
import { follow, type ProgressIn } from '../platform/work';

export interface GpuFigures {
  /** For each module. Undefined until it has been measured. */
  readonly points: readonly (PlotPoint | undefined)[];
  /** Why there will be no more. */
  readonly error?: Error;
}

const NONE: GpuFigures = { points: [] };

/**
 * All of a driver's figures for the modules, through one stream that ends when the component leaves. It starts at the
 * module `first` and works outwards.
 */
export function useGpuFigures(modules: readonly Measured[], gpu: GpuChoice | undefined, first = 0): GpuFigures {
  // By content, so that a list which is made anew does not stop the driver.
  const places = JSON.stringify(modules.map(({ sessionId, changedAt }) => ({ session: sessionId, pass: changedAt })));
  const [known, setKnown] = useState<GpuFigures & { readonly places: string; readonly gpu: GpuChoice }>();
  const orderOf = useEffectEvent((count: number) => sort(range(count), (index) => Math.abs(index - first)));
  useEffect(() => {
    if (!gpu) return undefined;
    const leaving = new AbortController();
    const all = JSON.parse(places) as { session: number; pass: number }[];
    const order = orderOf(all.length);
    const points = all.map((): PlotPoint | undefined => undefined);
    const show = (error?: Error): void => {
      if (!leaving.signal.aborted) setKnown({ places, gpu, points: [...points], error });
    };
    const report = (progress: ProgressIn<PlotEvent>): void => {
      for (const point of progress.points) for (const index of point.indices) points[order[index]] = point;
      show();
    };
    const request = api['gpu-sessions'].plot.$post({ json: { gpu, modules: order.map((index) => all[index]) } });
    follow<PlotEvent>(request, { signal: leaving.signal, report }).catch((error: unknown) => show(error as Error));
    return () => leaving.abort();
  }, [places, gpu]);
  return known?.places === places && known.gpu === gpu ? known : NONE;
}
