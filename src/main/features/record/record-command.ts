import { optimizeSooner } from '../../platform/cli/warm-up';
import { namingFile } from '../../platform/file-errors';
import { inputName } from '../../platform/io';
import { counted, ExitCode, printJson, printReport, say, stdout, warnAbout } from '../../platform/terminal';
import type { SceneOptions } from '../../scenes/options';
import { readShaderAndScene } from '../../scenes/recorded';
import type { Recording, RunFailure } from '../../store/history/session';
import { checkHistory, saveRun } from '../../store/save-run';
import {
  choiceOf,
  EXTERNAL_SYNTAX,
  interruptibly,
  type ChoiceOptions,
} from '../../toolchains/optimizers/external-optimizer';
import { readOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { recordWith } from '../../toolchains/optimizers/record';

export interface RecordOptions extends ChoiceOptions, SceneOptions {
  readonly json?: boolean;
}

export async function record(args: readonly string[], options: RecordOptions): Promise<void> {
  const choice = await choiceOf(options.optimizer, options);
  const { input, flags } = await readOptimizerArguments(args, choice && EXTERNAL_SYNTAX);
  checkHistory(options);
  const { shader, scene } = await readShaderAndScene(input, options);
  const recording = await namingFile(inputName(input), async () => {
    if (!choice) await optimizeSooner(shader.bytes.length);
    const run = (signal?: AbortSignal): Promise<Recording> =>
      recordWith(choice, { ...shader, flags }, { signal, onReport: printReport });
    return choice ? interruptibly(run) : run();
  });
  const session = await saveRun({ ...recording, scene }, options);
  warnAbout(inputName(input), session.warnings);
  if (session.failure) reportFailure(inputName(input), session.failure);
  if (options.json) {
    printJson(session);
    return;
  }

  const { id, passes, inputCounts, outputCounts } = session;
  const steps = passes.reduce((sum, pass) => sum + pass.steps, 0);
  const result = session.failure
    ? ' of a run that failed'
    : `: ${inputCounts.instructions} instructions became ${outputCounts.instructions}`;
  say(`recorded ${counted(passes.length, 'pass', 'passes')} and ${counted(steps, 'step')}${result}`);
  stdout().write(`${id}\n`);
}

/** As in a plain run of the optimizer, an output that it wrote without complaint counts as done. */
function reportFailure(file: string, { kind, message }: RunFailure): void {
  const hasOutput = kind === 'invalid-module';
  for (const line of `${hasOutput ? 'warning' : 'error'}: ${file}: ${message}`.split('\n')) say(line);
  if (!hasOutput) process.exitCode = ExitCode.Failed;
}
