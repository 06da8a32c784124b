import type { ReactNode } from 'react';
import type { GpuMetric } from '../../core/tools/gpu/metrics';
import { formatDelta, trendOf } from '../ui/format';

type Direction = Partial<Pick<GpuMetric, 'isHigherBetter'>>;

/** For styling: what is worse looks like growth. */
export function costTrendOf(delta: number, { isHigherBetter }: Direction = {}): ReturnType<typeof trendOf> {
  return trendOf(isHigherBetter ? -delta : delta);
}

export function verdictOf(delta: number, metric: Direction): 'better' | 'worse' {
  return costTrendOf(delta, metric) === 'grew' ? 'worse' : 'better';
}

interface ChangeProps {
  readonly before: number | undefined;
  readonly after: number | undefined;
  readonly metric: Direction;
}

/** How a figure changed, and in words whether that is good. Nothing if it did not. */
export function JudgedChange({ before, after, metric }: ChangeProps): ReactNode {
  if (before === undefined || after === undefined || before === after) return null;
  return (
    <span data-trend={costTrendOf(after - before, metric)}>
      {formatDelta(after - before)} {verdictOf(after - before, metric)}
    </span>
  );
}
