import type { ReactNode } from 'react';
import { Button } from '../../ui/Button';

interface Props {
  readonly subject: string;
  readonly onPurge: () => void;
  readonly onClose: () => void;
}

const showModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

/** The one deletion that cannot be undone. */
export function PurgeDialog({ subject, onPurge, onClose }: Props): ReactNode {
  return (
    <dialog ref={showModal} className="popover modal purge-dialog" aria-label="Purge" onClose={onClose}>
      <h2>Purge {subject}?</h2>
      <p className="muted">This frees the space in the history, and cannot be undone.</p>
      <form method="dialog" className="row">
        <Button type="submit" text="Cancel" />
        <Button type="submit" kind="primary" text="Purge for good" onClick={onPurge} />
      </form>
    </dialog>
  );
}
