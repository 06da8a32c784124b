import { basename, resolve } from 'node:path';
import { builtInOptimizer } from '../../optimizers/built-in';
import { inputName, isStdin, withInput } from '../io';
import { readOptimizerArguments } from '../optimizer-arguments';
import { counted, printJson, printReport, say, warnAbout } from '../terminal';
import { withHistory, type HistoryOptions } from '../with-history';

export interface RecordOptions extends HistoryOptions {
  readonly json?: boolean;
}

export async function record(args: readonly string[], options: RecordOptions): Promise<void> {
  const { input, flags } = await readOptimizerArguments(args);
  const fileName = basename(inputName(input));
  const filePath = isStdin(input) ? undefined : resolve(input);
  const recording = await withInput(input, (bytes) =>
    builtInOptimizer.record({ fileName, filePath, bytes, flags }, { onReport: printReport }),
  );
  const session = await withHistory(options, (history) => history.session(history.save(recording)));
  warnAbout(inputName(input), session.warnings);
  if (options.json) {
    printJson(session);
    return;
  }

  const { id, passes, inputCounts, outputCounts } = session;
  const steps = passes.reduce((sum, pass) => sum + pass.steps, 0);
  say(
    `recorded ${counted(passes.length, 'pass', 'passes')} and ${counted(steps, 'step')}: ${inputCounts.instructions} instructions became ${outputCounts.instructions}`,
  );
  process.stdout.write(`${id}\n`);
}
