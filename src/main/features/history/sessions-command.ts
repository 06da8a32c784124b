import type { SessionSummary } from '../../store/history/session';
import { printable, printJson, say, stdout, table } from '../../platform/terminal';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

export interface SessionsOptions extends HistoryOptions {
  readonly json?: boolean;
  readonly search?: string;
  readonly deleted?: boolean;
}

const COLUMNS: readonly (readonly [heading: string, cellOf: (session: SessionSummary) => string])[] = [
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

export async function sessions({ search, deleted, json, ...options }: SessionsOptions): Promise<void> {
  const { rows } = await withHistory(options, (history) => history.page({ search, deleted }));
  if (json) printJson(rows);
  else if (rows.length === 0)
    say(search ? 'no session matches' : deleted ? 'no session is deleted' : 'the history is empty');
  else stdout().write(tableOf(rows));
}

function dateText(iso: string): string {
  return iso.slice(0, 19).replace('T', ' ');
}

function resultText({ inputCounts, outputCounts, failure }: SessionSummary): string {
  return `${inputCounts.instructions} -> ${failure ? `failed (${failure.kind})` : outputCounts.instructions}`;
}

/** Without the columns that no session fills. */
function tableOf(rows: readonly SessionSummary[]): string {
  const columns = COLUMNS.filter(([, cellOf]) => rows.some(cellOf));
  const cellsOf = (session: SessionSummary): string[] => columns.map(([, cellOf]) => printable(cellOf(session)));
  return table([columns.map(([heading]) => heading), ...rows.map(cellsOf)]);
}
