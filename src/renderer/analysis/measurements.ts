import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import type { Measurement } from '../../main/features/compare/measurement';
import { api, bodyOf, queryClient } from '../api/client';

/** A session's module, by the last pass that changed it. */
interface Measured {
  readonly sessionId: number;
  readonly changedAt: number;
}

export function measurementQuery({ sessionId, changedAt }: Measured): UseQueryOptions<Measurement> {
  const param = { id: String(sessionId), pass: String(changedAt) };
  return queryOptions<Measurement>({
    queryKey: ['measurement', param],
    queryFn: () => bodyOf(api.compare.measurements[':id'][':pass'].$get({ param })),
  });
}

const keyOf = ({ sessionId, changedAt }: Measured): string => `${sessionId}/${changedAt}`;

interface Measurements {
  readonly of: (module: Measured) => Measurement | undefined;
  readonly done: number;
  readonly total: number;
}

/** Measures the modules one by one, for as long as they are wanted. */
export function useMeasurements(all: readonly Measured[], areWanted: boolean): Measurements {
  const modules = useMemo(() => new Map(all.map((module) => [keyOf(module), module])), [all]);
  const [known, setKnown] = useState<ReadonlyMap<string, Measurement>>(new Map());
  const next = areWanted ? [...modules.values()].find((module) => !known.has(keyOf(module))) : undefined;
  useEffect(() => {
    if (!next) return;
    void queryClient
      .query(measurementQuery(next))
      .catch((error: unknown): Measurement => ({ metrics: null, reason: (error as Error).message }))
      .then((measurement) => setKnown((earlier) => new Map(earlier).set(keyOf(next), measurement)));
  }, [next]);
  return { of: (module) => known.get(keyOf(module)), done: known.size, total: modules.size };
}
