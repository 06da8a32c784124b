import { curveStepAfter, line, max, pointer, scaleLinear } from 'd3';
import type { MouseEvent, ReactNode } from 'react';
import type { Sides } from '../../../core/session/matched-modules';
import { useSize } from '../../ui/size';
import { differs, SIDES, type Row } from './rows';

const HEIGHT = 104;
const MARGIN = { top: 8, right: 14, bottom: 18, left: 58 };

export interface Series {
  readonly label: string;
  /** By row. Undefined where there is no figure. */
  readonly values: Sides<readonly (number | undefined)[]>;
  readonly format: (value: number) => string;
  readonly isWhole: boolean;
}

interface Props {
  readonly rows: readonly Row[];
  readonly series: Series;
  readonly current: number;
  /** The row whose figures are read out. */
  readonly marked: number;
  readonly onHover: (row: number | undefined) => void;
  readonly onChoose: (row: number) => void;
}

/** One figure over both pipelines. The passes after which the modules differ are shaded. */
export function PipelineChart({ rows, series, current, marked, onHover, onChoose }: Props): ReactNode {
  const { label, values, format, isWhole } = series;
  const [measure, { width }] = useSize();
  const [right, bottom] = [Math.max(MARGIN.left, width - MARGIN.right), HEIGHT - MARGIN.bottom];
  // Each row is a band, in which a figure holds its level.
  const x = scaleLinear([0, rows.length], [MARGIN.left, right]);
  const y = scaleLinear([0, max([...values.a, ...values.b], (value) => value) || 1], [bottom, MARGIN.top]).nice(3);
  const path = line<number | undefined>(
    (_, row) => x(row),
    (value) => y(value!),
  )
    .defined((value) => value !== undefined)
    .curve(curveStepAfter);
  const band = (row: number): string => `M${x(row)} ${MARGIN.top}H${x(row + 1)}V${bottom}H${x(row)}z`;
  const rowAt = (event: MouseEvent): number =>
    Math.max(0, Math.min(rows.length - 1, Math.floor(x.invert(pointer(event, event.currentTarget)[0]))));
  const rowTicks = x.ticks(Math.max(2, width / 90)).filter((row) => Number.isInteger(row) && row < rows.length);
  return (
    <svg
      ref={measure}
      className="chart pipeline-chart"
      height={HEIGHT}
      role="img"
      aria-label={`${label} over the aligned passes of A and B`}
      onPointerMove={(event) => onHover(rowAt(event))}
      onPointerLeave={() => onHover(undefined)}
      onClick={(event) => onChoose(rowAt(event))}
    >
      <path className="chart-differs" d={rows.map((row, index) => (differs(row) ? band(index) : '')).join('')} />
      <path className="chart-current" d={band(current)} />
      {y
        .ticks(3)
        .filter((tick) => !isWhole || Number.isInteger(tick))
        .map((tick) => (
          <g key={tick} transform={`translate(0 ${Math.round(y(tick)) + 0.5})`}>
            <line x1={MARGIN.left} x2={right} />
            <text x={MARGIN.left - 6} textAnchor="end">
              {tick && format(tick)}
            </text>
          </g>
        ))}
      {rowTicks.map((row) => (
        <text key={row} x={x(row + 0.5)} y={bottom + 10} textAnchor="middle">
          {row || 'input'}
        </text>
      ))}
      {SIDES.map((side) => {
        const value = values[side][marked];
        return (
          <g key={side} data-side={side}>
            <path className="chart-line" d={path([...values[side], values[side].at(-1)]) ?? ''} />
            {value !== undefined && <circle cx={x(marked + 0.5)} cy={y(value)} r={side === 'a' ? 4 : 2.5} />}
          </g>
        );
      })}
    </svg>
  );
}
