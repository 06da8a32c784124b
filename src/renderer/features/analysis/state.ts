import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { create } from 'zustand';
import type { AnalysisView } from '../../../main/features/analysis/models';
import { api, bodyOf } from '../../platform/client';
import { paramOf, type Moment } from '../../platform/queries';
import { useSpecialization } from '../../session/scene';
import { useSession } from '../../session/store';

export const SECTIONS = {
  findings: 'Findings',
  interface: 'Interface',
  cost: 'Cost',
  pressure: 'Pressure',
  uniformity: 'Uniformity',
} as const;

export const OVERLAYS = { cost: 'Cost', pressure: 'Register pressure', divergence: 'Divergence' } as const;
export type OverlayKind = keyof typeof OVERLAYS;

interface Choices {
  readonly section: keyof typeof SECTIONS;
  readonly entryIndex: number;
  readonly overlay: OverlayKind | undefined;
}

export const useAnalysisChoices = create<Choices>(() => ({
  section: 'findings',
  entryIndex: 0,
  overlay: undefined,
}));

export const analyses = api.analysis[':id'].passes[':pass'];

interface Analysis {
  /** Of an earlier moment while `isStale`. */
  readonly data: (AnalysisView & { readonly moment: Moment }) | undefined;
  readonly error: Error | null;
  readonly isStale: boolean;
}

/** One request at a time: while a key is held down on a large shader, the passes in between are skipped. */
export function useAnalysis(isEnabled = true): Analysis {
  const wanted = useSession((state) => state.moment);
  const entry = useAnalysisChoices((choices) => choices.entryIndex);
  const { spec, isPending } = useSpecialization(isEnabled);
  const [moment, setMoment] = useState(wanted);
  const { data, error, isFetching } = useQuery({
    queryKey: ['analysis', paramOf(moment), entry, spec],
    queryFn: async () => {
      const view = await bodyOf(
        analyses.$get({ param: paramOf(moment), query: { entry: String(entry), spec: JSON.stringify(spec) } }),
      );
      return { ...view, moment };
    },
    placeholderData: keepPreviousData,
    enabled: isEnabled && !isPending && moment === wanted,
  });
  if (moment !== wanted && !isFetching) setMoment(wanted);
  return { data, error, isStale: isFetching || moment !== wanted };
}
