import './gpu.css';
import { SearchAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GpuMetric } from '../../core/tools/gpu/metrics';
import type { GpuChoice } from '../../main/features/gpu/models';
import { gpuBisectionAddress } from '../platform/route';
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

interface OfferProps {
  readonly sessionId: number;
  readonly gpu: GpuChoice;
  readonly metric: GpuMetric;
}

/** Leads to the bisection. Stored results will not do for that, since it compiles steps. */
export function CulpritOffer({ sessionId, gpu, metric }: OfferProps): ReactNode {
  return (
    gpu.driver === undefined && (
      <a className="culprit-offer row" href={gpuBisectionAddress(sessionId, gpu.name, metric.name)}>
        <SearchAlert size={13} />
        Which rewrite cost me {metric.label.toLowerCase()}?
      </a>
    )
  );
}
