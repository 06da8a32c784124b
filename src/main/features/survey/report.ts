import { isDriverMetric, worseningOf } from '../../../core/tools/gpu/driver-metrics';
import { isOpenEnded } from '../../../core/tools/report/model/metrics';
import { SURVEY_METRIC_NAMES, type SurveyMetric } from '../../../core/tools/survey/metrics';
import type { Change, Outcome, Pair, Result, Survey, SurveyedModule, SurveyReport, SurveyRow, Total } from './models';

export function judge({ modules, ...description }: Survey, metric: SurveyMetric): SurveyReport {
  const rows = modules.map((module) => rowOf(module, metric));
  const totals = SURVEY_METRIC_NAMES.flatMap((name) => totalOf(modules, name) ?? []);
  return { ...countOutcomes(modules, metric), metric, ...description, totals, rows };
}

export function countOutcomes(modules: readonly SurveyedModule[], metric: SurveyMetric): Record<Outcome, number> {
  const counts: Record<Outcome, number> = { helped: 0, hurt: 0, same: 0, failed: 0 };
  for (const module of modules) counts[rowOf(module, metric).outcome]++;
  return counts;
}

/** A module that only the optimizer under test failed on, or that it made worse by more than so many percent. */
export function isRegression(
  { outcome, percent, optimizer, against }: SurveyRow,
  threshold: number,
  metric: SurveyMetric,
): boolean {
  if (outcome === 'failed') return optimizer.failure !== undefined && against.failure === undefined;
  return exceeds(percent, threshold, metric);
}

export function exceeds(percent: number | null | undefined, threshold: number, metric: SurveyMetric): boolean {
  return worseningOf(metric) * (percent === null ? Infinity : (percent ?? 0)) > threshold;
}

function valuesOf({ optimizer, against }: SurveyedModule, metric: SurveyMetric): Pair<number> | undefined {
  const [ours, theirs] = [optimizer.metrics[metric], against.metrics[metric]];
  return ours === undefined || theirs === undefined ? undefined : { optimizer: ours, against: theirs };
}

function changeOf({ optimizer, against }: Pair<number>): Change {
  const change = optimizer - against;
  return { change, percent: change === 0 ? 0 : against === 0 ? null : (100 * change) / against };
}

function outcomeOf({ optimizer, against }: Pair<number>, metric: SurveyMetric): Outcome {
  return optimizer === against ? 'same' : worseningOf(metric) * (optimizer - against) > 0 ? 'hurt' : 'helped';
}

function rowOf(module: SurveyedModule, metric: SurveyMetric): SurveyRow {
  const { file, hash, identical } = module;
  const resultOf = ({ metrics, failure, gpuFailure }: Result): Result => {
    // A module that cannot be analysed still has a size.
    if (metric in metrics) return { metrics, gpuFailure };
    if (!isDriverMetric(metric)) return { metrics, failure, gpuFailure };
    return { metrics, failure: gpuFailure ?? failure ?? `the driver does not give ${metric}`, gpuFailure };
  };
  const values = valuesOf(module, metric);
  const change = values && changeOf(values);
  return {
    file,
    outcome: values ? outcomeOf(values, metric) : 'failed',
    ...change,
    identical,
    optimizer: resultOf(module.optimizer),
    against: resultOf(module.against),
    hash,
  };
}

function totalOf(modules: readonly SurveyedModule[], metric: SurveyMetric): Total | undefined {
  const pairs = modules.flatMap((module) => valuesOf(module, metric) ?? []);
  if (pairs.length === 0) return undefined;
  const sum = (side: keyof Pair<number>): number => pairs.reduce((total, pair) => total + pair[side], 0);
  const sums = { optimizer: sum('optimizer'), against: sum('against') };
  const summed = modules.filter((module) => valuesOf(module, metric));
  const unbounded = (['optimizer', 'against'] as const).filter((side) =>
    summed.some((module) => isOpenEnded(module[side].metrics, metric)),
  );
  return {
    metric,
    ...sums,
    ...changeOf(sums),
    helped: pairs.filter((pair) => outcomeOf(pair, metric) === 'helped').length,
    hurt: pairs.filter((pair) => outcomeOf(pair, metric) === 'hurt').length,
    unbounded: unbounded.length > 0 ? unbounded : undefined,
  };
}
