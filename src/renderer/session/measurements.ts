import type { UseQueryOptions } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import { create } from 'zustand';
import type { Measurement } from '../../main/features/compare/measurement';
import { api, bodyOf } from '../platform/client';
import type { Measured, Plot } from '../platform/features';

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

/** Measures the modules one by one. The list grows until it has an entry for each, which is undefined for no figure. */
export function useFigures(modules: readonly Measured[], plot: Plot | undefined): readonly (number | undefined)[] {
  const [known, setKnown] = useState({ plot, figures: [] as (number | undefined)[] });
  const figures = useMemo(() => (known.plot === plot ? known.figures : []), [known, plot]);
  useEffect(() => {
    const next = modules.at(figures.length);
    if (next)
      void plot
        ?.measure(next)
        .catch(() => undefined)
        .then((figure) => setKnown({ plot, figures: [...figures, figure] }));
  }, [modules, plot, figures]);
  return figures;
}
