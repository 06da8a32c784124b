import { useQuery } from '@tanstack/react-query';
import { Fragment, use, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { FeaturesContext, Slot, useContributions, type SessionCommand } from '../platform/features';
import { loadSession } from '../platform/queries';
import { sessionAddress, useRoute } from '../platform/route';
import { useAddress } from '../session/address';
import { arrangeAs, useArrangement } from '../session/arrangement';
import { createSessionStore, loadOverview, SessionContext, useSession } from '../session/store';
import { FaultBoundary } from '../ui/FaultBoundary';
import { ErrorNotice } from '../ui/Notice';
import { CommandButton } from '../ui/command-controls';
import { useCommands, type Command } from '../ui/commands';
import { StatusBar } from '../widgets/StatusBar';
import { TopBar } from '../widgets/TopBar';
import { Panes } from './Panes';
import { PassHeading } from './PassHeading';
import { Timeline } from './Timeline';

/** The ids are those of `sessionAddress`. */
export function SessionScreen({ ids: [id, pass = 0, uid = 0, step] }: { ids: readonly number[] }): ReactNode {
  const { options, visit } = useRoute();
  const views = useContributions('views').map(({ name }) => name);
  const { data: store, error } = useQuery({
    queryKey: ['session', id, visit],
    queryFn: async () => {
      const session = await loadSession(id);
      const moment = { sessionId: id, pass };
      const created = createSessionStore(session, await loadOverview(moment), moment);
      await created.getState().goToPlace({ pass, step: step || undefined, uid });
      if (visit === useRoute.getState().visit) arrangeAs(options, views);
      return created;
    },
    gcTime: 0,
  });
  if (!store) {
    return (
      <>
        <TopBar />
        {error && <ErrorNotice title="The session could not be opened" message={error.message} />}
      </>
    );
  }
  return (
    <SessionContext key={visit} value={store}>
      <Workspace />
    </SessionContext>
  );
}

function Workspace(): ReactNode {
  const error = useSession((state) => state.error);

  const openPanel = useArrangement((state) => state.sidePanel);
  const panel = useContributions('sidePanels').find(({ name }) => name === openPanel);
  const panes = useContributions('docks').reduce((inner, Dock) => <Dock>{inner}</Dock>, <Panes />);
  const layout = useDefaultLayout({ id: 'workspace', panelIds: ['timeline', 'views', ...(panel ? [panel.name] : [])] });

  return (
    <>
      <TopBar>
        <span className="crumb">/</span>
        <Slot name="sessionTitle" />
        <span className="grow" />
        <Tools />
      </TopBar>
      <main className="fill">
        <Group className="workspace" {...layout}>
          <Panel id="timeline" defaultSize={296} minSize={180} maxSize={460} groupResizeBehavior="preserve-pixel-size">
            <FaultBoundary>
              <Timeline />
            </FaultBoundary>
          </Panel>
          <Separator className="separator" aria-label="Resize the timeline" />
          <Panel id="views" minSize={320}>
            <div className="views column">
              <PassHeading />
              <Slot name="notices" />
              {error && <ErrorNotice title="The view could not be updated" message={error} />}
              {panes}
            </div>
          </Panel>
          {panel && (
            <>
              <Separator className="separator" aria-label={`Resize the ${panel.name}`} />
              <Panel
                id={panel.name}
                defaultSize={330}
                minSize={240}
                maxSize={640}
                groupResizeBehavior="preserve-pixel-size"
              >
                <FaultBoundary>
                  <panel.Panel />
                </FaultBoundary>
              </Panel>
            </>
          )}
        </Group>
      </main>
      <StatusBar />
      <Slot name="overlays" />
      <Address />
    </>
  );
}

function Address(): ReactNode {
  const { main, side, sidePanel } = useArrangement();
  useAddress(
    ({ moment: { sessionId, pass, step }, selection }) => sessionAddress(sessionId, pass, selection?.uid ?? 0, step),
    { view: main, side, panel: sidePanel },
  );
  return null;
}

/** The buttons of each feature stand together: its own components, then its commands. */
function Tools(): ReactNode {
  const session = useSession((state) => state.session);
  const bound = (command: SessionCommand): Command => ({ ...command, run: () => command.run(session) });
  useCommands('General', useContributions('commands').map(bound));
  return use(FeaturesContext).map(({ slots, commands }, index) => (
    <Fragment key={index}>
      {slots?.sessionTools?.map((Tool, at) => (
        <Tool key={at} />
      ))}
      {commands?.map((command) => (
        <CommandButton key={command.title} icon={command.icon} command={bound(command)} />
      ))}
    </Fragment>
  ));
}
