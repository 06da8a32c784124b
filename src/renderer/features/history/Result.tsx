import './labels.css';
import type { ReactNode } from 'react';
import type { SessionSummary } from '../../../main/store/history/session';
import { formatCount, formatGrowth, plural, trendOf } from '../../ui/format';

/** How a run changed the number of instructions. A failed run has no result, whatever its passes had done by then. */
export function Growth({ session: { inputCounts, outputCounts, failure } }: { session: SessionSummary }): ReactNode {
  const [before, after] = [inputCounts.instructions, outputCounts.instructions];
  return failure ? (
    <span className="run-failed" title={failure.message}>
      failed
    </span>
  ) : (
    <span data-trend={trendOf(after - before)}>{formatGrowth(before, after)}</span>
  );
}

export function sizesText({ inputCounts, outputCounts, failure }: SessionSummary): string {
  return failure
    ? `${plural(inputCounts.instructions, 'instruction')}, no result`
    : `${formatCount(inputCounts.instructions)} → ${plural(outputCounts.instructions, 'instruction')}`;
}
