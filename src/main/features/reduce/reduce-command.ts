import { join } from 'node:path';
import { UsageError } from '../../../core/base/errors';
import { splitFlagText } from '../../../core/base/flag-text';
import { inputToJson } from '../../../core/exec';
import { writeBinary } from '../../../core/spirv/binary';
import { isDriverMetric } from '../../../core/tools/gpu/driver-metrics';
import type { Case } from '../../../core/tools/reduce';
import { defaultSurveyMetric, type SurveyMetric } from '../../../core/tools/survey/metrics';
import { claimFolder, saveFiles, withFacts, type Contents } from '../../bisection/reproducer-folder';
import { checkTestCommand } from '../../bisection/user-test';
import { namingFile } from '../../platform/file-errors';
import { inputName, isStdout, writeOutput } from '../../platform/io';
import { statsOf } from '../../platform/outputs/places';
import { MAX_TIMER_MILLISECONDS } from '../../platform/processes';
import { commandOf } from '../../platform/shell-words';
import { ExitCode, printable, printJson, say, stderr, stdout } from '../../platform/terminal';
import type { SceneOptions } from '../../scenes/options';
import { readShaderAndScene } from '../../scenes/recorded';
import { defaultHistoryPath } from '../../store/history/history';
import { SettingsStore } from '../../store/settings';
import { DEFAULT_TIME_LIMIT_SECONDS } from '../../toolchains/optimizer';
import {
  choiceOf,
  EXTERNAL_SYNTAX,
  interruptibly,
  type ChoiceOptions,
} from '../../toolchains/optimizers/external-optimizer';
import { knownOptimizers } from '../../toolchains/optimizers/known';
import { readOptimizerArguments } from '../../toolchains/optimizers/optimizer-arguments';
import { externalFlags, isOption } from '../../toolchains/spirv-opt/plan';
import { flagsWith } from '../../sources/input';
import { withTargetOf } from '../../sources/options';
import type { Baseline, Reduction, ReductionProgress, Request } from './models';
import { ASSEMBLY_FILE, DEEDS, reportOn } from './report';
import { findFault, shrink, wordsOf, type Listener, type Shrunk } from './shrink';

export interface ReduceOptions extends ChoiceOptions, SceneOptions {
  readonly output: string;
  readonly test?: string;
  readonly against?: string;
  readonly againstFlags?: string;
  readonly metric?: SurveyMetric;
  readonly gpu?: string;
  readonly reproducer?: string;
  readonly stopAfter?: number;
  readonly jobs?: number;
  readonly json?: boolean;
}

const REPORT_FILE = 'report.md';
const CONTENTS: Contents = {
  [REPORT_FILE]: {},
  [ASSEMBLY_FILE]: { form: 'assembly' },
  // The report's command writes bug.spv.
  'small.spv': { form: 'binary' },
  'input.json': {},
};

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A log gets a line of progress this often. */
const LOG_MILLISECONDS = 2000;

export async function reduceCommand(args: readonly string[], options: ReduceOptions): Promise<void> {
  const { output, reproducer: folder, json } = options;
  if (json && isStdout(output)) throw new UsageError('the module and the JSON cannot both go to stdout: name a file');
  if (isStdout(output) && stdout().isTTY)
    throw new UsageError('stdout is a terminal, which cannot show a binary: name a file');
  if (folder !== undefined) await claimFolder(folder, CONTENTS);
  const request = await requestOf(args, options);
  // A pipe or a device would get one module after another.
  const isRewritable = !isStdout(output) && (statsOf(output)?.isFile() ?? true);
  const save = (best: Case): void => writeOutput(output, writeBinary(best.words));

  const result = await listening(options, async (listener) => {
    const found = await findFault(request, listener);
    if ('verdict' in found) return found;
    if (isRewritable) save(found.start);
    return shrink(found, request, { ...listener, onBetter: isRewritable ? save : undefined });
  });
  if ('verdict' in result) {
    process.exitCode = result.verdict === 'cleared' ? ExitCode.Failed : ExitCode.Inconclusive;
    if (json) printJson({ before: null, after: null, culprit: null, ...result });
    say(`${result.verdict}, so there is nothing to reduce: ${result.reason}`);
    return;
  }
  save(result.best);
  if (json) printJson(result.reduction);
  else (isStdout(output) ? stderr() : stdout()).write(summaryOf(result.reduction));
  if (folder !== undefined) await saveReproducer(folder, result, request.releases);
}

async function requestOf(args: readonly string[], options: ReduceOptions): Promise<Request> {
  const { test, timeLimit = DEFAULT_TIME_LIMIT_SECONDS, db = defaultHistoryPath() } = options;
  if (test !== undefined) checkTestCommand(test);
  const optimizer = await choiceOf(options.optimizer, options);
  const { input, flags: given } = await readOptimizerArguments(args, optimizer && EXTERNAL_SYNTAX);
  const { shader, scene, settings } = await readShaderAndScene(input, withTargetOf(given, options), 'none');
  const flags = flagsWith(settings, given);
  const hasPasses = !flags.every(isOption);
  if (!hasPasses && test === undefined)
    throw new UsageError('no pass is given, so there is no fault to find: try -O, or --test');
  return {
    words: await namingFile(inputName(input), () => wordsOf(shader.bytes, flags)),
    scene,
    flags,
    optimizer: hasPasses ? optimizer : undefined,
    test: test === undefined ? undefined : { command: test, timeLimitSeconds: timeLimit },
    against: await baselineOf(options),
    releases: knownOptimizers(new SettingsStore(db).read()),
    timeLimitSeconds: timeLimit,
    lanes: options.jobs,
  };
}

async function baselineOf(options: ReduceOptions): Promise<Baseline | undefined> {
  const { against, againstFlags, gpu, metric = defaultSurveyMetric(gpu !== undefined) } = options;
  if (against === undefined && againstFlags !== undefined) throw new UsageError('--against-flags needs --against');
  if ((against ?? gpu ?? options.metric) === undefined) return undefined;
  if (gpu !== undefined && !isDriverMetric(metric))
    throw new UsageError(`${metric} is no driver's figure, so --gpu has no use`);
  const target = isDriverMetric(metric)
    ? await (await import('../../toolchains/drivers')).targetOfCommand(options)
    : undefined;
  const flags =
    against === undefined ? [] : againstFlags === undefined ? undefined : externalFlags(splitFlagText(againstFlags));
  return { optimizer: await choiceOf(against, options), flags, metric, gpu: target?.name };
}

/** Shows the work's progress, and stops it at Ctrl+C or the time limit. A second Ctrl+C ends the process. */
async function listening<Result>(
  { stopAfter }: ReduceOptions,
  work: (listener: Listener) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer =
    stopAfter === undefined ? undefined : setTimeout(stop, Math.min(1000 * stopAfter, MAX_TIMER_MILLISECONDS));
  for (const name of INTERRUPTIONS) process.once(name, stop);
  const line = stderr();
  const show = (text: string): void => void line.write(`\r${printable(text).slice(0, line.columns - 1)}\x1b[K`);
  let loggedAt = -Infinity;
  const onProgress = ({ text, instructions }: ReductionProgress): void => {
    const whole = instructions === undefined ? text : `${instructions} instructions. ${text}`;
    if (line.isTTY) return show(whole);
    if (instructions === undefined || performance.now() < loggedAt + LOG_MILLISECONDS) return;
    loggedAt = performance.now();
    say(whole);
  };
  try {
    return await work({ signal: controller.signal, onProgress });
  } finally {
    clearTimeout(timer);
    for (const name of INTERRUPTIONS) process.off(name, stop);
    if (line.isTTY) show('');
  }
}

function summaryOf({ before, after, culprit, flags, notes }: Reduction): string {
  const { kind, message, flag, passNumber } = culprit;
  const subject = flag ? `pass ${passNumber}, ${flag},` : kind === 'test' ? 'the module' : 'the optimizer';
  const lines = [
    `reduced: from ${before} instructions to ${after}`,
    `fault: ${subject} ${DEEDS[kind]}`,
    ...message.split(/\r?\n/).map((text) => `  ${text}`),
    ...(flags.length > 0 ? [`flags: ${commandOf(...flags)}`] : []),
    ...notes.map((note) => `note: ${note}`),
  ];
  return lines.map((text) => `${printable(text)}\n`).join('');
}

async function saveReproducer(folder: string, shrunk: Shrunk, releases: Request['releases']): Promise<void> {
  const report = await interruptibly((signal) => reportOn(shrunk, releases, signal));
  if (!report) {
    say('no report was saved, since the module still holds text of the original');
    return;
  }
  const { best, reduction } = shrunk;
  const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
  const files = {
    [REPORT_FILE]: encode(report.text),
    [ASSEMBLY_FILE]: encode(report.assembly),
    'small.spv': writeBinary(best.words),
    ...(reduction.input && { 'input.json': encode(inputToJson(reduction.input)) }),
  };
  await saveFiles(folder, CONTENTS, withFacts(files, { flags: reduction.flags }));
  say(`saved the reproducer; ${join(folder, REPORT_FILE)} is ready to paste into an issue`);
}
