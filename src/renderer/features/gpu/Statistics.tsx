import type { ReactNode } from 'react';
import type { Executable, Statistic } from '../../../core/tools/gpu/measurement';
import { GPU_METRICS } from '../../../core/tools/gpu/metrics';
import type { EntryPair } from '../../../main/features/gpu/models';
import { formatCount, formatDelta } from '../../ui/format';
import { JudgedChange } from '../../widgets/gpu';
import { titleOf, type ShownView } from './state';

interface Props {
  readonly view: ShownView;
  readonly entry: EntryPair;
  readonly before: Executable | undefined;
  readonly after: Executable;
}

interface Figure {
  readonly name: string;
  readonly description: string;
  readonly old: Statistic['value'] | undefined;
  readonly now: Statistic['value'] | undefined;
  readonly change: ReactNode;
}

export function Statistics({ view, entry, before, after }: Props): ReactNode {
  const common = GPU_METRICS.map((metric): Figure => {
    const [old, now] = [entry.before?.metrics[metric.name], entry.after?.metrics[metric.name]];
    const change = <JudgedChange before={old} after={now} metric={metric} />;
    return { name: metric.label, description: `${metric.description}, in ${metric.unit}`, old, now, change };
  }).filter(({ now }) => now !== undefined);
  const own = after.statistics.map(({ name, description, value: now }): Figure => {
    const old = before?.statistics.find((statistic) => statistic.name === name)?.value;
    return { name, description, old, now, change: old !== undefined && old !== now && changeOf(name, old, now) };
  });
  const sides = [view.before, view.after].map((side) => side && titleOf(side, view));
  const waves = after.subgroupSize ? `, in waves of ${after.subgroupSize}` : '';
  const assumed = entry.after?.assumed ?? [];
  return (
    <div className="gpu-statistics" role="group" aria-label="Statistics" data-pass={view.moment.pass} tabIndex={0}>
      <p className="muted">
        {view.target.description}, by {view.target.driver}
      </p>
      <Table title="Common figures" sides={sides} figures={common} />
      <section aria-label="Assumed">
        <h3>Assumed</h3>
        {assumed.length === 0 && <p>Nothing but a layout that holds what the module declares.</p>}
        {assumed.map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
      </section>
      <Table title={`The driver’s own: ${after.name}${waves}`} sides={sides} figures={own} />
    </div>
  );
}

/** A driver does not say which way is better. */
function changeOf(name: string, old: Statistic['value'], now: Statistic['value']): string {
  if (typeof old !== 'number' || typeof now !== 'number' || isHash(name)) return 'differs';
  return Number.isInteger(now - old) ? formatDelta(now - old) : (now - old).toPrecision(3);
}

function isHash(name: string): boolean {
  return /hash/i.test(name);
}

function textOf(name: string, value: Figure['now']): string {
  return typeof value === 'number' && !isHash(name) ? formatCount(value) : String(value ?? '—');
}

interface TableProps {
  readonly title: string;
  readonly sides: readonly (string | undefined)[];
  readonly figures: readonly Figure[];
}

function Table({ title, sides: [earlier, later], figures }: TableProps): ReactNode {
  return (
    <table>
      <caption>{title}</caption>
      <thead>
        <tr>
          <th>Figure</th>
          {earlier && <th>{earlier}</th>}
          <th>{later}</th>
          {earlier && <th>Change</th>}
        </tr>
      </thead>
      <tbody>
        {figures.map(({ name, description, old, now, change }, index) => (
          <tr key={index}>
            <th scope="row" title={description}>
              {name}
            </th>
            {earlier && <td className="muted">{textOf(name, old)}</td>}
            <td>{textOf(name, now)}</td>
            {earlier && <td>{change}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
