import type { SessionSummary } from '../../store/history/session';
import { printable, printJson, say, stdout, table } from '../../platform/terminal';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

export interface SessionsOptions extends HistoryOptions {
  readonly json?: boolean;
  readonly search?: string;
}

const COLUMNS: readonly (readonly [heading: string, cellOf: (session: SessionSummary) => string])[] = [
  ['ID', ({ id }) => String(id)],
  ['DATE (UTC)', ({ createdAt }) => createdAt.slice(0, 19).replace('T', ' ')],
  ['FILE', ({ fileName }) => fileName],
  ['NAME', ({ name }) => name],
  ['TAGS', ({ tags }) => tags.join(',')],
  ['OPTIMIZER', ({ optimizer }) => `${optimizer.name} ${optimizer.version}`],
  ['INSTRUCTIONS', ({ inputCounts, outputCounts }) => `${inputCounts.instructions} -> ${outputCounts.instructions}`],
  ['FLAGS', ({ flags }) => flags.join(' ')],
];

export async function sessions({ search, json, ...options }: SessionsOptions): Promise<void> {
  const { rows } = await withHistory(options, (history) => history.page({ search }));
  if (json) printJson(rows);
  else if (rows.length === 0) say(search ? 'no session matches' : 'the history is empty');
  else stdout().write(tableOf(rows));
}

/** Without the columns that no session fills. */
function tableOf(rows: readonly SessionSummary[]): string {
  const columns = COLUMNS.filter(([, cellOf]) => rows.some(cellOf));
  const cellsOf = (session: SessionSummary): string[] => columns.map(([, cellOf]) => printable(cellOf(session)));
  return table([columns.map(([heading]) => heading), ...rows.map(cellsOf)]);
}
