import { useMemo, type ReactNode } from 'react';
import type { ModuleCounts } from '../../core/ir/snapshot';
import type { PassSummary } from '../../main/store/history/session';
import { Slot, useContributions, type Measured } from '../platform/features';
import { useFigures, usePlotted } from '../session/measurements';
import { useSession } from '../session/store';
import { keepInView } from '../ui/Combobox';
import { Select } from '../ui/Select';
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
import { usePassList } from '../widgets/passes';

export function passTitle({ name, argument }: PassSummary): string {
  return argument === undefined ? name : `${name}=${argument}`;
}

export function Timeline(): ReactNode {
  const { id, passes, inputCounts, outputCounts, milliseconds, failure } = useSession((state) => state.session);
  const current = useSession((state) => state.wanted.pass);
  const goToPass = useSession((state) => state.goToPass);
  const sizes = [inputCounts, ...passes.map(({ counts }) => counts)];
  const plots = useContributions('plots');
  const plot = usePlotted((plotted) => plots.find(({ name }) => name === plotted.name));
  const modules = useMemo(() => modulesOf(id, passes), [id, passes]);
  const measured = useFigures(modules, plot);
  const figures = plot ? measured : sizes.map(({ instructions }) => instructions);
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
      <Select
        label="What the timeline plots"
        none="Plot: instructions"
        choices={plots.map(({ name, label }) => [name, `Plot: ${label.toLowerCase()}`])}
        value={plot?.name}
        onChange={(name) => usePlotted.setState({ name })}
      />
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
                <span className="pass-size figure">{index < measured.length ? 'no figure' : '…'}</span>
              ) : (
                <Size
                  before={figures[index - 1] ?? figure}
                  after={figure}
                  largest={largest}
                  hasDelta={figures[index - 1] !== undefined}
                  unit={plot?.label ?? 'instructions'}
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
  readonly unit: string;
}

function Size({ before, after, largest, hasDelta, unit }: SizeProps): ReactNode {
  const trend = trendOf(after - before);
  return (
    <span className="pass-size">
      <span className="size-bar">
        <span style={{ width: `${(100 * Math.min(before, after)) / largest}%` }} />
        {trend && <span data-trend={trend} style={{ width: `${(100 * Math.abs(after - before)) / largest}%` }} />}
      </span>
      <span className="figure" data-trend={trend}>
        {hasDelta && formatDelta(after - before)}
      </span>
      <span className="figure">
        {formatFigure(after)}
        <span className="visually-hidden"> {unit}</span>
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
