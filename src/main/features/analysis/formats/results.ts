import {
  isDriverMetric,
  worseningOf,
  type DriverFigures,
  type DriverMetricName,
  type GpuSource,
} from '../../../../core/tools/gpu/driver-metrics';
import { SEVERITIES, type Severity } from '../../../../core/tools/report/model/finding-kinds';
import type { MetricName } from '../../../../core/tools/report/model/metrics';
import type { EntryPointReport, FileReport, Finding } from '../../../../core/tools/report/model/types';
import type { RunFacts } from '../../../folders/facts';

type BudgetName = MetricName | DriverMetricName;

/** For occupancy the least, and for all else the most. */
export type Budgets = Readonly<Partial<Record<BudgetName, number>>>;

export interface MeasuredEntry extends EntryPointReport {
  /** Those that its project gives it. */
  readonly budgets?: Budgets;
  readonly gpu?: GpuSource & DriverFigures & { readonly assumed: readonly string[] };
}

/** If it has `gpu`, so has each of its entry points. */
export type MeasuredReport = FileReport & {
  readonly gpu?: GpuSource & DriverFigures;
  /** What tells it from the other modules of its file, and ends `file`. */
  readonly label?: string;
  /** If it has a label, the start of its SHA-256. Identical permutations share it. */
  readonly hash?: string;
  /** The spirscope.json that names it, relative to the folder. */
  readonly project?: string;
};

export interface Overrun {
  readonly metric: BudgetName;
  /** Null if the driver gave none, for the `reason`. */
  readonly value: number | null;
  readonly limit: number;
  readonly target?: string;
  readonly reason?: string;
}

/** What every format is made from. */
export interface Results {
  readonly reports: readonly MeasuredReport[];
  readonly gpu?: GpuSource;
  readonly budgets: Budgets;
  /** What the reports' file names are relative to. */
  readonly folder: string;
  /** If they are of one folder. */
  readonly run?: RunFacts & { readonly flags: readonly string[] };
}

/** Those of the command line lie over the project's. */
export function budgetsOf(entry: MeasuredEntry, budgets: Budgets): Budgets {
  return { ...entry.budgets, ...budgets };
}

/** A budget on a figure that is not known is not met. */
export function overrunsOf(entry: MeasuredEntry, budgets: Budgets): Overrun[] {
  const { metrics, gpu } = entry;
  return (Object.entries(budgetsOf(entry, budgets)) as [BudgetName, number][]).flatMap(([metric, limit]): Overrun[] => {
    if (!isDriverMetric(metric)) return metrics[metric] > limit ? [{ metric, value: metrics[metric], limit }] : [];
    const [value, target] = [gpu?.metrics[metric], gpu?.target];
    if (value === undefined)
      return [{ metric, value: null, limit, target, reason: gpu?.error ?? 'the driver does not give it' }];
    return worseningOf(metric) * (value - limit) > 0 ? [{ metric, value, limit, target }] : [];
  });
}

export function describeOverrun({ metric, value, limit, target, reason }: Overrun): string {
  const where = target === undefined ? '' : ` on ${target}`;
  if (value === null) return `${metric} is not known${where}, so its budget of ${limit} is not met: ${reason}`;
  return `${metric} is ${value}${where}, ${value > limit ? 'over' : 'under'} its budget of ${limit}`;
}

export function hasGpuBudget(budgets: Budgets): boolean {
  return Object.keys(budgets).some(isDriverMetric);
}

/** What fails a file as a whole. With no entry point, it has none that could miss the driver's budgets. */
export function faultOf({ error, gpu, entryPoints }: MeasuredReport, budgets: Budgets): string | undefined {
  if (!gpu || entryPoints.length > 0 || !hasGpuBudget(budgets)) return error;
  return `it was not compiled for ${gpu.target}, so its budget is not met: ${gpu.error}`;
}

export function allFindings(reports: readonly FileReport[]): Finding[] {
  return reports.flatMap(({ entryPoints }) => entryPoints.flatMap(({ findings }) => findings));
}

export function isAtLeast({ severity }: Finding, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}
