// What the Decompiled view shows. A *place* counts all rows of a listing, and a *row* only those that no fold hides.
import type { StepSummary } from '../../../../core/session/models';
import type { LinkedLine } from '../../../sessions/decompiled/models';

export type RowChange = 'same' | 'added' | 'removed' | 'changed';

/** A line of the module, a line that it lost, or the reason for a step. A changed line takes two, but for in a pair. */
export interface SourceRow {
  readonly place: number;
  readonly change: RowChange;
  /** Only where it is shown. */
  readonly before?: LinkedLine;
  readonly after?: LinkedLine;
  /** The instruction that the line stands for, or 0. */
  readonly uid: number;
  /** Whether selecting that instruction leads here. */
  readonly isHome: boolean;
  readonly fold?: { readonly key: string; readonly hiddenCount: number };
  /** In a pass, the first of its steps that led to this change. */
  readonly cause?: StepSummary;
}

/** Where to look: at an instruction, at what a step changed, or at a place. */
export type Target = { readonly uid: number } | { readonly isStep: true } | { readonly place: number };

export interface FrameRequest {
  /** The keys of the folds that are closed. */
  readonly folds: readonly string[];
  readonly target?: Target;
  /** Whether the folds around the target open. */
  readonly unfolds?: boolean;
  /** Instructions near which to stay. The first that the listing has counts, and the rows are then those around it. */
  readonly anchors?: readonly number[];
  /** How many rows to send on each side. */
  readonly reach: number;
}

/** All that it takes to draw one screen. */
export interface SourceFrame {
  readonly rowCount: number;
  readonly lineCount: number;
  readonly counts: Readonly<Record<Exclude<RowChange, 'same'>, number>>;
  /** Where the changes are, as fractions of the rows. */
  readonly marks: readonly { readonly from: number; readonly to: number; readonly change: RowChange }[];
  readonly folds: readonly string[];
  readonly target?: { readonly row: number; readonly place: number; readonly uid: number };
  readonly anchor?: { readonly index: number; readonly row: number };
  readonly from: number;
  readonly rows: readonly SourceRow[];
}
