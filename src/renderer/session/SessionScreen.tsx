import './session.css';
import { useQuery } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { AnalysisOverlay } from '../analysis/AnalysisOverlay';
import { api, bodyOf } from '../api/client';
import { BisectButton } from '../bisection/BisectButton';
import { CompareWithButton } from '../compare/CompareWithButton';
import { SessionTitle } from '../history/SessionTitle';
import { DebuggerLink } from '../debugger/DebuggerLink';
import { Inspector, InspectorButton } from '../inspector/Inspector';
import { useInspector } from '../inspector/state';
import { useCommands } from '../palette/registry';
import { openInput } from '../pipeline/rerun';
import { FailureNotice, OptimizerChip } from '../pipeline/RunFacts';
import { BackAndForward } from '../search/BackAndForward';
import { SearchBox } from '../search/SearchBox';
import { FaultBoundary } from '../shell/FaultBoundary';
import { ErrorNotice, Note } from '../shell/Notice';
import { TopBar } from '../shell/TopBar';
import { RunAgainOffer } from '../source/RunAgainOffer';
import { ParentLink } from '../steps/Branching';
import { WithDock } from '../steps/Dock';
import { Panes } from './Panes';
import { PassHeading } from './PassHeading';
import { Problems } from './Problems';
import { StatusBar } from './StatusBar';
import { createSessionStore, loadOverview, SessionContext, useSession } from './store';
import { Timeline } from './Timeline';

interface Props {
  readonly id: number;
  readonly pass?: number;
  readonly uid?: number;
  readonly step?: number;
}

export function SessionScreen({ id, pass = 0, uid, step }: Props): ReactNode {
  const { data: store, error } = useQuery({
    queryKey: ['session', id, pass, uid, step],
    queryFn: async () => {
      const session = await bodyOf(api.sessions[':id'].$get({ param: { id: String(id) } }));
      const moment = { sessionId: id, pass };
      const created = createSessionStore(session, await loadOverview(moment), moment);
      if (uid) created.getState().select(uid);
      if (step) created.getState().goToStep(pass, step);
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
    <SessionContext value={store}>
      <Workspace />
    </SessionContext>
  );
}

function Workspace(): ReactNode {
  const session = useSession((state) => state.session);
  const { id, flags, warnings, compilation } = session;
  const error = useSession((state) => state.error);
  const step = useSession((state) => state.step);
  const select = useSession((state) => state.select);
  const isInspecting = useInspector((state) => state.isOpen);
  const layout = useDefaultLayout({
    id: 'workspace',
    panelIds: ['timeline', 'views', ...(isInspecting ? ['inspector'] : [])],
  });
  useCommands('Passes', [
    { title: 'Previous pass', keys: ['ArrowLeft', 'ArrowUp'], run: () => step(-1) },
    { title: 'Next pass', keys: ['ArrowRight', 'ArrowDown'], run: () => step(1) },
  ]);
  useCommands('General', [{ title: 'Clear the selection', keys: ['Escape'], run: () => select(0) }]);
  return (
    <>
      <TopBar>
        <span className="crumb">/</span>
        <SessionTitle session={session} />
        <OptimizerChip />
        {flags.length > 0 && (
          <span className="chip truncate session-flags" title={flags.join(' ')}>
            {flags.join(' ')}
          </span>
        )}
        <ParentLink />
        <span className="grow" />
        <BackAndForward />
        <SearchBox />
        <InspectorButton />
        <CompareWithButton id={id} />
        <BisectButton id={id} />
        <button type="button" className="button quiet" onClick={() => void openInput(session)}>
          <RotateCw size={13} />
          Another pipeline…
        </button>
      </TopBar>
      <main className="session-main">
        <Group className="workspace" {...layout}>
          <Panel id="timeline" defaultSize={296} minSize={180} maxSize={460} groupResizeBehavior="preserve-pixel-size">
            <FaultBoundary>
              <Timeline />
            </FaultBoundary>
          </Panel>
          <Separator className="separator" aria-label="Resize the timeline" />
          <Panel id="views" minSize={320}>
            <div className="views">
              <PassHeading />
              <FailureNotice />
              <RunAgainOffer />
              {[...(compilation?.warnings ?? []), ...warnings].map((warning) => (
                <Note key={warning}>{warning}</Note>
              ))}
              {error && <ErrorNotice title="The view could not be updated" message={error} />}
              <Problems />
              <WithDock>
                <Panes />
              </WithDock>
            </div>
          </Panel>
          {isInspecting && (
            <>
              <Separator className="separator" aria-label="Resize the inspector" />
              <Panel
                id="inspector"
                defaultSize={330}
                minSize={240}
                maxSize={640}
                groupResizeBehavior="preserve-pixel-size"
              >
                <FaultBoundary>
                  <Inspector />
                </FaultBoundary>
              </Panel>
            </>
          )}
        </Group>
      </main>
      <StatusBar />
      <DebuggerLink />
      <AnalysisOverlay />
    </>
  );
}
