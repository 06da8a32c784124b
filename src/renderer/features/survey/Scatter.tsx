import { pointer, quadtree, symbol, symbolCircle, symbolTriangle } from 'd3';
import { useMemo, useState, type MouseEvent, type ReactNode } from 'react';
import { worseningOf } from '../../../core/tools/gpu/driver-metrics';
import { isOpenEnded, OPEN_END } from '../../../core/tools/report/model/metrics';
import type { SurveyMetric } from '../../../core/tools/survey/metrics';
import type { Result, SurveyRow } from '../../../main/features/survey/models';
import { plural } from '../../ui/format';
import { useSize } from '../../ui/size';
import { formatFigure, formatPercent } from './outcomes';
import { MARGIN, plotOf, type Plot } from './plot';
import { useSurveyView } from './state';

const REACH = 14;
const MARKS = {
  same: { path: symbol(symbolCircle, 22)()!, turn: 0 },
  helped: { path: symbol(symbolTriangle, 34)()!, turn: 180 },
  hurt: { path: symbol(symbolTriangle, 34)()!, turn: 0 },
};

interface Props {
  /** These set the axes, so that a filter moves no mark. */
  readonly all: readonly SurveyRow[];
  readonly rows: readonly SurveyRow[];
  readonly metric: SurveyMetric;
  readonly label: string;
  readonly current: SurveyRow | undefined;
  readonly onOpen: (row: SurveyRow) => void;
}

/** A mark for each module that did not fail. The table holds the same figures, and its cursor shows here. */
export function Scatter({ all, rows, metric, label, current, onOpen }: Props): ReactNode {
  const [frame, { width, height }] = useSize();
  const [hovered, setHovered] = useState<string>();
  const plot = useMemo(() => plotOf(all, metric, width, height), [all, metric, width, height]);
  const shown = useMemo(() => rows.filter(({ outcome }) => outcome !== 'failed'), [rows]);
  const marks = useMemo(() => <Marks rows={shown} plot={plot} metric={metric} />, [shown, plot, metric]);
  const index = useMemo(
    () =>
      quadtree(
        shown,
        (row) => plot.placeOf(row)[0],
        (row) => plot.placeOf(row)[1],
      ),
    [shown, plot],
  );
  const at = (action: (row: SurveyRow) => void) => (event: MouseEvent) => {
    const row = index.find(...pointer(event), REACH);
    if (row) action(row);
  };
  const pointed = shown.find(({ file }) => file === hovered);
  const named = pointed ?? (current?.outcome === 'failed' ? undefined : current);
  const figureOf = ({ metrics }: Result): string =>
    formatFigure(metrics[metric]!) + (isOpenEnded(metrics, metric) ? OPEN_END : '');
  return (
    <div ref={frame} className="scatter">
      {width > 0 && (
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={`${label}: the change against the baseline's value, for ${plural(shown.length, 'module')}`}
          cursor={pointed && 'pointer'}
          onMouseMove={(event) => setHovered(index.find(...pointer(event), REACH)?.file)}
          onMouseLeave={() => setHovered(undefined)}
          onClick={at(({ file }) => useSurveyView.setState({ current: file }))}
          onDoubleClick={at(onOpen)}
        >
          <Axes plot={plot} width={width} height={height} label={label} />
          {marks}
          {named && <circle className="scatter-ring" r={8} transform={`translate(${plot.placeOf(named).join()})`} />}
        </svg>
      )}
      {named && (
        <p className="row scatter-caption">
          <span className="truncate">{named.file}</span>
          <span className="muted">
            {figureOf(named.against)} → {figureOf(named.optimizer)}
          </span>
        </p>
      )}
      {!named && shown.some((row) => isUnbounded(row, metric)) && (
        <p className="row scatter-caption muted">Hollow: one trip for a loop of unknown length</p>
      )}
    </div>
  );
}

function isUnbounded({ optimizer, against }: SurveyRow, metric: SurveyMetric): boolean {
  return isOpenEnded(optimizer.metrics, metric) || isOpenEnded(against.metrics, metric);
}

function Marks({ rows, plot, metric }: Pick<Props, 'rows' | 'metric'> & { plot: Plot }): ReactNode {
  const flip = worseningOf(metric) < 0 ? 180 : 0;
  return Object.entries(MARKS).map(([outcome, { path, turn }]) => (
    <g key={outcome} className="scatter-marks" data-outcome={outcome}>
      {rows
        .filter((row) => row.outcome === outcome)
        .map((row) => (
          <path
            key={row.file}
            d={path}
            data-unbounded={isUnbounded(row, metric) || undefined}
            transform={`translate(${plot.placeOf(row).join()}) rotate(${turn + flip})`}
          />
        ))}
    </g>
  ));
}

function Axes({ plot, width, height, label }: { plot: Plot; width: number; height: number; label: string }): ReactNode {
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const levels = [...plot.yTicks, ...(plot.fromZeroAt === undefined ? [] : [{ value: null, at: plot.fromZeroAt }])];
  return (
    <g className="chart scatter-axes">
      {plot.xTicks.map(({ value, at }) => (
        <g key={value}>
          <line x1={at} x2={at} y1={MARGIN.top} y2={bottom} />
          <text x={at} y={bottom + 14} textAnchor="middle">
            {formatFigure(value, 1000)}
          </text>
        </g>
      ))}
      {levels.map(({ value, at }) => (
        <g key={String(value)}>
          <line x1={MARGIN.left} x2={right} y1={at} y2={at} data-zero={value === 0 || undefined} />
          <text x={MARGIN.left - 6} y={at} dy="0.35em" textAnchor="end">
            {formatPercent(value)}
          </text>
        </g>
      ))}
      <text x={MARGIN.left - 6} y={15} textAnchor="end">
        Change
      </text>
      <text x={(MARGIN.left + right) / 2} y={height - 8} textAnchor="middle">
        {label} with the baseline
      </text>
    </g>
  );
}
