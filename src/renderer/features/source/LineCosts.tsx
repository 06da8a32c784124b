import type { ReactNode } from 'react';
import type { LineCost } from '../../../main/features/source/models';
import { formatCount, formatDelta, trendOf } from '../../ui/format';
import type { Annotation } from '../../widgets/source/SourceText';

export function CostHeading(): ReactNode {
  return (
    <>
      <span className="source-cost">Input</span>
      <span className="source-cost">Now</span>
      <span className="source-bar" />
    </>
  );
}

/** `highest` is the cost that fills the bar. */
export function costAnnotation(
  cost: LineCost | undefined,
  highest: number,
  hasLines: boolean,
  select: (uid: number) => void,
): Annotation {
  if (!cost) return {};
  const { now, before, input, uid } = cost;
  const isGone = hasLines && now === 0;
  const delta = hasLines ? now - before : 0;
  const width = (count: number): { width: string } => ({ width: `${(100 * count) / highest}%` });
  return {
    state: isGone ? 'gone' : undefined,
    onClick: () => select(uid),
    gutter: (
      <>
        <span className="source-cost" title="Instructions at the input">
          {formatCount(input)}
        </span>
        <span className="source-cost source-now" title="Instructions now">
          {hasLines ? formatCount(now) : '?'}
        </span>
        <span className="source-bar">
          <span style={width(input)} />
          {now > 0 && <span className="source-now" style={width(now)} />}
        </span>
      </>
    ),
    remark: (isGone || delta !== 0) && (
      <>
        {delta !== 0 && <span data-trend={trendOf(delta)}>{formatDelta(delta)}</span>}
        {isGone && <span>optimized away</span>}
      </>
    ),
  };
}
