import type { SessionSummary } from '../../store/history/session';
import { printJson, say, stdout } from '../../platform/terminal';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';
import { folderRunJson, folderRunTable } from './folder-run-list';
import { dateText, tableOf, type Columns } from './list-table';

export interface SessionsOptions extends HistoryOptions {
  readonly json?: boolean;
  readonly search?: string;
  readonly deleted?: boolean;
  readonly folders?: boolean;
}

const COLUMNS: Columns<SessionSummary> = [
  ['ID', ({ id }) => String(id)],
  ['DATE (UTC)', ({ createdAt }) => dateText(createdAt)],
  ['DELETED (UTC)', ({ deletedAt = '' }) => dateText(deletedAt)],
  ['FILE', ({ fileName }) => fileName],
  ['NAME', ({ name }) => name],
  ['TAGS', ({ tags }) => tags.join(',')],
  ['OPTIMIZER', ({ optimizer }) => `${optimizer.name} ${optimizer.version}`],
  ['INSTRUCTIONS', resultText],
  ['FLAGS', ({ flags }) => flags.join(' ')],
];

export async function sessions({ search, deleted, folders, json, ...options }: SessionsOptions): Promise<void> {
  const { rows, runs } = await withHistory(options, (history) => ({
    rows: folders ? [] : history.page({ search, deleted }).rows,
    runs: history.folderRuns.list({ search, isDeleted: deleted }),
  }));
  const tables = [tableOf(COLUMNS, rows), folderRunTable(runs)].filter(Boolean);
  if (json) printJson(folders ? folderRunJson(runs) : rows);
  else if (tables.length > 0) stdout().write(tables.join('\n'));
  else if (folders) say('there is no such survey or folder analysis');
  else say(search ? 'no session matches' : deleted ? 'no session is deleted' : 'the history is empty');
}

function resultText({ inputCounts, outputCounts, failure }: SessionSummary): string {
  return `${inputCounts.instructions} -> ${failure ? `failed (${failure.kind})` : outputCounts.instructions}`;
}
