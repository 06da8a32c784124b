// What the page gets of an analysis. Every uid is the session's.
import type { DriverFigures } from '../../../core/tools/gpu/driver-metrics';
import type { Severity } from '../../../core/tools/report/model/finding-kinds';
import type { Capabilities } from '../../../core/tools/report/model/interface-types';
import type { Metrics } from '../../../core/tools/report/model/metrics';
import type { EntryPointReport, Uniformity } from '../../../core/tools/report/model/types';
import type { Budgets, MeasuredReport } from './formats/results';

export interface BlockFigures {
  readonly uid: number;
  readonly name: string;
  readonly functionId: number | undefined;
  /** The uid of the header of the innermost loop that holds it. */
  readonly loop: number | undefined;
  /** Operations: with each instruction counted once, and its share of each path. */
  readonly once: number;
  readonly shortest: number;
  readonly longest: number;
  readonly pressure: number;
  readonly flow: Uniformity;
}

/** As columns, since a large shader has over 100,000 rows. */
export interface InstructionColumns {
  readonly uids: readonly number[];
  readonly costs: readonly number[];
  readonly pressures: readonly number[];
  /** Indices into `UNIFORMITIES`; -1 for what has neither a result nor a condition. */
  readonly uniformities: readonly number[];
}

export interface EntryView extends Omit<EntryPointReport, 'detail'> {
  readonly blocks: readonly BlockFigures[];
  readonly instructions: InstructionColumns;
}

export interface AnalysisView extends Capabilities {
  readonly entryNames: readonly string[];
  /** Which of those `entry` is. */
  readonly entryIndex: number;
  /** Absent if the module has neither an entry point nor an export. */
  readonly entry: EntryView | undefined;
}

export interface FolderRow extends Pick<MeasuredReport, 'label' | 'hash' | 'project'> {
  readonly file: string;
  readonly path: string;
  readonly error: string | undefined;
  readonly budgets: Budgets;
  readonly overruns: readonly { readonly metric: keyof Budgets; readonly text: string; readonly isKnown: boolean }[];
  /** Only against a baseline. */
  readonly newFindings?: readonly string[];
  readonly stages: readonly string[];
  readonly metrics: Metrics | undefined;
  readonly gpu?: DriverFigures;
  readonly findings: Readonly<Record<Severity, number>>;
  /** The ids of its findings, each once. */
  readonly findingIds: readonly string[];
}
