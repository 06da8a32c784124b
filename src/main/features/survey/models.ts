import type { GpuSource } from '../../../core/tools/gpu/driver-metrics';
import type { SurveyMetric } from '../../../core/tools/survey/metrics';
import type { RunFacts } from '../../folders/facts';
import type { OptimizerIdentity } from '../../store/history/session';
import type { ExternalChoice } from '../../toolchains/optimizer';
import type { Search } from '../../sources/find';
import type { SourceOptions } from '../../sources/options';

/** One of a kind for the optimizer under test, and one for the baseline that it is held against. */
export interface Pair<Value> {
  readonly optimizer: Value;
  readonly against: Value;
}

export interface Side {
  /** Undefined for the built-in optimizer. */
  readonly choice: ExternalChoice | undefined;
  readonly flags: readonly string[];
}

export interface SurveyRequest extends Pair<Side> {
  readonly search: Search;
  /** What it is judged by at first. */
  readonly metric: SurveyMetric;
  readonly gpu?: GpuSource;
}

/** What one optimizer made of one module. */
export interface Result {
  readonly metrics: Readonly<Partial<Record<SurveyMetric, number>>>;
  /** Why metrics are missing. */
  readonly failure?: string;
  /** Why the driver's are. */
  readonly gpuFailure?: string;
}

export interface SurveyedModule extends Pair<Result> {
  /** Relative to the folder. */
  readonly file: string;
  /** SHA-256 of the input, if it could be read. */
  readonly hash?: string;
  /** Whether the two outputs are the same apart from ids. */
  readonly identical: boolean;
}

export interface SideIdentity extends OptimizerIdentity {
  readonly flags: readonly string[];
}

/** Kept in the history, as each `SurveyedModule` is. */
export interface SurveySetup extends Pair<SideIdentity> {
  readonly metric: SurveyMetric;
  readonly timeLimitSeconds?: number;
  /** How source was compiled, besides what its project says. */
  readonly sources?: SourceOptions;
  readonly gpu?: GpuSource;
}

/** What was measured. It can be judged by any metric. */
export interface Survey extends RunFacts, Pair<SideIdentity> {
  readonly gpu?: GpuSource;
  /** By file. */
  readonly modules: readonly SurveyedModule[];
}

export type Outcome = 'helped' | 'hurt' | 'same' | 'failed';

export interface Change {
  /** The optimizer's value less the baseline's. */
  readonly change: number;
  /** Of the baseline's value. Null for a rise from 0. */
  readonly percent: number | null;
}

/** A failed row has no change. */
export interface SurveyRow extends SurveyedModule, Partial<Change> {
  readonly outcome: Outcome;
}

/** Of the modules that have the metric on both sides. */
export interface Total extends Pair<number>, Change {
  readonly metric: SurveyMetric;
  readonly helped: number;
  readonly hurt: number;
  /** The sides whose sum counts one trip for a loop of unknown length. Absent if neither does. */
  readonly unbounded?: readonly (keyof Pair<number>)[];
}

export interface SurveyReport extends Record<Outcome, number>, Omit<Survey, 'modules'> {
  readonly metric: SurveyMetric;
  readonly totals: readonly Total[];
  readonly rows: readonly SurveyRow[];
}
