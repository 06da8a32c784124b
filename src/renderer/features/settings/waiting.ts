import type { QueryKey, UseQueryResult } from '@tanstack/react-query';
import { queryClient } from '../../platform/client';

export interface Waiting {
  readonly isCancelled: boolean;
  readonly onPress: () => void;
}

/** What a query of tools offers for those that have not answered. */
export function waitingOf(queryKey: QueryKey, { isFetching, refetch }: UseQueryResult): Waiting {
  return {
    isCancelled: !isFetching,
    onPress: () => void (isFetching ? queryClient.cancelQueries({ queryKey }) : refetch()),
  };
}
