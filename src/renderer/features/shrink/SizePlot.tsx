import { curveStepAfter, line, max, scaleLinear, scaleLog } from 'd3';
import type { ReactNode } from 'react';
import type { Point } from '../../../main/features/reduce/runs';
import { formatCount } from '../../ui/format';
import { useSize } from '../../ui/size';

const MARGIN = { top: 30, right: 20, bottom: 22, left: 56 };
/** About the least that a module has. */
const FLOOR = 10;

/** The scale is logarithmic, since the last hundred instructions take as long as all the others. */
export function SizePlot({ points, seconds }: { points: readonly Point[]; seconds: number }): ReactNode {
  const [measure, { width, height }] = useSize();
  const [right, bottom] = [Math.max(MARGIN.left, width - MARGIN.right), Math.max(MARGIN.top, height - MARGIN.bottom)];
  const x = scaleLinear([0, Math.max(seconds, 1)], [MARGIN.left, right]);
  const y = scaleLog(
    [FLOOR, Math.max(10 * FLOOR, max(points, ({ instructions }) => instructions) ?? 0)],
    [bottom, MARGIN.top],
  ).clamp(true);
  const path = line<Point>(
    (point) => x(point.seconds),
    (point) => y(point.instructions),
  ).curve(curveStepAfter);
  const last = points.at(-1);
  return (
    <svg ref={measure} className="chart size-plot" role="img" aria-label="Instructions over time">
      {y
        .ticks()
        .filter((tick) => /^[13]0+$/.test(String(tick)))
        .map((tick) => (
          <g key={tick} transform={`translate(0 ${Math.round(y(tick)) + 0.5})`}>
            <line x1={MARGIN.left} x2={right} />
            <text x={MARGIN.left - 6} dy="0.32em" textAnchor="end">
              {formatCount(tick)}
            </text>
          </g>
        ))}
      {x.ticks(Math.max(2, width / 120)).map((tick) => (
        <text key={tick} x={x(tick)} y={bottom + 16} textAnchor="middle">
          {tick} s
        </text>
      ))}
      <text x={MARGIN.left} y={12}>
        Instructions
      </text>
      {last && <path d={path([...points, { ...last, seconds }]) ?? ''} />}
      {last && <circle cx={x(seconds)} cy={y(last.instructions)} r={4} />}
    </svg>
  );
}
