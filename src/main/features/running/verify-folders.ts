import { UsageError } from '../../../core/base/errors';
import type { Verdict } from '../../../core/tools/equivalence';
import { compareFolders, describeUnpaired, type PairRow } from '../../folders/pairs';
import { verdictText } from '../../platform/cli/run-text';
import { writeOutput } from '../../platform/io';
import { counted, ExitCode, jsonText, printable } from '../../platform/terminal';
import * as tasks from './tasks';
import type { VerifyOptions } from './verify-command';

const OUTCOMES = {
  same: 'same',
  differs: 'different',
  inconclusive: 'inconclusive',
  missing: 'on one side only',
  error: 'not compared',
};

function outcomeOf({ result, onlyIn }: PairRow<Verdict>): keyof typeof OUTCOMES {
  return result?.verdict ?? (onlyIn ? 'missing' : 'error');
}

export async function verifyFolders(folders: [string, string], given: VerifyOptions): Promise<void> {
  if ((given.input ?? given.bind ?? given.set ?? given.saveInput) !== undefined)
    throw new UsageError('--input, --bind, --set and --save-input are for one pair of modules, not for folders');
  const { entry, seed, inputs, maxSteps, targetEnv, prove } = given;
  const { rows, hasUnread } = await compareFolders({
    folders,
    options: given,
    debugInfo: 'lines',
    compare: (a, b, jobs) =>
      jobs.run(tasks.verifyPair, { a, b, targetEnv, prove, options: { entry, seed, inputs, maxSteps } }),
  });
  const outcomes = rows.map(outcomeOf);
  const asJson = ({ result, ...row }: PairRow<Verdict>, index: number): object => ({
    ...row,
    verdict: outcomes[index],
    ...result,
  });
  writeOutput('-', given.json ? jsonText(rows.map(asJson), 0) : textOf(rows, folders, prove));
  if (outcomes.some((outcome) => outcome !== 'same' && outcome !== 'inconclusive')) process.exitCode = ExitCode.Failed;
  else if (hasUnread || outcomes.includes('inconclusive')) process.exitCode = ExitCode.Inconclusive;
}

/** Those that are the same are only counted. */
function textOf(rows: readonly PairRow<Verdict>[], folders: [string, string], prove = false): string {
  const paragraphs = rows.flatMap((row) => {
    if (!row.result) return `${printable(describeUnpaired(row, folders))}\n`;
    return row.result.verdict === 'same' ? [] : `${printable(row.file)}: ${verdictText(row.result, ...folders)}`;
  });
  const counts = Object.entries(OUTCOMES).flatMap(([outcome, words]) => {
    const count = rows.filter((row) => outcomeOf(row) === outcome).length;
    return count > 0 ? `${count} ${words}` : [];
  });
  return [
    ...paragraphs,
    `${counted(rows.length, 'module')}: ${counts.join(', ')}. ${prove ? 'Those that are the same are proved to be.' : 'This is a test, not a proof.'}\n`,
  ].join('\n');
}
