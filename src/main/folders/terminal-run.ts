import { withFolderProgress } from '../platform/cli/folder-progress';
import { sayLeftOut } from '../platform/left-out';
import { ExitCode, say } from '../platform/terminal';
import { byFile, folderRunName, type FileRow, type FolderRun, type FolderRunKind } from '../store/history/folder-run';
import { defaultHistoryPath, History } from '../store/history/history';
import { withHistory, type HistoryOptions } from '../store/history/with-history';
import { interruptibly } from '../toolchains/optimizers/external-optimizer';
import { ActiveRun, type FolderWork } from './active-run';
import { describePartial } from './facts';
import { Keeper } from './keeper';

/** The results are printed in any case, so a locked history is not waited for long. */
const WAIT_MILLISECONDS = 3000;

export interface FolderRunOptions extends HistoryOptions {
  readonly from?: number;
  readonly save?: boolean;
}

/** Shows progress and what was left out on stderr. Ctrl+C keeps the rows that are done. The rows are sorted by file. */
export function runInTerminal<Setup, Row extends FileRow>(
  work: FolderWork<Setup, Row>,
  { db, save }: FolderRunOptions,
): Promise<FolderRun<Setup, Row>> {
  return interruptibly(async (signal) => {
    const run = new ActiveRun(work);
    let history: History | undefined;
    const open = (): History =>
      (history ??= new History(db ?? defaultHistoryPath(), { busyMilliseconds: WAIT_MILLISECONDS }));
    const keeper = save ? new Keeper(run, open) : undefined;
    try {
      await withFolderProgress(
        (jobs, onProgress) => run.execute(jobs, { signal, onProgress }),
        () => run.steps,
      );
      sayLeftOut(run.state.leftOut);
      if (run.builder.summary) say(run.builder.summary);
    } finally {
      keeper?.catchUp(WAIT_MILLISECONDS);
      keeper?.stop();
      history?.close();
      if (keeper && run.state.doneCount > 0) say(fateOf(keeper, run.state));
    }
    const { state } = run;
    return { ...state, id: keeper?.fault === undefined ? keeper?.id : undefined, rows: byFile(state.rows) };
  });
}

function fateOf({ id, fault }: Keeper, run: FolderRun): string {
  if (fault !== undefined) return `warning: the ${run.kind} is not kept: ${fault}`;
  return [`kept in the history as ${folderRunName(id!)}`, describePartial(run) ?? []].flat().join('; ');
}

/** A partial run cannot clear a folder, so it makes the command inconclusive unless that finds a fault. */
export async function recallInTerminal<Setup, Row extends FileRow>(
  id: number,
  kind: FolderRunKind,
  options: HistoryOptions,
): Promise<FolderRun<Setup, Row>> {
  const run = await withHistory(options, ({ folderRuns }) => folderRuns.whole<Setup, Row>(id, kind));
  sayLeftOut(run.leftOut);
  const partial = describePartial(run);
  if (partial) {
    say(`warning: ${folderRunName(id)} is ${partial}`);
    process.exitCode = ExitCode.Inconclusive;
  }
  return run;
}
