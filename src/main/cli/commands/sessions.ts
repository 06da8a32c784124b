import type { SessionSummary } from '../../history/session';
import { printable, printJson, say, table } from '../terminal';
import { withHistory, type HistoryOptions } from '../with-history';

export interface SessionsOptions extends HistoryOptions {
  readonly json?: boolean;
}

const HEADINGS = ['ID', 'DATE (UTC)', 'FILE', 'OPTIMIZER', 'INSTRUCTIONS', 'FLAGS'];

export async function sessions(options: SessionsOptions): Promise<void> {
  const all = await withHistory(options, (history) => history.sessions());
  if (options.json) printJson(all);
  else if (all.length === 0) say('the history is empty');
  else process.stdout.write(table([HEADINGS, ...all.map(cellsOf)]));
}

function cellsOf({ id, createdAt, fileName, optimizer, inputCounts, outputCounts, flags }: SessionSummary): string[] {
  return [
    String(id),
    createdAt.slice(0, 19).replace('T', ' '),
    fileName,
    `${optimizer.name} ${optimizer.version}`,
    `${inputCounts.instructions} -> ${outputCounts.instructions}`,
    flags.join(' '),
  ].map(printable);
}
