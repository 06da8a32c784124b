import './labels.css';
import { Undo2, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { tell, undoDeletion, useActions } from './actions';

const NEWS_MILLISECONDS = 4000;
const UNDO_MILLISECONDS = 30_000;

/** What became of the last deletion, import or export, on any screen. A failure stays until it is dismissed. */
export function OutcomeToast(): ReactNode {
  const { outcome, deletions } = useActions();
  const undo = (): void => void undoDeletion();
  useCommands('General', deletions.length > 0 ? [{ title: 'Undo deleting sessions', run: undo }] : []);
  useEffect(() => {
    if (!outcome || outcome.error || outcome.isPending) return undefined;
    const timer = setTimeout(() => tell(undefined), outcome.offersUndo ? UNDO_MILLISECONDS : NEWS_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    outcome && (
      <aside className="popover row outcome-toast" aria-label="Outcome">
        {outcome.error ? (
          <ErrorNotice title={outcome.text} message={outcome.error} />
        ) : (
          <span role="status">{outcome.text}</span>
        )}
        {outcome.offersUndo && <Button icon={Undo2} text="Undo" onClick={outcome.undo ?? undo} />}
        <IconButton icon={X} label="Dismiss" onClick={() => tell(undefined)} />
      </aside>
    )
  );
}
