import { ChevronDown, Columns2, Rows2, X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { useContributions } from '../platform/features';
import { showAtSide, showInMain, useArrangement } from '../session/arrangement';
import { ChoiceMenu } from '../ui/ChoiceMenu';
import { IconButton } from '../ui/IconButton';
import { TabList } from '../ui/TabList';
import { CommandButton } from '../ui/command-controls';
import { useCommands } from '../ui/commands';
import { ViewStack } from '../widgets/ViewStack';
import { useStacking } from './stacking';

/** Moves the focus to the next of the timeline and the views that are shown. */
function focusNextPane(): void {
  const all = document.querySelectorAll<HTMLElement>('.timeline [role=listbox], .view [data-pass][tabindex]');
  const shown = [...all].filter((element) => element.checkVisibility());
  shown.at((shown.findIndex((element) => element.contains(document.activeElement)) + 1) % shown.length)?.focus();
}

export function Panes(): ReactNode {
  const { main, side } = useArrangement();
  const { ref, isStacked, toggle } = useStacking();
  const minSize = isStacked ? 100 : 240;
  const layout = useDefaultLayout({ id: 'panes', panelIds: side ? ['main', 'side'] : ['main'] });
  const views = useContributions('views').map((view) => ({ value: view.name, ...view }));
  const sideView = views.find(({ value }) => value === side);
  const tabs = views.map((view) => {
    const { value } = view;
    const attributes = {
      id: `tab-${value}`,
      'aria-controls': `${value === side ? 'side' : 'main'}-${value}`,
      'aria-expanded': value === main || value === side,
    };
    return { ...view, attributes };
  });
  useCommands('Views', [
    { title: 'Focus the next view', keys: ['V'], run: focusNextPane },
    { ...toggle, isDisabled: !sideView },
    ...views.flatMap(({ value, label }) => [
      { title: `Show ${label}`, run: () => showInMain(value) },
      { title: `Show ${label} to the side`, run: () => showAtSide(value) },
    ]),
  ]);
  return (
    <Group className="panes" elementRef={ref} orientation={isStacked ? 'vertical' : 'horizontal'} {...layout}>
      <Panel id="main" minSize={minSize}>
        <div className="pane column">
          <Tabs.Root className="pane-header row" value={main} activationMode="manual" onValueChange={showInMain}>
            <TabList label="Views" tabs={tabs} value={main} onChange={showInMain} />
            {!side && (
              <ChoiceMenu choices={views.filter(({ value }) => value !== main)} value={undefined} onChange={showAtSide}>
                <IconButton icon={Columns2} label="Open a view to the side" />
              </ChoiceMenu>
            )}
          </Tabs.Root>
          <ViewStack views={views} pane="main" shown={main} />
        </div>
      </Panel>
      {sideView && (
        <>
          <Separator className="separator" aria-label="Resize the views" />
          <Panel id="side" minSize={minSize}>
            <div className="pane column">
              <div className="pane-header row">
                <ChoiceMenu choices={views} value={sideView.value} onChange={showAtSide}>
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
                <CommandButton icon={isStacked ? Columns2 : Rows2} command={toggle} />
                <IconButton
                  icon={X}
                  label="Close the side view"
                  onClick={() => useArrangement.setState({ side: null })}
                />
              </div>
              <ViewStack views={views} pane="side" shown={sideView.value} />
            </div>
          </Panel>
        </>
      )}
    </Group>
  );
}
