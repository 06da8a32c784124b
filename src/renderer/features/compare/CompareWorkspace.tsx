import { ArrowLeftRight, ChartLine, Table2 } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { SessionComparison } from '../../../main/features/compare/sessions';
import type { ShrinkSubject } from '../../../main/features/reduce/routes';
import { Slot, useContributions } from '../../platform/features';
import { sessionTitle } from '../../platform/queries';
import { compareAddress, navigate } from '../../platform/route';
import { useAddress } from '../../session/address';
import { useSession } from '../../session/store';
import { ErrorNotice, Note } from '../../ui/Notice';
import { CommandButton } from '../../ui/command-controls';
import { useCommands } from '../../ui/commands';
import { FunctionPicker } from '../../widgets/FunctionPicker';
import { ShrinkButton } from '../../widgets/ShrinkButton';
import { StatusBar } from '../../widgets/StatusBar';
import { TopBar } from '../../widgets/TopBar';
import { ViewStack } from '../../widgets/ViewStack';
import { PassStepper } from '../../widgets/passes';
import { Charts } from './Charts';
import { MetricsView, RowContext } from './MetricsView';
import { Pipelines } from './Pipelines';
import { SideHeading } from './SideHeading';
import { differs, failedSideOf, SIDES, TURN_NAMES, type Row } from './rows';
import { isUsers } from './store';

const useView = create<string>(() => 'code');
export const showView = (view: string): void => useView.setState(view, true);

const METRICS_VIEW = {
  name: 'metrics',
  label: 'Metrics',
  icon: Table2,
  View: () => <MetricsView onOpen={() => showView('code')} />,
};

const useCharts = create<{ isOpen: boolean }>()(
  persist((): { isOpen: boolean } => ({ isOpen: true }), { name: 'compare-charts' }),
);

interface Props {
  readonly comparison: SessionComparison;
  readonly rows: readonly Row[];
}

/** What there is to shrink: a run that failed, or else the larger output of one input. */
function lossIn({ a, b, inputsDiffer }: SessionComparison): ShrinkSubject | undefined {
  const failed = [b, a].find(({ failure }) => failure);
  if (failed) return { session: failed.id };
  const growth = b.outputCounts.instructions - a.outputCounts.instructions;
  if (inputsDiffer || growth === 0) return undefined;
  return growth > 0 ? { session: b.id, against: a.id } : { session: a.id, against: b.id };
}

export function CompareWorkspace({ comparison, rows }: Props): ReactNode {
  const { a, b, inputsDiffer } = comparison;
  const error = useSession((state) => state.error);

  const hasCharts = useCharts((state) => state.isOpen);
  const layout = useDefaultLayout({ id: 'comparison', panelIds: ['pipelines', 'views'] });
  const swap = { title: 'Swap A and B', run: () => navigate(compareAddress(b.id, a.id)) };
  useCommands('General', [swap]);
  const loss = lossIn(comparison);
  const names = [...new Set([a, b].map(sessionTitle))].join(' and ');
  return (
    <>
      <title>{`Compare ${names} – SpirScope`}</title>
      <TopBar>
        <span className="crumb">/</span>
        <h1 className="session-name truncate">Compare {names}</h1>
        <span className="grow" />
        {loss && <ShrinkButton subject={loss} />}
        <CommandButton icon={ArrowLeftRight} command={swap} />
        <Slot name="comparisonTools" />
      </TopBar>
      <main className="comparison fill">
        <Group className="workspace" {...layout}>
          <Panel id="pipelines" defaultSize={372} minSize={220} maxSize={520} groupResizeBehavior="preserve-pixel-size">
            <Pipelines comparison={comparison} rows={rows} />
          </Panel>
          <Separator className="separator" aria-label="Resize the pipelines" />
          <Panel id="views" minSize={420}>
            <div className="views column">
              {inputsDiffer && (
                <Note>The inputs differ, so a difference after a pass need not be the work of that pass.</Note>
              )}
              {SIDES.map((side) => {
                const { failure } = comparison[side];
                return (
                  failure && <Note key={side}>{`The run of ${side.toUpperCase()} failed: ${failure.message}`}</Note>
                );
              })}
              {error && <ErrorNotice title="The view could not be updated" message={error} />}
              <Views comparison={comparison} rows={rows} />
              {hasCharts && <Charts rows={rows} />}
            </div>
          </Panel>
        </Group>
      </main>
      <StatusBar />
    </>
  );
}

function Views({ comparison, rows }: Props): ReactNode {
  const shown = useSession((state) => state.moment.pass);
  const wanted = useSession((state) => state.wanted.pass);

  const hasCharts = useCharts((state) => state.isOpen);
  const row = rows[shown];
  const failed = failedSideOf(row);
  const views = [...useContributions('views').filter(({ isComparable }) => isComparable), METRICS_VIEW];
  const asked = useView();
  const view = views.some(({ name }) => name === asked) ? asked : 'code';
  const { a, b } = comparison;
  useAddress(
    ({ moment, selection }) => compareAddress(a.id, b.id, moment.pass, isUsers(selection) ? selection.uid : 0),
    { view },
  );
  const following = views[(views.findIndex(({ name }) => name === view) + 1) % views.length];

  const toggleCharts = {
    title: hasCharts ? 'Hide the charts' : 'Show the charts',
    run: () => useCharts.setState({ isOpen: !hasCharts }),
  };

  useCommands('Views', [
    { title: 'Show the next view', keys: ['V'], run: () => showView(following.name) },
    ...views.map(({ name, label }) => ({ title: `Show ${label}`, run: () => showView(name) })),
    toggleCharts,
  ]);
  return (
    <>
      <Tabs.Root className="pass-heading row" aria-busy={shown !== wanted} value={view} onValueChange={showView}>
        <PassStepper last={rows.length - 1} />
        <h2 className="truncate" data-pass={shown}>
          {row.title}
        </h2>
        <RowStatus row={row} />
        <span className="grow" />
        <Tabs.List className="tabs compare-tabs" aria-label="Views">
          {views.map(({ name, label, icon: Icon }) => (
            <Tabs.Trigger key={name} value={name} id={`tab-${name}`} aria-controls={`view-${name}`}>
              <Icon size={14} />
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <FunctionPicker />
        <CommandButton icon={ChartLine} command={toggleCharts} />
      </Tabs.Root>
      <div className="side-headings">
        {SIDES.map((side) => (
          <SideHeading key={side} side={side} comparison={comparison} pass={row[side].after} />
        ))}
      </div>
      <HeaderDifference row={row} />
      {failed && <Note>{`${failed.toUpperCase()} has no module here, and shows the last one that it left.`}</Note>}
      <RowContext value={row}>
        <ViewStack pane="view" views={views} shown={view} />
      </RowContext>
    </>
  );
}

function RowStatus({ row }: { row: Row }): ReactNode {
  const failed = failedSideOf(row);
  const verdict = row.turn ? TURN_NAMES[row.turn] : row.identical ? 'Identical' : 'Different';
  return (
    <span className="chip" data-change={failed ? 'removed' : row.identical ? 'added' : 'changed'} role="status">
      {failed ? `${failed.toUpperCase()} had failed` : verdict}
    </span>
  );
}

/** The listing has no row for the header. */
function HeaderDifference({ row }: { row: Row }): ReactNode {
  const hunkCount = useSession((state) => state.overview.hunkCount);
  return (
    differs(row) &&
    hunkCount === 0 && <Note>The headers differ, as in the SPIR-V version. “Export as a diff” shows how.</Note>
  );
}
