import './steps.css';
import { ChevronDown, ChevronUp, ListOrdered, MessageSquareWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { useCommands } from '../../ui/commands';
import { useSession } from '../../session/store';
import { FaultBoundary } from '../../ui/FaultBoundary';
import { plural } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';
import { EmptyState } from '../../ui/Notice';
import { useDock } from './dock-state';
import { usePlayer, type Player } from './player';
import { Remarks } from './Remarks';
import { StepDetail } from './StepDetail';
import { StepList } from './StepList';
import { StepFilters, Transport } from './Transport';

/** The views, and below them the steps and the remarks of the pass. Closed, the dock is only its bar. */
export function WithDock({ children }: { children: ReactNode }): ReactNode {
  const { tab, show, toggle } = useDock();
  const player = usePlayer();
  const pass = useSession((state) => state.wanted.pass);
  const summary = useSession((state) => (pass > 0 ? state.session.passes[pass - 1] : undefined));
  const { steps = 0, remarkCount = 0 } = summary ?? {};
  useCommands('Replay', [
    { title: 'Show or hide the steps', keys: ['T'], run: () => toggle('steps') },
    { title: 'Show or hide the remarks', keys: ['R'], run: () => toggle('remarks') },
  ]);
  const layout = useDefaultLayout({ id: 'dock', panelIds: tab ? ['panes', 'dock'] : ['panes'] });
  return (
    <Group className="panes" orientation="vertical" {...layout}>
      <Panel id="panes" minSize={200}>
        <div className="views column">
          {children}
          <div className="pane-header dock-bar row" role="group" aria-label="Replay">
            <div className="tabs">
              <button type="button" title="Steps (T)" aria-expanded={tab === 'steps'} onClick={() => toggle('steps')}>
                <ListOrdered size={14} />
                {plural(steps, 'step')}
              </button>
              <button
                type="button"
                title="Remarks (R)"
                aria-expanded={tab === 'remarks'}
                onClick={() => toggle('remarks')}
              >
                <MessageSquareWarning size={14} />
                {plural(remarkCount, 'remark')}
              </button>
            </div>
            <Transport player={player} count={steps} />
            <IconButton
              icon={tab ? ChevronDown : ChevronUp}
              label={tab ? `Close the ${tab}` : 'Open the steps'}
              onClick={() => show(tab ? undefined : 'steps')}
            />
          </div>
        </div>
      </Panel>
      {tab && (
        <>
          <Separator className="separator" aria-label={`Resize the ${tab}`} />
          <Panel id="dock" defaultSize={216} minSize={100} groupResizeBehavior="preserve-pixel-size">
            <div className="dock fill column">
              <FaultBoundary>
                {tab === 'remarks' ? (
                  <Remarks key={pass} pass={pass} />
                ) : (
                  <Steps player={player} pass={pass} count={steps} />
                )}
              </FaultBoundary>
            </div>
          </Panel>
        </>
      )}
    </Group>
  );
}

function Steps({ player, pass, count }: { player: Player; pass: number; count: number }): ReactNode {
  if (count === 0) {
    return (
      <EmptyState>
        {player.message ?? (pass === 0 ? 'The input has no steps.' : 'This pass changed nothing.')} Press <kbd>.</kbd>{' '}
        for the next step of the session.
      </EmptyState>
    );
  }
  return (
    <div className="dock-body fill">
      <div className="dock-column fill column">
        <StepFilters player={player} />
        <StepList player={player} />
      </div>
      <div className="dock-column fill column">
        <StepDetail />
      </div>
    </div>
  );
}
