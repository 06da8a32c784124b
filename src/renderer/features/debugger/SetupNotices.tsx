import { TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';
import { useDebugging } from './debugging';

export function SaveFailure(): ReactNode {
  const failure = useStore(useDebugging().kept.status, (status) => status.failure);
  const title = "The debugger's inputs and breakpoints are not saved yet. This window keeps them, and keeps trying.";
  return failure && <ErrorNotice title={title} message={failure} />;
}

/** What did not come over from the session that this one was run again from. */
export function CarryNotes(): ReactNode {
  const { presence } = useDebugging();
  const notes = useStore(presence, (state) => state.notes);
  if (notes.length === 0) return null;
  return (
    <div className="notice carry-notes" role="note" aria-label="Inputs and breakpoints that changed">
      <TriangleAlert size={14} />
      <div className="grow" tabIndex={0}>
        <strong>The inputs and breakpoints are not all as you left them</strong>
        <ul>
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      </div>
      <IconButton icon={X} label="Dismiss" onClick={() => presence.setState({ notes: [] })} />
    </div>
  );
}
