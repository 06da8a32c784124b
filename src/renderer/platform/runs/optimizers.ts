import { queryOptions, useQuery } from '@tanstack/react-query';
import type { Checked } from '../../../main/features/settings/checks';
import type { Catalog } from '../../../main/toolchains/optimizers/catalog';
import type { OptimizerStatus } from '../../../main/toolchains/optimizers/status';
import { followChecks } from '../checks';
import { api } from '../client';
import { useSetup } from '../queries';
import { BUILT_IN } from './draft';

const NO_CATALOG: Catalog = { passes: [], presets: [], targetEnvs: [] };

/** Starts each of the user's optimizers to ask for its version. So only a place that offers a choice uses it. */
export const optimizersQuery = queryOptions<Checked<OptimizerStatus>[]>({
  queryKey: ['settings', 'optimizers'],
  queryFn: (query) => followChecks<OptimizerStatus>(api.optimizers.$get(), query, ({ path }) => path),
  staleTime: 5000,
  gcTime: Infinity,
});

/** Empty until an external optimizer has answered. */
export function useCatalog(optimizer: string): Catalog {
  const builtIn = useSetup();
  const { data } = useQuery(optimizersQuery);
  return optimizer === BUILT_IN
    ? builtIn
    : (data?.find(({ path }) => path === optimizer)?.build?.catalog ?? NO_CATALOG);
}

export function optimizerTitle({ name = 'spirv-opt', version = '' }: { name?: string; version?: string }): string {
  if (name === BUILT_IN) return `Built-in ${version}`;
  return name.includes(version) ? name : `${name} ${version}`;
}

export function shortHash(hash: string): string {
  return hash.slice(0, 8);
}
