import {
  isDriverMetric,
  worseningOf,
  type DriverFigures,
  type DriverMetricName,
  type GpuSource,
} from '../../../../core/tools/gpu/driver-metrics';
import { SEVERITIES, type Severity } from '../../../../core/tools/report/model/finding-kinds';
import { isUnbounded, type MetricName } from '../../../../core/tools/report/model/metrics';
import type { EntryPointReport, FileReport, Finding } from '../../../../core/tools/report/model/types';
import { keyOf, type Specialization } from '../../../../core/tools/specialize/choices';
import { counted } from '../../../platform/terminal';
import { LABEL_MARK, nameOf } from '../../../sources/variant';
import type { BaselineState, BaselineSummary, KnownEntry } from './baseline';
import type { RunFacts } from '../../../folders/facts';

type BudgetName = MetricName | DriverMetricName;

/** For occupancy the least, and for all else the most. */
export type Budgets = Readonly<Partial<Record<BudgetName, number>>>;

export interface JudgedFinding extends Finding {
  /** Only against a baseline. */
  readonly baselineState?: BaselineState;
}

export interface MeasuredEntry extends EntryPointReport {
  readonly findings: readonly JudgedFinding[];
  /** Only against a baseline; null if that lacks it. */
  readonly before?: KnownEntry | null;
  /** Those that its project gives it. */
  readonly budgets?: Budgets;
  readonly gpu?: GpuSource & DriverFigures & { readonly assumed: readonly string[] };
}

/** If it has `gpu`, so has each of its entry points. */
export type MeasuredReport = FileReport & {
  readonly gpu?: GpuSource & DriverFigures;
  /** What tells it from the other modules of its file, and ends `file`. */
  readonly label?: string;
  /** The values that its specialization constants were given. */
  readonly specialization?: Specialization;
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
  /** The value counts one trip for loops of unknown length. The `reason` says how to bound it. */
  readonly isUnbounded?: boolean;
  /** Only against a baseline. */
  readonly baselineState?: BaselineState;
  readonly baselineValue?: number;
}

/** What every format is made from. */
export interface Results {
  readonly reports: readonly MeasuredReport[];
  readonly gpu?: GpuSource;
  readonly budgets: Budgets;
  /** What the reports' file names are relative to. */
  readonly folder: string;
  readonly baseline?: BaselineSummary;
  /** If they are of one folder. */
  readonly run?: RunFacts & { readonly flags: readonly string[] };
}

/** Those of the command line lie over the project's. */
export function budgetsOf(entry: MeasuredEntry, budgets: Budgets): Budgets {
  return { ...entry.budgets, ...budgets };
}

/** A budget on a figure that is not known, or that has no bound, is not met. */
export function overrunsOf(entry: MeasuredEntry, budgets: Budgets): Overrun[] {
  return (Object.entries(budgetsOf(entry, budgets)) as [BudgetName, number][]).flatMap(([metric, limit]) => {
    const overrun = overrunOf(entry, metric, limit);
    return overrun ? { ...overrun, ...historyOf(entry, overrun) } : [];
  });
}

function overrunOf(entry: MeasuredEntry, metric: BudgetName, limit: number): Overrun | undefined {
  if (!isDriverMetric(metric)) {
    const value = entry.metrics[metric];
    if (isUnbounded(entry, metric)) return { metric, value, limit, isUnbounded: true, reason: howToBound(entry) };
    return value > limit ? { metric, value, limit } : undefined;
  }
  const { gpu } = entry;
  const [value, target] = [gpu?.metrics[metric], gpu?.target];
  if (value === undefined)
    return { metric, value: null, limit, target, reason: gpu?.error ?? 'the driver does not give it' };
  return worseningOf(metric) * (value - limit) > 0 ? { metric, value, limit, target } : undefined;
}

function howToBound({ cost, dependsOn = [], isSpecialized }: MeasuredEntry): string {
  const loops = cost.unknownLoops === 1 ? 'a loop has' : `${cost.unknownLoops} loops have`;
  const flags = dependsOn.filter(({ decides }) => decides.includes('loops')).map((each) => `--spec ${keyOf(each)}=N`);
  const advice =
    flags.length > 0 && !isSpecialized
      ? `give the values that you ship with ${flags.join(' ')}`
      : 'count to a constant and break early, or accept it with --baseline';
  return `${loops} an unknown length; ${advice}`;
}

/** A figure is known if it is no worse than it was. One that has lost its bound, or gained such a loop, is worse. */
function historyOf({ before, cost }: MeasuredEntry, overrun: Overrun): Partial<Overrun> {
  if (before === undefined) return {};
  const { metric, value, target } = overrun;
  const figures = !isDriverMetric(metric) ? before : before?.gpu?.target === target ? before?.gpu : undefined;
  const baselineValue = figures?.metrics[metric];
  if (!before || baselineValue === undefined || value === null) return { baselineState: 'new', baselineValue };
  const isLooser =
    overrun.isUnbounded && (!isUnbounded(before, metric) || cost.unknownLoops > before.cost.unknownLoops);
  const isWorse = worseningOf(metric) * (value - baselineValue) > 0;
  return { baselineState: isWorse || isLooser ? 'new' : 'unchanged', baselineValue };
}

export function describeOverrun(overrun: Overrun): string {
  const { metric, value, limit, target, reason, baselineState, baselineValue } = overrun;
  const where = target === undefined ? '' : ` on ${target}`;
  const history = baselineState
    ? ` (${stateText(overrun).trim()}${baselineValue === undefined ? '' : `; it was ${baselineValue}`})`
    : '';
  if (value === null)
    return `${metric} is not known${where}, so its budget of ${limit} is not met${history}: ${reason}`;
  if (overrun.isUnbounded && value <= limit)
    return `${metric} is unbounded (${value} with one trip), so its budget of ${limit} is not met${history}: ${reason}`;
  const fault = `${metric} is ${value}${where}, ${value > limit ? 'over' : 'under'} its budget of ${limit}${history}`;
  return overrun.isUnbounded ? `${fault}, and unbounded: ${reason}` : fault;
}

export function hasGpuBudget(budgets: Budgets): boolean {
  return Object.keys(budgets).some(isDriverMetric);
}

/** What fails a file as a whole. With no entry point, it has none that could miss the driver's budgets. */
export function faultOf({ error, gpu, entryPoints }: MeasuredReport, budgets: Budgets): string | undefined {
  if (!gpu || entryPoints.length > 0 || !hasGpuBudget(budgets)) return error;
  return `it was not compiled for ${gpu.target}, so its budget is not met: ${gpu.error}`;
}

export function allFindings(reports: readonly FileReport[]): JudgedFinding[] {
  return reports.flatMap(({ entryPoints }) => entryPoints.flatMap(({ findings }) => findings));
}

/** Its `file` without the values of so many constants, which end its label. */
export function withoutValues({ file, label }: MeasuredReport, count: number): string {
  if (label === undefined || count === 0) return file;
  const kept = label.split(',').slice(0, -count).join();
  return nameOf({ path: file.slice(0, -label.length - LABEL_MARK.length), label: kept || undefined });
}

/** Without a baseline, all counts. */
export function counts({ baselineState }: { readonly baselineState?: BaselineState }): boolean {
  return baselineState !== 'unchanged';
}

/** Stands before a severity or a sentence. */
export function stateText({ baselineState }: { readonly baselineState?: BaselineState }): string {
  return baselineState ? `${baselineState === 'new' ? 'new' : 'known'} ` : '';
}

export function describeBaseline({ reports, budgets, baseline }: Results): string | undefined {
  if (!baseline) return undefined;
  const overruns = reports.flatMap(({ entryPoints }) => entryPoints.flatMap((entry) => overrunsOf(entry, budgets)));
  const tally = (all: readonly (JudgedFinding | Overrun)[]): string => {
    const fresh = all.filter(counts).length;
    return `${fresh} new, ${all.length - fresh} known`;
  };
  return [
    `Against ${baseline.file}, which has ${baseline.matched} of ${counted(reports.length, 'module')}`,
    `findings: ${tally(allFindings(reports))}, ${baseline.fixed} fixed`,
    ...(overruns.length > 0 ? [`over budget: ${tally(overruns)}`] : []),
  ].join('; ');
}

export function isAtLeast({ severity }: Finding, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}
