import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import type { Measurement } from '../../main/compare/measurement';
import { api, bodyOf, queryClient } from '../api/client';
import { SIDES, type Row, type RowSide } from './rows';

export function measurementQuery({ sessionId, changedAt }: RowSide): UseQueryOptions<Measurement> {
  const param = { id: String(sessionId), pass: String(changedAt) };
  return queryOptions<Measurement>({
    queryKey: ['measurement', param],
    queryFn: () => bodyOf(api.compare.measurements[':id'][':pass'].$get({ param })),
  });
}

const keyOf = ({ sessionId, changedAt }: RowSide): string => `${sessionId}/${changedAt}`;

interface Measurements {
  readonly of: (side: RowSide) => Measurement | undefined;
  readonly done: number;
  readonly total: number;
}

/** Measures the modules of both pipelines one by one, for as long as they are wanted. */
export function useMeasurements(rows: readonly Row[], areWanted: boolean): Measurements {
  const modules = useMemo(
    () => new Map(rows.flatMap((row) => SIDES.map((side) => [keyOf(row[side]), row[side]] as const))),
    [rows],
  );
  const [known, setKnown] = useState<ReadonlyMap<string, Measurement>>(new Map());
  const next = areWanted ? [...modules.values()].find((side) => !known.has(keyOf(side))) : undefined;
  useEffect(() => {
    if (!next) return;
    void queryClient
      .query(measurementQuery(next))
      .catch((error: Error): Measurement => ({ metrics: null, reason: error.message }))
      .then((measurement) => setKnown((earlier) => new Map(earlier).set(keyOf(next), measurement)));
  }, [next]);
  return { of: (side) => known.get(keyOf(side)), done: known.size, total: modules.size };
}
