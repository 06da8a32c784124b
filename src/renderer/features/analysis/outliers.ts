import { greatest, median } from 'd3';
import { METRICS } from '../../../core/tools/report/model/metrics';
import type { FolderRow } from '../../../main/features/analysis/models';

export interface RankedRow extends FolderRow {
  /** The metric in which it is furthest above the folder's median, among the modules that have any of it. */
  readonly outlier: { readonly label: string; readonly times: number } | undefined;
}

export function withOutliers(rows: readonly FolderRow[]): RankedRow[] {
  const usual = METRICS.map(({ name, label }) => ({
    name,
    label,
    middle: median(rows, ({ metrics }) => metrics?.[name] || undefined) ?? 1,
  }));
  return rows.map(({ metrics, ...row }) => {
    const ratios = metrics ? usual.map(({ name, label, middle }) => ({ label, times: metrics[name] / middle })) : [];
    return { ...row, metrics, outlier: greatest(ratios, ({ times }) => times) };
  });
}
