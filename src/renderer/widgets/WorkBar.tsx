import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useWork, type Work } from '../platform/work';
import { Button } from '../ui/Button';

export interface BarProgress {
  readonly text: string;
  readonly done?: number;
  readonly total?: number;
}

/** It lies below the results, so that they do not move when it comes and goes. */
export function WorkBar({ work }: { work: Work<BarProgress> }): ReactNode {
  const { status, progress, cancel } = useWork(work);
  const isRunning = status === 'running';
  return (
    <footer className="row work-bar">
      {isRunning && <progress aria-label="Progress" value={progress?.done} max={progress?.total} />}
      <span className="muted truncate" role={isRunning ? undefined : 'status'}>
        {isRunning ? (progress?.text ?? 'Starting') : status === 'cancelled' && 'Cancelled.'}
      </span>
      {isRunning && <Button icon={X} text="Cancel" onClick={cancel} />}
    </footer>
  );
}
