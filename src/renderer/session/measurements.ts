import type { UseQueryOptions } from '@tanstack/react-query';
import { useMemo } from 'react';
import { create } from 'zustand';
import type { Measurement } from '../../main/features/compare/measurement';
import { api, bodyOf } from '../platform/client';
import type { Measured, Plot } from '../platform/features';
import { useWork, type Task } from '../platform/work';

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

type Figures = readonly (number | undefined)[];

/** Measures the modules one by one. The list grows until it has an entry for each, which is undefined for no figure. */
export function useFigures(modules: readonly Measured[], plot: Plot | undefined): Figures {
  const job = useMemo(
    () =>
      plot &&
      (async ({ signal, report }: Task<Figures>) => {
        const figures: (number | undefined)[] = [];
        for (const module of modules) {
          signal.throwIfAborted();
          figures.push(await plot.measure(module).catch(() => undefined));
          report([...figures]);
        }
      }),
    [modules, plot],
  );
  return useWork(job).progress ?? [];
}
