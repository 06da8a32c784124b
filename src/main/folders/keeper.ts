import type { FolderRun } from '../store/history/folder-run';
import { HEARTBEAT_MILLISECONDS } from '../store/history/folder-runs';
import type { History } from '../store/history/history';

/** At most this much work is lost when the process is killed. */
const SAVING_MILLISECONDS = 1000;
/** Waiting for the lock stops the thread, and the next turn comes soon. */
const BRIEF_WAIT_MILLISECONDS = 100;

/** Saves a run into the history as it goes. What the history refuses is tried again, and never stops the run. */
export class Keeper {
  id: number | undefined;
  /** Why the history is behind. */
  fault: string | undefined;
  private saved: { readonly progress: string; readonly at: number } | undefined;
  private readonly timer = setInterval(() => this.catchUp(), SAVING_MILLISECONDS).unref();

  /** `onSettled` is told when the history has the run's last state. */
  constructor(
    private readonly run: { readonly state: FolderRun },
    private readonly history: () => History,
    private readonly onSettled?: () => void,
  ) {}

  catchUp(waitMilliseconds = BRIEF_WAIT_MILLISECONDS): void {
    const state = { ...this.run.state, id: this.id };
    const progress = [state.status, state.title, state.moduleCount, state.doneCount].join();
    if (this.saved?.progress === progress && Date.now() - this.saved.at < HEARTBEAT_MILLISECONDS) return;
    try {
      this.save(state, waitMilliseconds);
    } catch (error) {
      this.fault = (error as Error).message;
      return;
    }
    this.fault = undefined;
    this.saved = { progress, at: Date.now() };
    if (state.status === 'running') return;
    this.stop();
    this.onSettled?.();
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** A run that ends before its first module, as for a mistyped folder, is not worth a place in the history. */
  private save(state: FolderRun, waitMilliseconds: number): void {
    const isVoid = state.status !== 'running' && state.doneCount === 0;
    if (isVoid && this.id === undefined) return;
    const { connection, folderRuns } = this.history();
    connection.waitingAtMost(waitMilliseconds, () => {
      if (isVoid) folderRuns.discard(state);
      this.id = isVoid ? undefined : folderRuns.save(state);
    });
  }
}
