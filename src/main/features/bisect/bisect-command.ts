import { join, resolve } from 'node:path';
import { InputError, UsageError } from '../../../core/base/errors';
import type { GpuMetricName } from '../../../core/tools/gpu/metrics';
import { bisect, type BisectOptions } from '../../bisection/bisect';
import type { Bisection, BisectProgress } from '../../bisection/models';
import { BEFORE_FILE, CONTENTS, flagsOfPass, namesOfFiles, reproducerOf, type Broken } from './reproducer';
import { findSpirvVal } from '../../toolchains/spirv-val/spirv-val';
import { bisectionText } from '../../bisection/text';
import { checkTestCommand, runUserTest } from '../../bisection/user-test';
import { claimFolder, saveFiles } from '../../bisection/reproducer-folder';
import { namingFile, TemporaryFolderError } from '../../platform/file-errors';
import type { Recording } from '../../store/history/session';
import { recordWith } from '../../toolchains/optimizers/record';
import { DEFAULT_TIME_LIMIT_SECONDS, type ExternalChoice } from '../../toolchains/optimizer';
import {
  choiceOf,
  EXTERNAL_SYNTAX,
  interruptibly,
  type ChoiceOptions,
} from '../../toolchains/optimizers/external-optimizer';
import { inputName, writeOutput } from '../../platform/io';
import { readOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { ExitCode, printable, printJson, say, stderr, warnAbout } from '../../platform/terminal';
import type { SceneOptions } from '../../scenes/options';
import { readShaderAndScene } from '../../scenes/recorded';
import { flagsWith } from '../../sources/input';
import { withTargetOf } from '../../sources/options';

export interface BisectCommandOptions extends ChoiceOptions, SceneOptions {
  readonly test?: string;
  readonly gpu?: string;
  readonly metric?: GpuMetricName | 'machineInstructions';
  readonly picture?: boolean;
  readonly size?: readonly [number, number];
  readonly reproducer?: string;
  readonly json?: boolean;
}

const EXIT_CODES = { cleared: ExitCode.Done, broken: ExitCode.Failed, inconclusive: ExitCode.Inconclusive };

export async function bisectCommand(args: readonly string[], options: BisectCommandOptions): Promise<void> {
  const { test, timeLimit, size, reproducer: folder } = options;
  if (test !== undefined) checkTestCommand(test);
  const choice = await choiceOf(options.optimizer, options);
  const { input, flags: given } = await readOptimizerArguments(args, choice && EXTERNAL_SYNTAX);
  if (folder !== undefined) await claimFolder(folder, CONTENTS);
  const { shader, scene, settings } = await readShaderAndScene(input, withTargetOf(given, options), 'none');
  const flags = flagsWith(settings, given);
  if (flags.length === 0) throw new UsageError('no pass is given, so there is nothing to bisect: try -O');
  const contents = {
    ...CONTENTS,
    ...Object.fromEntries(Array.from(namesOfFiles(scene).values(), (name) => [name, {}])),
  };
  if (folder !== undefined && scene) await claimFolder(folder, contents);
  const judges = await judgesOf(choice, options);

  const recording = {
    ...(await namingFile(inputName(input), () => record(choice, shader.fileName, shader.bytes, flags))),
    scene,
  };
  warnAbout(inputName(input), recording.warnings);
  const bisection = await bisectWithProgress(recording, judges);
  process.exitCode = EXIT_CODES[bisection.verdict];
  if (options.json) printJson(bisection);
  else writeOutput('-', bisectionText(bisection));

  if (folder === undefined) return;
  if (bisection.verdict !== 'broken') {
    say('no pass is blamed, so no reproducer was saved');
    return;
  }
  const files = reproducerOf(recording, bisection, { test, timeLimit, size });
  await saveFiles(folder, contents, files);
  const isAlone = await showsAlone(choice, recording, bisection, files[BEFORE_FILE], judges);
  const tried = isAlone
    ? 'the pass alone shows the fault'
    : 'the pass alone does not show the fault: use the whole pipeline';
  say(`saved the reproducer; ${join(folder, 'README.txt')} has the commands, and ${tried}`);
}

function record(
  choice: ExternalChoice | undefined,
  fileName: string,
  bytes: Uint8Array,
  flags: readonly string[],
): Promise<Recording> {
  if (choice) return interruptibly((signal) => recordWith(choice, { fileName, bytes, flags }, { signal }));
  // With this flag the built-in optimizer would keep no record of the pass that it refuses.
  return recordWith(choice, { fileName, bytes, flags: flags.filter((flag) => flag !== '--validate-after-all') });
}

async function judgesOf(choice: ExternalChoice | undefined, options: BisectCommandOptions): Promise<BisectOptions> {
  const { test: command, timeLimit, gpu, metric } = options;
  if (gpu !== undefined || metric !== undefined) {
    const { measure, targetOfCommand } = await import('../../toolchains/drivers');
    const target = await targetOfCommand(options);
    const timeLimitSeconds = timeLimit ?? DEFAULT_TIME_LIMIT_SECONDS;
    return {
      gpu: {
        target,
        metric: metric === 'machineInstructions' ? 'instructions' : (metric ?? 'vgprs'),
        measure: (bytes) => measure(bytes, target, { timeLimitSeconds }),
      },
    };
  }
  if (options.picture) return { picture: { size: options.size } };
  if (command === undefined) return { spirvVal: findSpirvVal(choice ? [resolve(choice.path)] : []) };
  const test = { command, timeLimitSeconds: timeLimit ?? DEFAULT_TIME_LIMIT_SECONDS };
  // Only around the test: while a handler is set, Ctrl+C has to wait for a computation to end.
  return { test: (words) => interruptibly((signal) => runUserTest(test, words, signal)) };
}

/** On a terminal, one line says what is going on. */
async function bisectWithProgress(recording: Recording, judges: BisectOptions): Promise<Bisection> {
  const line = stderr();
  if (!line.isTTY) return bisect(recording, judges);
  const show = (text: string): void => void line.write(`\r${printable(text).slice(0, line.columns - 1)}\x1b[K`);
  try {
    return await bisect(recording, { ...judges, onProgress: ({ text }: BisectProgress) => show(text) });
  } finally {
    show('');
  }
}

/** Tries the reproducer. */
async function showsAlone(
  choice: ExternalChoice | undefined,
  recording: Recording,
  { culprit }: Broken,
  before: Uint8Array,
  judges: BisectOptions,
): Promise<boolean> {
  try {
    const alone = await record(choice, BEFORE_FILE, before, flagsOfPass(recording, culprit));
    const description = JSON.stringify({ bind: culprit.bind, values: culprit.input?.values });
    const scene = judges.picture ? recording.scene : recording.scene && { ...recording.scene, description };
    const again = await bisectWithProgress({ ...alone, scene }, { ...judges, input: culprit.input, stopsAtPass: true });
    return again.culprit?.kind === culprit.kind;
  } catch (error) {
    if (error instanceof TemporaryFolderError) throw error;
    // Some passes have no flag.
    if (error instanceof InputError || error instanceof UsageError) return false;
    throw error;
  }
}
