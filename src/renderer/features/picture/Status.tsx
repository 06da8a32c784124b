import type { ReactNode } from 'react';
import { Button } from '../../ui/Button';
import { plural } from '../../ui/format';
import type { Checking } from './check';
import type { PictureWork } from './pictures';

/** It floats, so that the picture does not move when it comes and goes. */
export function DrawStatus({ work: { status, pictures, isStale, cancel, resume } }: { work: PictureWork }): ReactNode {
  if (status === 'done' || (status === 'failed' && !pictures)) return null;
  const parts = pictures?.set.other ? [pictures.shown, pictures.other] : [pictures?.shown];
  const share = isStale ? 0 : parts.reduce((sum, part) => sum + (part?.share ?? 0), 0) / parts.length;
  const doing = { idle: 'Drawing', running: 'Drawing', cancelled: 'Cancelled', failed: 'Not drawn' }[status];
  return (
    <div className="picture-status popover row" data-status={status}>
      <span className="truncate" role="status">
        {doing}
        {share > 0 && <span aria-hidden>: {Math.floor(share * 100)}%</span>}
        {isStale && pictures && <span className="muted"> (the picture is out of date)</span>}
      </span>
      {status !== 'failed' && (
        <Button
          {...(status === 'cancelled' ? { text: 'Resume', onClick: resume } : { text: 'Cancel', onClick: cancel })}
        />
      )}
    </div>
  );
}

function outcomeOf({ changed, unknown }: Checking): string {
  const changes = changed > 0 ? `${plural(changed, 'pass', 'passes')} changed the picture` : undefined;
  const doubts = unknown > 0 ? `${plural(unknown, 'pass', 'passes')} could not be compared` : undefined;
  return [changes, doubts].filter(Boolean).join(', and ') || 'No pass changed the picture';
}

/** How far the timeline's marks have come. */
export function CheckStatus({ checking }: { checking: Checking }): ReactNode {
  const { checked, total, isRunning, error, want } = checking;
  return (
    <span className="picture-check" role="group" aria-label="Passes that change the picture">
      {checked === total ? (
        outcomeOf(checking)
      ) : (
        <>
          {error?.message ?? (checked > 0 && `${checked} of ${plural(total, 'pass', 'passes')} checked`)}
          <button type="button" className="picture-link" onClick={() => want(!isRunning)}>
            {isRunning ? 'Stop checking' : 'Check every pass'}
          </button>
        </>
      )}
    </span>
  );
}
