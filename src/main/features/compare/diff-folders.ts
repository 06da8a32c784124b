import { join } from 'node:path';
import { compareFolders, describeUnpaired, type PairRow } from '../../folders/pairs';
import { writeOutput } from '../../platform/io';
import { counted, ExitCode, jsonText, printable, say } from '../../platform/terminal';
import { printDifference, type Difference, type DiffOptions } from './diff-command';
import * as tasks from './tasks';

export async function diffFolders(folders: [string, string], given: DiffOptions): Promise<void> {
  const { context, targetEnv, json, source } = given;
  const { rows, hasUnread } = await compareFolders({
    folders,
    options: given,
    debugInfo: 'none',
    compare: (a, b, jobs) => jobs.run(tasks.diffPair, { a, b, options: { context, targetEnv, json, source } }),
  });
  const asJson = ({ result, ...row }: PairRow<Difference>): object => ({ ...row, identical: false, ...result });
  if (json) writeOutput('-', jsonText(rows.map(asJson), 0));
  for (const row of json ? [] : rows) {
    if (row.result) printDifference(row.result, join(folders[0], row.file), join(folders[1], row.file));
    else writeOutput('-', `${printable(describeUnpaired(row, folders))}\n`);
  }
  const identical = rows.filter(({ result }) => result?.identical).length;
  if (!json) say(`${identical} of ${counted(rows.length, 'module')} identical`);
  if (identical < rows.length) process.exitCode = ExitCode.Failed;
  else if (hasUnread) process.exitCode = ExitCode.Inconclusive;
}
