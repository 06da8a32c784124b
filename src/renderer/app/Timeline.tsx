import { TriangleAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { ModuleCounts } from '../../core/ir/snapshot';
import type { PassSummary } from '../../main/store/history/session';
import { Slot, type Measured } from '../platform/features';
import { useFigures, usePlots, usePlotted, type AnyPlot, type GpuPlot } from '../session/measurements';
import { useSession } from '../session/store';
import { keepInView } from '../ui/Combobox';
import { ErrorNotice } from '../ui/Notice';
import {
  formatBytes,
  formatCount,
  formatDelta,
  formatDuration,
  formatFigure,
  formatGrowth,
  plural,
  trendOf,
} from '../ui/format';
import { PlotOptions } from '../widgets/PlotOptions';
import { costTrendOf, CulpritOffer, JudgedChange, verdictOf } from '../widgets/gpu';
import { usePassList } from '../widgets/passes';

export function passTitle({ name, argument }: PassSummary): string {
  return argument === undefined ? name : `${name}=${argument}`;
}

export function Timeline(): ReactNode {
  const { id, passes, inputCounts, outputCounts, milliseconds, failure } = useSession((state) => state.session);
  const current = useSession((state) => state.wanted.pass);
  const goToPass = useSession((state) => state.goToPass);
  const sizes = [inputCounts, ...passes.map(({ counts }) => counts)];
  const plots = usePlots([id]);
  const plot = usePlotted((plotted) => plots.find(({ name }) => name === plotted.name));
  const modules = useMemo(() => modulesOf(id, passes), [id, passes]);
  const { figures: measured, error } = useFigures(modules, plot, current);
  const figures = plot ? measured.map((figure) => figure?.value) : sizes.map(({ instructions }) => instructions);
  const largest = Math.max(1, ...figures.map((figure) => figure ?? 0));
  const changing = passes.flatMap(({ steps }, index) => (steps > 0 ? [index + 1] : []));
  const jumps = passes.map((pass, index) => ({
    title: `Pass ${index + 1}: ${passTitle(pass)}`,
    run: () => goToPass(index + 1),
  }));
  const list = usePassList('Timeline', 'pass that changed something', changing, jumps);
  return (
    <nav className="timeline column" aria-label="Timeline">
      <header className="row">
        <h2 className="section-title grow" id="passes-title">
          Passes
        </h2>
        <span className="figure">
          {changing.length} of {passes.length} changed it
        </span>
      </header>
      <select
        aria-label="What the timeline plots"
        value={plot?.name ?? ''}
        onChange={({ target }) => usePlotted.setState({ name: target.value || undefined })}
      >
        <option value="">Plot: instructions</option>
        <PlotOptions plots={plots} textOf={({ label }) => `Plot: ${label[0].toLowerCase()}${label.slice(1)}`} />
      </select>
      {plot?.gpu && !error && <CulpritOffer sessionId={id} gpu={plot.gpu} metric={plot.metric} />}
      {error && <ErrorNotice title="It cannot be plotted" message={error.message} />}
      <ul
        ref={list}
        role="listbox"
        aria-labelledby="passes-title"
        aria-activedescendant={`pass-${current}`}
        tabIndex={0}
      >
        {sizes.map((counts, index) => {
          const pass = index > 0 ? passes[index - 1] : undefined;
          const isIdle = pass?.steps === 0;
          const figure = figures[index];
          return (
            <li
              key={index}
              id={`pass-${index}`}
              ref={index === current ? keepInView : undefined}
              role="option"
              aria-selected={index === current}
              data-idle={isIdle || undefined}
              title={`${pass ? passTitle(pass) : 'Input'}\n${describe(counts)}`}
              onClick={() => goToPass(index)}
            >
              <span className="figure pass-index">{index}</span>
              <span className="pass-name truncate">{pass ? passTitle(pass) : 'Input'}</span>
              <span className="figure">{pass && formatDuration(pass.milliseconds)}</span>
              {isIdle ? (
                <span className="visually-hidden">no change</span>
              ) : figure === undefined ? (
                <span className="pass-size figure" title={measured[index]?.reason}>
                  {(measured[index] ?? error) ? 'no figure' : '…'}
                </span>
              ) : (
                <Size
                  before={figures[index - 1] ?? figure}
                  after={figure}
                  largest={largest}
                  hasDelta={figures[index - 1] !== undefined}
                  plot={plot}
                />
              )}
              <Slot name="passMarks" pass={index} />
            </li>
          );
        })}
      </ul>
      <dl className="totals">
        {failure ? (
          <>
            <dt>No result</dt>
            <dd className="figure">the run failed</dd>
            <dd />
          </>
        ) : (
          <>
            {plot?.gpu && <GpuTotal plot={plot} before={figures.at(0)} after={figures.at(passes.length)} />}
            <Total
              label="Instructions"
              before={inputCounts.instructions}
              after={outputCounts.instructions}
              format={formatCount}
            />
            <Total label="Size" before={inputCounts.words * 4} after={outputCounts.words * 4} format={formatBytes} />
          </>
        )}
        <dt>Time</dt>
        <dd className="figure">{formatDuration(milliseconds)}</dd>
      </dl>
    </nav>
  );
}

function modulesOf(sessionId: number, passes: readonly PassSummary[]): Measured[] {
  return Array.from({ length: passes.length + 1 }, (_, pass) => ({
    sessionId,
    changedAt: passes.slice(0, pass).findLastIndex(({ steps }) => steps > 0) + 1,
  }));
}

function describe({ instructions, blocks, functions, words }: ModuleCounts): string {
  return [
    plural(instructions, 'instruction'),
    plural(blocks, 'block'),
    plural(functions, 'function'),
    formatBytes(words * 4),
  ].join(', ');
}

interface SizeProps {
  readonly before: number;
  readonly after: number;
  readonly largest: number;
  readonly hasDelta: boolean;
  readonly plot: AnyPlot | undefined;
}

function Size({ before, after, largest, hasDelta, plot }: SizeProps): ReactNode {
  const trend = costTrendOf(after - before, plot?.metric);
  const verdict = trend && plot?.metric && verdictOf(after - before, plot.metric);
  return (
    <span className="pass-size">
      <span className="size-bar">
        <span style={{ width: `${(100 * Math.min(before, after)) / largest}%` }} />
        {trend && <span data-trend={trend} style={{ width: `${(100 * Math.abs(after - before)) / largest}%` }} />}
      </span>
      <span className="figure" data-trend={trend}>
        {verdict === 'worse' && <TriangleAlert size={10} aria-hidden />} {hasDelta && formatDelta(after - before)}
        {verdict && <span className="visually-hidden"> {verdict},</span>}
      </span>
      <span className="figure">
        {formatFigure(after)}
        <span className="visually-hidden"> {plot?.label ?? 'instructions'}</span>
      </span>
    </span>
  );
}

interface TotalProps {
  readonly label: string;
  readonly before: number;
  readonly after: number;
  readonly format: (value: number) => string;
}

function Total({ label, before, after, format }: TotalProps): ReactNode {
  return (
    <>
      <dt>{label}</dt>
      <dd className="figure">
        {format(before)} → {format(after)}
      </dd>
      <dd className="figure" data-trend={trendOf(after - before)}>
        {formatGrowth(before, after)}
      </dd>
    </>
  );
}

function GpuTotal({ plot: { metric }, before, after }: { plot: GpuPlot; before?: number; after?: number }): ReactNode {
  if (before === undefined || after === undefined) return null;
  return (
    <>
      <dt className="truncate">{metric.label}</dt>
      <dd className="figure">
        {formatCount(before)} → {formatCount(after)}
      </dd>
      <dd className="figure">
        {before === after ? 'same' : <JudgedChange before={before} after={after} metric={metric} />}
      </dd>
    </>
  );
}
