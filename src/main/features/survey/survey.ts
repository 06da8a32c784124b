import { UsageError } from '../../../core/base/errors';
import { getOrAdd } from '../../../core/base/maps';
import { driverFiguresOf, isDriverMetric } from '../../../core/tools/gpu/driver-metrics';
import type { SurveyMetric } from '../../../core/tools/survey/metrics';
import type { FolderWork, WorkContext } from '../../folders/active-run';
import { factsOf } from '../../folders/facts';
import { TemporaryFolderError } from '../../platform/file-errors';
import { sha256 } from '../../platform/hash';
import type { FolderRun } from '../../store/history/folder-run';
import { BUILT_IN } from '../../store/history/session';
import { measure } from '../../toolchains/drivers';
import { flagsWith } from '../../sources/input';
import { nameOf as nameOfVariant } from '../../sources/variant';
import type { Output } from './measure';
import type {
  Pair,
  Result,
  Side,
  SideIdentity,
  SurveyedModule,
  SurveyReport,
  SurveyRequest,
  SurveySetup,
} from './models';
import { countOutcomes, judge } from './report';
import * as tasks from './tasks';

const ROLES: Pair<string> = { optimizer: 'the optimizer', against: 'the baseline' };

export type SurveyRun = FolderRun<SurveySetup, SurveyedModule>;

/** Runs two optimizers on each module. */
export function surveyWork(request: SurveyRequest): FolderWork<SurveySetup, SurveyedModule> {
  const { search, metric, gpu, optimizer, against } = request;
  const { timeLimitSeconds } = optimizer.choice ?? against.choice ?? {};
  const done = new Map<string, Promise<Omit<SurveyedModule, 'file'>>>();
  const setup = {
    metric,
    gpu,
    timeLimitSeconds,
    sources: { ...search.options, db: undefined },
    optimizer: asNamed(optimizer),
    against: asNamed(against),
  };
  return {
    kind: 'survey',
    search,
    debugInfo: 'none',
    setup,
    async prepare({ jobs, signal, step }) {
      const identify = (side: keyof Pair<unknown>): Promise<SideIdentity> =>
        step(`Trying ${nameOf(request, side)}`, jobs.run(tasks.identifySide, request[side], { signal }));
      return { ...setup, optimizer: await identify('optimizer'), against: await identify('against') };
    },
    async measure(variant, context) {
      const file = nameOfVariant(variant);
      const bytes = await context.step(`Reading ${file}`, context.builder.bytesOf(variant, context.signal));
      const sideOf = (side: Side): Side => ({ ...side, flags: flagsWith(variant, side.flags) });
      const own = { ...request, optimizer: sideOf(optimizer), against: sideOf(against) };
      const survey = (): Promise<Omit<SurveyedModule, 'file'>> => surveyModule(own, file, bytes, context);
      const key = JSON.stringify([sha256(bytes), variant.optimize]);
      return { file, ...(await (variant.compile ? getOrAdd(done, key, survey) : survey())) };
    },
    failedRow(file, { message: failure }) {
      return { file, identical: false, optimizer: { metrics: {}, failure }, against: { metrics: {}, failure } };
    },
    titleOf: (known) =>
      `${titleOfSide(known.optimizer)} against ${titleOfSide(known.against)}${gpu ? ` on ${gpu.target}` : ''}`,
    outcomeOf(modules) {
      const { helped, hurt, failed } = countOutcomes(modules, metric);
      return `${helped} helped, ${hurt} hurt${failed > 0 ? `, ${failed} failed` : ''}`;
    },
  };
}

/** By default it is judged as it was at first. */
export function reportOf(run: SurveyRun, metric: SurveyMetric = run.setup.metric): SurveyReport {
  const { optimizer, against, gpu } = run.setup;
  if (isDriverMetric(metric) && !gpu) throw new UsageError(`the survey ran without a GPU, so it has no ${metric}`);
  return judge({ ...factsOf(run), optimizer, against, gpu, modules: run.rows }, metric);
}

/** Until the optimizer has said what it is. */
function asNamed({ choice, flags }: Side): SideIdentity {
  return { name: choice ? (choice.name ?? 'spirv-opt') : BUILT_IN, version: '', path: choice?.path, flags };
}

function nameOf(request: SurveyRequest, side: keyof Pair<unknown>): string {
  return `${ROLES[side]} (${asNamed(request[side]).name})`;
}

function titleOfSide({ name, version, flags }: SideIdentity): string {
  return [name, ...(name.includes(version) ? [] : [version]), ...flags].join(' ');
}

async function surveyModule(
  request: SurveyRequest,
  file: string,
  bytes: Uint8Array,
  { jobs, signal, step }: WorkContext,
): Promise<Omit<SurveyedModule, 'file'>> {
  const outputOf = async (side: keyof Pair<unknown>): Promise<Output> => {
    const job = jobs.run(tasks.runSide, { ...request[side], bytes }, { signal });
    const binary = await step(`Running ${nameOf(request, side)} on ${file}`, job).catch((error: unknown) => {
      if (error instanceof TemporaryFolderError) throw error;
      return (error as Error).message;
    });
    return { flags: request[side].flags, binary };
  };
  const outputs = { optimizer: await outputOf('optimizer'), against: await outputOf('against') };
  const measuring = jobs.run(tasks.measureOutputs, { input: bytes, ...outputs }, { signal });
  const row = { hash: sha256(bytes), ...(await step(`Measuring ${file}`, measuring)) };
  const onGpu = async (side: keyof Pair<unknown>): Promise<Result> => {
    const [{ gpu }, { binary }, result] = [request, outputs[side], row[side]];
    // An output without even a size does not count.
    if (!gpu || typeof binary === 'string' || result.metrics.bytes === undefined) return result;
    const compiling = measure(binary, { name: gpu.target }, { signal });
    const { metrics, error } = driverFiguresOf(await step(`Compiling ${file} for ${gpu.target}`, compiling));
    return { ...result, metrics: { ...metrics, ...result.metrics }, gpuFailure: error };
  };
  return { ...row, optimizer: await onGpu('optimizer'), against: await onGpu('against') };
}
