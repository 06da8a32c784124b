import { Bug, ChevronDown, Code, Columns2, FileCode, Gauge, Network, Waypoints, Workflow, X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { Activity, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { AnalysisView } from '../analysis/AnalysisView';
import { CfgView } from '../cfg/CfgView';
import { CodeView } from '../code/CodeView';
import { DebuggerView } from '../debugger/DebuggerView';
import { DefUseView } from '../def-use/DefUseView';
import { DominatorsView } from '../dominators/DominatorsView';
import { useCommands } from '../palette/registry';
import { ChoiceMenu } from '../shell/ChoiceMenu';
import { FaultBoundary } from '../shell/FaultBoundary';
import { IconButton } from '../shell/IconButton';
import { SourceView } from '../source/SourceView';

const VIEWS = [
  { value: 'code', label: 'Code', icon: Code, View: CodeView },
  { value: 'cfg', label: 'CFG', icon: Workflow, View: CfgView },
  { value: 'dominators', label: 'Dominators', icon: Network, View: DominatorsView },
  { value: 'def-use', label: 'Def-use', icon: Waypoints, View: DefUseView },
  { value: 'source', label: 'Source', icon: FileCode, View: SourceView },
  { value: 'debugger', label: 'Debugger', icon: Bug, View: DebuggerView },
  { value: 'analysis', label: 'Analysis', icon: Gauge, View: AnalysisView },
] as const;

type ViewId = (typeof VIEWS)[number]['value'];

/** No view is in both panes, so each tab has one panel at most, and one list of tabs names them all. */
interface Arrangement {
  readonly main: ViewId;
  readonly side: ViewId | null;
}

const useArrangement = create<Arrangement>()(
  persist((): Arrangement => ({ main: 'code', side: 'cfg' }), { name: 'panes' }),
);

function showInMain(view: ViewId): void {
  useArrangement.setState(({ main, side }) => ({ main: view, side: side === view ? main : side }));
}

export function showAtSide(view: ViewId): void {
  useArrangement.setState(({ main, side }) => ({ side: view, main: main === view && side ? side : main }));
}

/** Moves the focus to the next of the timeline and the views that are shown. */
function focusNextPane(): void {
  const all = document.querySelectorAll<HTMLElement>('.timeline [role=listbox], .view [data-pass][tabindex]');
  const shown = [...all].filter((element) => element.checkVisibility());
  shown.at((shown.findIndex((element) => element.contains(document.activeElement)) + 1) % shown.length)?.focus();
}

export function Panes(): ReactNode {
  const { main, side } = useArrangement();
  const layout = useDefaultLayout({ id: 'panes', panelIds: side ? ['main', 'side'] : ['main'] });
  const sideView = VIEWS.find(({ value }) => value === side);
  useCommands('Views', [
    { title: 'Focus the next view', keys: ['V'], run: focusNextPane },
    ...VIEWS.flatMap(({ value, label }) => [
      { title: `Show ${label}`, run: () => showInMain(value) },
      { title: `Show ${label} to the side`, run: () => showAtSide(value) },
    ]),
  ]);
  return (
    <Group className="panes" {...layout}>
      <Panel id="main" minSize={240}>
        <div className="pane">
          <Tabs.Root
            className="pane-header row"
            value={main}
            activationMode="manual"
            onValueChange={(view) => showInMain(view as ViewId)}
          >
            <Tabs.List className="tabs grow" aria-label="Views">
              {VIEWS.map(({ value, label, icon: Icon }) => (
                <Tabs.Trigger
                  key={value}
                  value={value}
                  id={`tab-${value}`}
                  aria-controls={`${value === side ? 'side' : 'main'}-${value}`}
                  aria-expanded={value === main || value === side}
                >
                  <Icon size={14} />
                  {label}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
            {!side && (
              <ChoiceMenu choices={VIEWS.filter(({ value }) => value !== main)} value={undefined} onChange={showAtSide}>
                <IconButton icon={Columns2} label="Open a view to the side" />
              </ChoiceMenu>
            )}
          </Tabs.Root>
          <ViewStack pane="main" shown={main} />
        </div>
      </Panel>
      {sideView && (
        <>
          <Separator className="separator" aria-label="Resize the views" />
          <Panel id="side" minSize={240}>
            <div className="pane">
              <div className="pane-header row">
                <ChoiceMenu choices={VIEWS} value={sideView.value} onChange={showAtSide}>
                  <button
                    type="button"
                    className="button quiet side-choice"
                    aria-label={`Side view: ${sideView.label}`}
                  >
                    <sideView.icon size={14} />
                    {sideView.label}
                    <ChevronDown size={13} className="muted" />
                  </button>
                </ChoiceMenu>
                <span className="grow" />
                <IconButton
                  icon={X}
                  label="Close the side view"
                  onClick={() => useArrangement.setState({ side: null })}
                />
              </div>
              <ViewStack pane="side" shown={sideView.value} />
            </div>
          </Panel>
        </>
      )}
    </Group>
  );
}

/** A hidden view keeps its place and its folds, and asks the host for nothing. */
function ViewStack({ pane, shown }: { pane: string; shown: ViewId }): ReactNode {
  return VIEWS.map(({ value, View }) => (
    <Activity key={value} mode={value === shown ? 'visible' : 'hidden'}>
      <div className="view" role="tabpanel" id={`${pane}-${value}`} aria-labelledby={`tab-${value}`}>
        <FaultBoundary>
          <View />
        </FaultBoundary>
      </div>
    </Activity>
  ));
}
