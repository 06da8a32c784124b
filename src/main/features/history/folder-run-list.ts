import { describePartial } from '../../folders/facts';
import { counted } from '../../platform/terminal';
import { folderRunName, type FolderRunSummary } from '../../store/history/folder-run';
import { dateText, tableOf, type Columns } from './list-table';

const COLUMNS: Columns<FolderRunSummary> = [
  ['ID', ({ id }) => folderRunName(id)],
  ['DATE (UTC)', ({ createdAt }) => dateText(createdAt)],
  ['DELETED (UTC)', ({ deletedAt = '' }) => dateText(deletedAt)],
  ['KIND', ({ kind }) => kind],
  ['FOLDER', ({ folder }) => folder],
  ['MODULES', (run) => describePartial(run) ?? counted(run.moduleCount, 'module')],
  ['OUTCOME', ({ outcome }) => outcome],
  ['WHAT WAS RUN', ({ title }) => title],
];

export function folderRunTable(runs: readonly FolderRunSummary[]): string {
  return tableOf(COLUMNS, runs);
}

/** With the ids that commands take, which no script can mistake for a session's. */
export function folderRunJson(runs: readonly FolderRunSummary[]): object[] {
  return runs.map((run) => ({ ...run, id: folderRunName(run.id) }));
}
