import type { EntryMeasurement, GpuTarget } from '../../../core/tools/gpu/measurement';
import type { GpuMetrics } from '../../../core/tools/gpu/metrics';
import type { ActivityEvent } from '../../platform/api/activities';

/** A target of this machine. With a `driver`, it stands for what is stored by that driver, and nothing is measured. */
export interface GpuChoice {
  readonly name: string;
  readonly driver?: string;
}

/** The module after a pass, or after that many of its steps. */
export interface Place {
  readonly session: number;
  readonly pass: number;
  readonly step?: number;
}

export interface PlotPoint {
  /** Of the modules that were asked for, those that it is about. */
  readonly indices: readonly number[];
  readonly metrics: GpuMetrics;
  readonly failure?: string;
}

export interface PlotProgress {
  /** Those that are new. */
  readonly points: readonly PlotPoint[];
}

export type OwnPlotEvent = ({ readonly type: 'progress' } & PlotProgress) | { readonly type: 'plotted' };
export type PlotEvent = ActivityEvent<OwnPlotEvent>;

/** That many lines are alike in two listings. Then so many are only in the first, and so many only in the second. */
export type Run = readonly [alike: number, removed: number, added: number];

export interface EntryPair {
  readonly name: string;
  readonly stage: string;
  readonly before?: EntryMeasurement;
  readonly after?: EntryMeasurement;
  /** For each executable of `after`: its counterpart in `before`, and how their code lines up if both have it. */
  readonly counterparts: readonly { readonly index: number; readonly runs?: readonly Run[] }[];
}

export interface GpuSide {
  readonly place: Place;
  /** Why it has no entry points. */
  readonly failure?: string;
  readonly hasCode: boolean;
}

/** A moment beside the one before it, or B beside A. */
export interface GpuView {
  readonly target: GpuTarget;
  /** The input has none. */
  readonly before?: GpuSide;
  readonly after: GpuSide;
  readonly entries: readonly EntryPair[];
}

export interface OwnViewEvent {
  readonly type: 'measured';
  readonly view: GpuView;
}
export type ViewEvent = ActivityEvent<OwnViewEvent>;
