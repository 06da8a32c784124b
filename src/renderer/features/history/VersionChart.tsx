import { useQuery } from '@tanstack/react-query';
import { extent, pairs, scaleLinear, scalePoint, symbol, symbolsFill } from 'd3';
import { useMemo, useState, type ReactNode } from 'react';
import type { SessionSummary } from '../../../main/store/history/session';
import { formatCount, formatDuration, plural } from '../../ui/format';
import { EmptyState, ErrorNotice, Note } from '../../ui/Notice';
import { sessionAddress } from '../../platform/route';
import { useFigures, usePlots } from '../../session/measurements';
import { PlotOptions } from '../../widgets/PlotOptions';
import { runsQuery } from './queries';
import { seriesOf, type Series, type Version } from './versions';

const COLOURS = ['--accent', '--token-number', '--token-enumerant', '--token-opcode', '--token-string', '--muted'];
const [TOP, BOTTOM, HEIGHT] = [22, 150, 192];
const AXIS_WIDTH = 60;
const VERSION_WIDTH = 104;
/** Series stand a little apart, so that equal points do not hide each other. */
const SERIES_GAP = 12;
/** Figures closer than this would overlap. */
const LINE_HEIGHT = 14;

interface Metric {
  readonly of: (session: SessionSummary) => number;
  readonly format: (value: number) => string;
}

const METRICS: Readonly<Record<string, Metric>> = {
  Instructions: { of: ({ outputCounts }) => outputCounts.instructions, format: formatCount },
  Bytes: { of: ({ outputCounts }) => outputCounts.words * 4, format: formatCount },
  Blocks: { of: ({ outputCounts }) => outputCounts.blocks, format: formatCount },
  Time: { of: ({ milliseconds }) => milliseconds, format: formatDuration },
};

/** What each optimizer version made of one shader, with a line for each pipeline. */
export function VersionChart({ shader }: { shader: number }): ReactNode {
  const { data: runs, error } = useQuery(runsQuery(shader));
  const [choice, setChoice] = useState('Instructions');
  const { versions, series: all, omitted } = useMemo(() => seriesOf(runs ?? [], COLOURS.length), [runs]);
  const sessions = all.flatMap(({ points }) => points.map(({ session }) => session));
  const plots = usePlots(sessions.map(({ id }) => id)).filter(({ gpu }) => gpu);
  const plot = plots.find(({ name }) => name === choice);
  const outputs = sessions.map(({ id, passCount }) => ({ sessionId: id, changedAt: passCount }));
  const { figures, error: gpuError } = useFigures(outputs, plot, 0);
  const figureOf = (session: SessionSummary): number | undefined => figures[sessions.indexOf(session)]?.value;
  const name = plot?.name ?? (choice in METRICS ? choice : 'Instructions');
  const metric: Metric = plot ? { of: (session) => figureOf(session)!, format: formatCount } : METRICS[name];
  const series = all.map((line) => ({
    ...line,
    points: line.points.filter(({ session }) => !plot || figureOf(session) !== undefined),
  }));
  const measuredCount = figures.filter(Boolean).length;
  const lacking = figures.filter((figure) => figure?.reason !== undefined);
  if (error) return <ErrorNotice title="The chart could not be drawn" message={error.message} />;
  return (
    <section className="version-chart" aria-label="Across optimizer versions">
      <div className="row">
        <h2 className="section-title grow">Output across optimizer versions</h2>
        {plot && !gpuError && measuredCount < sessions.length && (
          <progress aria-label="Outputs compiled" value={measuredCount} max={sessions.length} />
        )}
        <select aria-label="Measure" value={name} onChange={({ target }) => setChoice(target.value)}>
          <PlotOptions plots={plots} />
          <optgroup label="Module">
            {Object.keys(METRICS).map((each) => (
              <option key={each}>{each}</option>
            ))}
          </optgroup>
        </select>
      </div>
      {gpuError && <ErrorNotice title="It cannot be charted" message={gpuError.message} />}
      {lacking.length > 0 && <Note>{`No figure for ${plural(lacking.length, 'run')}: ${lacking[0]?.reason}`}</Note>}
      <div className="chart version-plot" style={{ minHeight: HEIGHT }}>
        {series.length > 0 && <Plot versions={versions} series={series} metric={metric} />}
        {runs?.length === 0 && <EmptyState>No run of this shader has ended well.</EmptyState>}
      </div>
      <ul className="version-legend">
        {series.map(({ label }, index) => (
          <li key={index} className="row" title={label}>
            <svg width={12} height={12} viewBox="-6 -6 12 12" color={`var(${COLOURS[index]})`} aria-hidden>
              <Mark index={index} />
            </svg>
            <code className="truncate">{label}</code>
          </li>
        ))}
        {omitted > 0 && <li className="muted">{plural(omitted, 'other pipeline or input', 'others')} left out</li>}
        {versions.length === 1 && <li className="muted">Record it with another optimizer to get a line.</li>}
      </ul>
    </section>
  );
}

function Mark({ index }: { index: number }): ReactNode {
  return <path d={symbol(symbolsFill[index], 56)()!} fill="currentColor" />;
}

/** Across, places are percentages, so the plot follows its pane without being measured. */
function Plot({ versions, series, metric }: { versions: Version[]; series: Series[]; metric: Metric }): ReactNode {
  const points = series.flatMap((line) => line.points);
  const [least = 0, most = 0] = extent(points, ({ session }) => metric.of(session));
  const margin = Math.max((most - least) / 10, 1);
  const y = scaleLinear([Math.max(0, least - margin), most + margin], [BOTTOM, TOP]);
  const across = scalePoint(
    versions.map(({ key }) => key),
    [0, 100],
  ).padding(0.5);
  const x = ({ key }: Version): string => `${across(key)}%`;
  const yOf = ({ session }: Series['points'][number]): number => y(metric.of(session));
  const shiftOf = (index: number): number => (index - (series.length - 1) / 2) * SERIES_GAP;
  const hasRoomAbove = (point: Series['points'][number]): boolean =>
    !points.some((other) => {
      const gap = yOf(point) - yOf(other);
      const isAbove = gap > 0 || (gap === 0 && other.session.id < point.session.id);
      return other.version === point.version && isAbove && gap < 1.5 * LINE_HEIGHT;
    });
  return (
    <svg height={HEIGHT} style={{ minWidth: versions.length * VERSION_WIDTH, marginLeft: AXIS_WIDTH }}>
      {y
        .ticks(4)
        .filter(Number.isInteger)
        .map((tick) => (
          <g key={tick} transform={`translate(0 ${y(tick)})`}>
            <line x2="100%" />
            <text x={-8} dy="0.32em" textAnchor="end">
              {metric.format(tick)}
            </text>
          </g>
        ))}
      {versions.map((version) => (
        <text key={version.key} y={BOTTOM + 20} textAnchor="middle">
          <tspan x={x(version)} className="version">
            {version.label}
          </tspan>
          <tspan x={x(version)} dy={LINE_HEIGHT}>
            {version.detail}
          </tspan>
        </text>
      ))}
      {series.map(({ label, points: own }, index) => (
        <g key={index} color={`var(${COLOURS[index]})`} transform={`translate(${shiftOf(index)} 0)`}>
          {pairs(own).map(([from, to]) => (
            <line
              key={to.version.key}
              className="link"
              // The built-in optimizer is no later version of spirv-opt.
              strokeDasharray={from.version.isBuiltIn === to.version.isBuiltIn ? undefined : '2 5'}
              x1={x(from.version)}
              y1={yOf(from)}
              x2={x(to.version)}
              y2={yOf(to)}
            />
          ))}
          {own.map((point) => {
            const { version, session } = point;
            const figure = metric.format(metric.of(session));
            return (
              <svg key={version.key} x={x(version)} y={yOf(point)}>
                <a href={sessionAddress(session.id)}>
                  <title>{`${figure}: ${version.detail} ${version.label}, ${label}, session ${session.id}`}</title>
                  <circle r={SERIES_GAP / 2} fill="transparent" />
                  <Mark index={index} />
                </a>
                {hasRoomAbove(point) && (
                  <text className="value" y={-10} textAnchor="middle" aria-hidden>
                    {figure}
                  </text>
                )}
              </svg>
            );
          })}
        </g>
      ))}
    </svg>
  );
}
