import type { UseQueryOptions } from '@tanstack/react-query';
import { useMemo } from 'react';
import { create } from 'zustand';
import { GPU_METRICS, type GpuMetric, type GpuMetricName } from '../../core/tools/gpu/metrics';
import type { Measurement } from '../../main/features/compare/measurement';
import type { GpuChoice, PlotPoint } from '../../main/features/gpu/models';
import { api, bodyOf } from '../platform/client';
import { useContributions, type Measured, type Plot } from '../platform/features';
import { useSessionGpus } from '../platform/gpu';
import { useWork, type Task } from '../platform/work';
import { useGpuFigures } from './gpu-figures';

/** So that another plot of the same modules is there at once. */
const KEPT_MILLISECONDS = 600_000;

/** The name of what the timeline plots in place of the module's size. */
export const usePlotted = create<{ readonly name: string | undefined }>(() => ({ name: undefined }));

export function measurementQuery({ sessionId, changedAt }: Measured): UseQueryOptions<Measurement> {
  const param = { id: String(sessionId), pass: String(changedAt) };
  return {
    queryKey: ['measurement', param],
    queryFn: () => bodyOf(api.compare.measurements[':id'][':pass'].$get({ param })),
    gcTime: KEPT_MILLISECONDS,
  };
}

/** A figure that a driver gives. */
export interface GpuPlot extends Pick<Plot, 'name' | 'label'> {
  readonly gpu: GpuChoice;
  readonly metric: GpuMetric;
}

export type AnyPlot = GpuPlot | (Plot & { readonly gpu?: undefined; readonly metric?: undefined });

export function gpuPlotName(metric: GpuMetricName): string {
  return `gpu-${metric}`;
}

/** What can be plotted for these sessions. Where there are real figures they lead, and the others say what they are. */
export function usePlots(sessionIds: readonly number[]): readonly AnyPlot[] {
  const estimates = useContributions('plots');
  const { gpu } = useSessionGpus(sessionIds);
  return useMemo(() => {
    if (!gpu) return estimates;
    return [
      ...GPU_METRICS.map((metric) => ({
        name: gpuPlotName(metric.name),
        label: `${metric.label} on ${gpu.name}`,
        gpu,
        metric,
      })),
      ...estimates.map((plot) => ({ ...plot, label: `${plot.label} (estimate)` })),
    ];
  }, [estimates, gpu]);
}

/** Without a value, the module has no such figure. */
export interface Figure {
  readonly value?: number;
  readonly reason?: string;
}

interface Figures {
  /** For each module. Undefined until it has been measured. */
  readonly figures: readonly (Figure | undefined)[];
  /** Why there will be no more. */
  readonly error?: Error;
}

/** Measures the modules in the background. A driver starts with the module `first`. */
export function useFigures(modules: readonly Measured[], plot: AnyPlot | undefined, first: number): Figures {
  const measure = plot && !plot.gpu ? plot.measure : undefined;
  const job = useMemo(
    () =>
      measure &&
      (async ({ signal, report }: Task<Figure[]>) => {
        const figures: Figure[] = [];
        for (const module of modules) {
          signal.throwIfAborted();
          figures.push({ value: await measure(module).catch(() => undefined) });
          report([...figures]);
        }
      }),
    [modules, measure],
  );
  const estimated = useWork(job).progress ?? [];
  const { points, error } = useGpuFigures(modules, plot?.gpu, first);
  if (!plot?.gpu) return { figures: estimated };
  const figureOf = ({ metrics, failure }: PlotPoint): Figure => {
    const value = metrics[plot.metric.name];
    return value === undefined ? { reason: failure ?? 'this driver does not give it' } : { value };
  };
  return { figures: points.map((point) => point && figureOf(point)), error };
}
