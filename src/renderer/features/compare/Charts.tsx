import { useMemo, useState, type ReactNode } from 'react';
import { useFigures, usePlots } from '../../session/measurements';
import { useSession } from '../../session/store';
import { formatBytes, formatCount, formatDuration } from '../../ui/format';
import { PlotOptions } from '../../widgets/PlotOptions';
import { PipelineChart, type Series } from './PipelineChart';
import { bothSides, SIDES, type Row, type RowSide } from './rows';

interface Figure extends Omit<Series, 'values'> {
  readonly valueOf: (side: RowSide) => number | undefined;
}

const counted = { format: formatCount, isWhole: true };

const SIZES: readonly Figure[] = [
  { label: 'Instructions', valueOf: ({ counts }) => counts.instructions, ...counted },
  { label: 'Size', valueOf: ({ counts }) => counts.words * 4, format: formatBytes, isWhole: true },
  { label: 'Blocks', valueOf: ({ counts }) => counts.blocks, ...counted },
  { label: 'Functions', valueOf: ({ counts }) => counts.functions, ...counted },
];

const TIME: Figure = {
  label: 'Time',
  valueOf: ({ milliseconds }) => milliseconds,
  format: formatDuration,
  isWhole: false,
};

/** A figure of the user's choice, and the time. Pointing at a pass reads out both. */
export function Charts({ rows }: { rows: readonly Row[] }): ReactNode {
  const current = useSession((state) => state.wanted.pass);
  const goToPass = useSession((state) => state.goToPass);
  const [hovered, setHovered] = useState<number>();
  const [choice, setChoice] = useState(SIZES[0].label);
  const seriesOf = ({ valueOf, ...figure }: Figure): Series => ({
    ...figure,
    values: bothSides((side) => rows.map((row) => (row[side].hasFailed ? undefined : valueOf(row[side])))),
  });
  const plots = usePlots(SIDES.map((side) => rows[0][side].sessionId));
  const plot = plots.find(({ name }) => name === choice);
  const modules = useMemo(() => rows.flatMap(({ a, b }) => [a, b]), [rows]);
  const { figures, error } = useFigures(modules, plot, SIDES.length * current);
  const measuredCount = figures.filter(Boolean).length;
  const size = SIZES.find(({ label }) => label === choice) ?? SIZES[0];
  const chosen = seriesOf(
    plot ? { label: plot.label, valueOf: (side) => figures[modules.indexOf(side)]?.value, ...counted } : size,
  );
  const time = seriesOf(TIME);
  const marked = hovered ?? current;
  const shared = { rows, current, marked, onHover: setHovered, onChoose: goToPass };
  return (
    <section className="charts" aria-label="Charts">
      <figure>
        <figcaption className="row">
          <select
            aria-label="Charted figure"
            value={plot?.name ?? size.label}
            onChange={({ target }) => setChoice(target.value)}
          >
            <PlotOptions plots={plots.filter(({ gpu }) => gpu)} />
            <optgroup label="Module">
              {SIZES.map(({ label }) => (
                <option key={label}>{label}</option>
              ))}
            </optgroup>
            <PlotOptions plots={plots.filter(({ gpu }) => !gpu)} />
          </select>
          {error ? (
            <span className="figure grow truncate" role="alert" title={error.message}>
              {error.message}
            </span>
          ) : plot && measuredCount < modules.length ? (
            <progress aria-label="Modules analysed" value={measuredCount} max={modules.length} />
          ) : (
            <span className="grow" />
          )}
          <Readout series={chosen} row={marked} />
        </figcaption>
        <PipelineChart series={chosen} {...shared} />
      </figure>
      <figure>
        <figcaption className="row">
          <span>{time.label}</span>
          <span className="figure grow truncate">{marked > 0 && `after ${rows[marked].title}`}</span>
          <Readout series={time} row={marked} />
        </figcaption>
        <PipelineChart series={time} {...shared} />
      </figure>
    </section>
  );
}

/** It is also the legend. */
function Readout({ series: { values, format }, row }: { series: Series; row: number }): ReactNode {
  return SIDES.map((side) => {
    const value = values[side][row];
    return (
      <span key={side} className="row readout" data-side={side}>
        <svg width={18} height={8} aria-hidden>
          <path className="chart-line" d="M0 4h18" />
        </svg>
        {side.toUpperCase()} {value === undefined ? '—' : format(value)}
      </span>
    );
  });
}
