import { queryOptions, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { create } from 'zustand';
import type { GpuTarget } from '../../core/tools/gpu/measurement';
import type { GpuChoice } from '../../main/features/gpu/models';
import { api, bodyOf, queryClient } from './client';
import { settingsQuery } from './settings';

export interface GpuTargets {
  readonly targets: readonly GpuTarget[];
  /** What to install, if there are none. */
  readonly advice?: string;
}

/** It starts the drivers, which takes a while, so nothing may wait for it. */
export const gpuTargetsQuery = queryOptions<GpuTargets>({
  queryKey: ['gpu-targets'],
  queryFn: () => bodyOf(api.gpu.targets.$get()),
  gcTime: Infinity,
});

/** The name of the target in the settings, if there is one. It need not be on this machine. */
export function useChosenGpu(): string | undefined {
  return useQuery(settingsQuery).data?.settings.gpu || undefined;
}

/** Stored results that the user asked for, which hold until the settings name another target. */
const useShownInstead = create<{ readonly target?: GpuTarget; readonly chosen?: string }>(() => ({}));

export function showStoredGpu(target: GpuTarget, chosen: string | undefined): void {
  useShownInstead.setState({ target, chosen });
}

export async function chooseGpu(gpu: string): Promise<void> {
  const { settings } = await bodyOf(api.settings.$get());
  await bodyOf(api.settings.$put({ json: { ...settings, gpu } }));
  await queryClient.invalidateQueries(settingsQuery);
  useShownInstead.setState({}, true);
}

export function isSameGpu(a: GpuChoice, b: GpuChoice | undefined): boolean {
  return a.name === b?.name && a.driver === b.driver;
}

interface SessionGpus {
  /** Whose figures to show. It keeps its identity for as long as it means the same. */
  readonly gpu: GpuChoice | undefined;
  readonly stored: readonly GpuTarget[];
  readonly isPending: boolean;
}

/** The target in the settings, or else one of which the sessions hold results. It starts no driver. */
export function useSessionGpus(sessionIds: readonly number[]): SessionGpus {
  const settings = useQuery(settingsQuery);
  const chosen = settings.data?.settings.gpu || undefined;
  const ids = sessionIds.join();
  const { data: stored = [], isLoading } = useQuery({
    queryKey: ['gpu-stored', ids, chosen],
    queryFn: () => bodyOf(api['gpu-sessions'].stored.$get({ query: { ids } })),
    enabled: ids !== '' && !settings.isPending,
    staleTime: 0,
  });
  const instead = useShownInstead();
  const asked = instead.chosen === chosen ? stored.find((target) => isSameGpu(target, instead.target)) : undefined;
  const { name, driver }: Partial<GpuChoice> = asked ?? (chosen ? { name: chosen } : stored.at(0)) ?? {};
  const gpu = useMemo(() => (name === undefined ? undefined : { name, driver }), [name, driver]);
  return { gpu, stored, isPending: settings.isPending || isLoading };
}
