import { InputError } from '../../core/base/errors';
import type { Jobs } from '../platform/jobs/jobs';
import type { Step } from '../platform/jobs/steps';
import {
  byFile,
  type FileRow,
  type FolderRun,
  type FolderRunKind,
  type FolderRunSummary,
} from '../store/history/folder-run';
import { requireKind } from '../store/history/folder-runs';
import type { History } from '../store/history/history';
import { ActiveRun, CANCELLED, type FolderWork } from './active-run';
import { Keeper } from './keeper';

/** For the first and the last chance to save. */
const WAIT_MILLISECONDS = 3000;

export interface FolderRunProgress extends FolderRunSummary {
  /** What is being waited for. Undefined unless this process does the work. */
  readonly steps?: readonly Step[];
  /** Why the history does not have all of it yet. */
  readonly unsaved?: string;
}

interface Held {
  /** The first that it had. */
  readonly id: number;
  readonly run: ActiveRun;
  readonly keeper: Keeper;
  readonly controller: AbortController;
  readonly ended: Promise<void>;
}

/** A host's work on folders. No request owns it, so it goes on through a reload, and the page finds it again by its id. */
export class FolderRunner {
  /** Those for which the history cannot answer: they go on, wait to be saved, or ended before their first module. */
  private readonly held = new Set<Held>();

  constructor(
    private readonly history: History,
    private readonly jobs: Jobs,
  ) {}

  /** Refuses, before any work is done, if the history cannot take it. */
  start<Setup, Row extends FileRow>(work: FolderWork<Setup, Row>): FolderRunProgress {
    const run = new ActiveRun(work);
    const keeper: Keeper = new Keeper(
      run,
      () => this.history,
      () => keeper.id !== undefined && this.held.delete(held),
    );
    keeper.catchUp(WAIT_MILLISECONDS);
    const { id } = keeper;
    if (id === undefined) {
      keeper.stop();
      throw new InputError(keeper.fault);
    }
    const controller = new AbortController();
    const save = (): void => keeper.catchUp();
    const held: Held = { id, run, keeper, controller, ended: run.execute(this.jobs, controller).then(save, save) };
    this.held.add(held);
    return this.progress(id);
  }

  progress(id: number): FolderRunProgress {
    const held = this.find(id);
    if (!held) return this.history.folderRuns.summary(id);
    return { ...held.run.summary, id, steps: held.run.steps, unsaved: held.keeper.fault };
  }

  /** Its rows are sorted by file. */
  whole<Setup, Row extends FileRow>(id: number, kind: FolderRunKind): FolderRun<Setup, Row> {
    const state = this.find(id)?.run.state as FolderRun<Setup, Row> | undefined;
    if (!state) return this.history.folderRuns.whole(id, kind);
    requireKind({ ...state, id }, kind);
    return { ...state, id, rows: byFile(state.rows) };
  }

  /** It keeps the rows that it has. Does nothing if the run has ended, or is another process's. */
  async cancel(id: number): Promise<void> {
    const held = this.find(id);
    held?.controller.abort(CANCELLED);
    await held?.ended;
  }

  async close(): Promise<void> {
    const all = [...this.held];
    for (const { controller } of all) controller.abort();
    await Promise.all(all.map(({ ended }) => ended));
    for (const { keeper } of all) {
      if (keeper.fault !== undefined) keeper.catchUp(WAIT_MILLISECONDS);
      keeper.stop();
    }
  }

  /** A history that takes another's place counts from 1 again, and gives a run that goes on a new id. */
  private find(id: number): Held | undefined {
    return [...this.held].findLast((held) => (held.keeper.id ?? held.id) === id);
  }
}
