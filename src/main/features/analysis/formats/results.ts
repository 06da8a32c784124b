import { SEVERITIES, type Severity } from '../../../../core/tools/report/model/finding-kinds';
import type { MetricName } from '../../../../core/tools/report/model/metrics';
import type { EntryPointReport, FileReport, Finding } from '../../../../core/tools/report/model/types';
import type { RunFacts } from '../../../folders/facts';

export type Budgets = Readonly<Partial<Record<MetricName, number>>>;

export interface Overrun {
  readonly metric: MetricName;
  readonly value: number;
  readonly limit: number;
}

/** What every format is made from. */
export interface Results {
  readonly reports: readonly FileReport[];
  readonly budgets: Budgets;
  /** What the reports' file names are relative to. */
  readonly folder: string;
  /** If they are of one folder. */
  readonly run?: RunFacts & { readonly flags: readonly string[] };
}

export function overrunsOf({ metrics }: EntryPointReport, budgets: Budgets): Overrun[] {
  return (Object.entries(budgets) as [MetricName, number][])
    .map(([metric, limit]) => ({ metric, value: metrics[metric], limit }))
    .filter(({ value, limit }) => value > limit);
}

export function describeOverrun({ metric, value, limit }: Overrun): string {
  return `${metric} is ${value}, over its budget of ${limit}`;
}

export function allFindings(reports: readonly FileReport[]): Finding[] {
  return reports.flatMap(({ entryPoints }) => entryPoints.flatMap(({ findings }) => findings));
}

export function isAtLeast({ severity }: Finding, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}
