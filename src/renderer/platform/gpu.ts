import { queryOptions, useQuery } from '@tanstack/react-query';
import type { GpuTarget } from '../../core/tools/gpu/measurement';
import { api, bodyOf } from './client';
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
