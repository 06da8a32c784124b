import { optimizeSooner } from '../../platform/cli/warm-up';
import { namingFile } from '../../platform/file-errors';
import { inputName } from '../../platform/io';
import { counted, ExitCode, printJson, printReport, say, stdout, warnAbout } from '../../platform/terminal';
import type { SceneOptions } from '../../scenes/options';
import { readShaderAndScene, type ShaderAndScene } from '../../scenes/recorded';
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
import { flagsWith } from '../../sources/input';
import { withTargetOf } from '../../sources/options';
import { orWithLinesOnly } from '../../toolchains/compilers/lines-only';
import type { DebugInfo } from '../../toolchains/compilers/run-compiler';

export interface RecordOptions extends ChoiceOptions, SceneOptions {
  readonly json?: boolean;
}

export async function record(args: readonly string[], options: RecordOptions): Promise<void> {
  const choice = await choiceOf(options.optimizer, options);
  const { input, flags } = await readOptimizerArguments(args, choice && EXTERNAL_SYNTAX);
  checkHistory(options);
  const read = (debugInfo: DebugInfo): Promise<ShaderAndScene> =>
    readShaderAndScene(input, withTargetOf(flags, options), debugInfo);
  const first = await read('variables');
  const attempt = async (debugInfo: DebugInfo): Promise<Recording> => {
    const { shader, scene, settings } = debugInfo === 'variables' ? first : await read(debugInfo);
    const recording = await namingFile(inputName(input), async () => {
      if (!choice) await optimizeSooner(shader.bytes.length);
      const run = (signal?: AbortSignal): Promise<Recording> =>
        recordWith(choice, { ...shader, flags: flagsWith(settings, flags) }, { signal, onReport: printReport });
      return choice ? interruptibly(run) : run();
    });
    return { ...recording, compilation: shader.compilation, scene };
  };
  const canRetry = choice && first.shader.compilation && first.shader.filePath;
  const session = await saveRun(await (canRetry ? orWithLinesOnly(attempt) : attempt('variables')), options);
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
