import './inspector.css';
import { ScanSearch, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toggleSidePanel, useArrangement } from '../../session/arrangement';
import { useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { FaultBoundary } from '../../ui/FaultBoundary';
import { IconButton } from '../../ui/IconButton';
import { EmptyState } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { Tokens, truncated } from '../../widgets/code/Tokens';
import { Keepers } from './Keepers';
import { Life } from './Life';
import { RelatedRemarks } from './RelatedRemarks';

const MAX_COLUMNS = 200;

const toggleInspector = (): void => toggleSidePanel('inspector');

export function InspectorButton(): ReactNode {
  const isOpen = useArrangement(({ sidePanel }) => sidePanel === 'inspector');
  useCommands('Replay', [{ title: 'Show or hide the inspector', keys: ['I'], run: toggleInspector }]);
  return (
    <Button
      kind="quiet"
      icon={ScanSearch}
      text="Inspector"
      title="Ask why (I)"
      aria-expanded={isOpen}
      onClick={toggleInspector}
    />
  );
}

/** Answers the three questions about the selected instruction. */
export function Inspector(): ReactNode {
  const uid = useSession((state) => state.selection?.uid);
  const line = useSession((state) => state.details?.line);
  return (
    <section className="inspector column" aria-label="Inspector">
      <header className="row">
        <h2 className="section-title grow">Inspector</h2>
        <IconButton icon={X} label="Close the inspector" shortcut="I" onClick={toggleInspector} />
      </header>
      {uid ? (
        <>
          <p className="inspected">
            {line ? (
              <code>
                <Tokens tokens={truncated(line.tokens, MAX_COLUMNS)} />
              </code>
            ) : (
              <span className="muted">The selected instruction is not in the module at this point.</span>
            )}
          </p>
          <div className="answers">
            <FaultBoundary key={uid}>
              <Life uid={uid} />
              <Keepers uid={uid} />
              <RelatedRemarks uid={uid} />
            </FaultBoundary>
          </div>
        </>
      ) : (
        <EmptyState>
          Select an instruction to see where it came from, what keeps it alive, and what the passes declined to do to
          it.
        </EmptyState>
      )}
    </section>
  );
}
