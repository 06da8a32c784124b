import { greatest, median } from 'd3';
import { DRIVER_METRICS } from '../../../core/tools/gpu/driver-metrics';
import { METRICS } from '../../../core/tools/report/model/metrics';
import { labelOfMetric, type SurveyMetric } from '../../../core/tools/survey/metrics';
import type { FolderRow } from '../../../main/features/analysis/models';

export interface RankedRow extends FolderRow {
  /** The metric in which it is furthest above the folder's median, among the modules that have any of it. */
  readonly outlier: { readonly label: string; readonly times: number } | undefined;
}

const COSTS = [...DRIVER_METRICS.filter(({ isHigherBetter }) => !isHigherBetter), ...METRICS];

export function withOutliers(rows: readonly FolderRow[]): RankedRow[] {
  const hasGpu = rows.some(({ gpu }) => gpu);
  const figures = rows.map(({ metrics, gpu }): Partial<Record<SurveyMetric, number>> => ({
    ...gpu?.metrics,
    ...metrics,
  }));
  const usual = COSTS.map(({ name }) => ({
    name,
    label: labelOfMetric(name, hasGpu),
    middle: median(figures, (own) => own[name] || undefined) ?? 1,
  }));
  return rows.map((row, index) => {
    const ratios = usual.map(({ name, label, middle }) => ({ label, times: (figures[index][name] ?? 0) / middle }));
    return { ...row, outlier: row.metrics && greatest(ratios, ({ times }) => times) };
  });
}
