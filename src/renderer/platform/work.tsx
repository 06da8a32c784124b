import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create, type StoreApi, type UseBoundStore } from 'zustand';
import type { ActivityEvent } from '../../main/platform/api/activities';
import { cancelActivity } from './activities';

interface Progress {
  readonly runId?: string;
  readonly text: string;
  readonly done?: number;
  readonly total?: number;
}

interface WorkState {
  readonly progress?: Progress;
  readonly error?: { readonly title: string; readonly message: string };
  readonly note?: string;
}

/** A screen's long work, one activity at a time. It goes on while another screen is shown. */
export class Work {
  readonly use: UseBoundStore<StoreApi<WorkState>> = create<WorkState>(() => ({}));

  constructor() {
    // After a reload, nothing could cancel it or find its result.
    addEventListener('pagehide', () => void this.cancel());
  }

  async cancel(): Promise<void> {
    const runId = this.use.getState().progress?.runId;
    if (runId) await cancelActivity(runId);
  }

  show(change: Partial<Progress>): void {
    this.use.setState(({ progress }) => ({ progress: progress && { ...progress, ...change } }));
  }

  /** Any event of the activity's own but `progress` is its result. `title` heads the message of a failure. */
  async follow<Event extends ActivityEvent<{ readonly type: string }>>(
    text: string,
    title: string,
    start: () => AsyncIterable<Event>,
    onEvent: (event: Event) => void,
  ): Promise<void> {
    if (this.use.getState().progress) return;
    this.use.setState({ progress: { text } }, true);
    let ending: WorkState = { error: { title, message: 'SpirScope stopped before the work ended.' } };
    try {
      for await (const event of start()) {
        const common = event as ActivityEvent<{ type: 'progress' | 'result' }>;
        if (common.type === 'started') this.show({ runId: common.runId });
        else if (common.type === 'failed') ending = { error: { title, message: common.message } };
        else if (common.type === 'cancelled') ending = { note: 'Cancelled.' };
        else if (common.type !== 'progress') ending = {};
        onEvent(event);
      }
    } catch (error) {
      ending = { error: { title, message: (error as Error).message } };
    }
    this.use.setState(ending, true);
  }
}

/** It lies below the results, so that they do not move when it comes and goes. */
export function WorkBar({ work }: { work: Work }): ReactNode {
  const { progress, note } = work.use();
  return (
    <footer className="row work-bar">
      {progress && <progress aria-label="Progress" value={progress.done} max={progress.total} />}
      <span className="muted truncate" role={progress ? undefined : 'status'}>
        {progress?.text ?? note}
      </span>
      {progress && (
        <button type="button" className="button" onClick={() => void work.cancel()}>
          <X size={14} />
          Cancel
        </button>
      )}
    </footer>
  );
}
