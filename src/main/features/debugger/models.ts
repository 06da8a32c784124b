// What the debugger shows. A position counts the instructions that the interpreter's observer sees of one invocation,
// from 0, and the state at a position is that after its instruction. Instructions go by uid.
import type { SourcePlace } from '../../../core/analysis/source/source-files';
import type { PlainInput } from '../../../core/exec';
import type { Flaw } from '../../../core/exec/traces/scalars';
import type { ScalarRef, Spot } from '../../../core/exec/traces/trace';
import type { CoverageSearch, FoundInput, SearchProgress } from '../../../core/tools/debugger/coverage';
import type { Move } from '../../../core/tools/debugger/moves';
import type { Ending, Link } from '../../../core/tools/debugger/origin';
import type { Outcome, TracedFinding, ValueRow } from '../../../core/tools/debugger/outcome';
import type { Breakpoints, Pixel, Setup } from '../../../core/tools/debugger/setup';
import type { ActivityEvent } from '../../platform/api/activities';
import type { LinkedLine } from '../../sessions/decompiled/models';
import type { CodeToken, Line } from '../../../core/session/models';

/** All that decides a trace. */
export interface TraceTarget {
  readonly sessionId: number;
  readonly pass: number;
  readonly step?: number;
  readonly input: PlainInput;
  /** The input then lies over that of the quad, the vertex or the workgroup that made this pixel. */
  readonly pixel?: Pixel;
  /** By default the pixel's, or else the first. */
  readonly invocation?: number;
  /** Whether all that SPIR-V leaves undefined stays so, as it does for a verdict. */
  readonly isStrict?: boolean;
}

interface Placed {
  readonly source?: SourcePlace;
}

export interface TraceSummary extends Pick<
  Outcome,
  'status' | 'stage' | 'invocations' | 'coverage' | 'omitted' | 'unreadPlaces'
> {
  readonly traceId: string;
  /** The scene's, unless the user has chosen others. */
  readonly seed: number;
  readonly entry: string;
  readonly invocation: number;
  /** How many positions there are. 0 if the run ended before the invocation began. */
  readonly length: number;
  /** More than `length` if the trace was cut short. */
  readonly executed: number;
  readonly stop?: Spot & Placed & { readonly message: string };
  readonly findings: readonly (TracedFinding & Placed)[];
  /** Of the listing. */
  readonly rowCount: number;
  readonly hasLines: boolean;
  readonly outputCount: number;
  readonly flawedOutputCount: number;
  readonly effectCount: number;
  /** The first that an instruction of this invocation gave. */
  readonly firstNaN?: ScalarRef;
}

export type TraceEvent = ActivityEvent<
  { readonly type: 'progress'; readonly steps: number } | { readonly type: 'traced'; readonly summary: TraceSummary }
>;

export interface RestoredSetup {
  readonly setup: Setup;
  /** False if the history does not hold it in this form yet. */
  readonly isSaved: boolean;
}

/** For the margin of one source file. */
export interface SourceMargin {
  /** The lines on which a breakpoint can be hit, in order. */
  readonly stoppable: readonly number[];
  /** The breakpoints on instructions that came from this file. */
  readonly marked: readonly { readonly line: number; readonly uid: number }[];
}

/** A point of a run, in terms that carry over to a run on another input or at another pass. Both counts start at 1. */
export interface Landmark {
  readonly uid: number;
  readonly occurrence: number;
  readonly line?: SourcePlace & { readonly occurrence: number };
}

export type Destination =
  | { readonly to: 'position'; readonly position: number }
  | { readonly to: 'end' }
  /** The instruction if it runs, or else its line, or else the start. */
  | ({ readonly to: 'landmark' } & Landmark)
  | {
      readonly to: 'step';
      readonly from: number;
      readonly move: Move;
      readonly byLine: boolean;
      readonly isDecompiled?: boolean;
    }
  /** From -1, the first position can be a hit. */
  | { readonly to: 'breakpoint'; readonly from: number; readonly direction: 1 | -1; readonly breakpoints: Breakpoints };

/** An instruction as it ran. */
export interface Execution {
  readonly position: number;
  readonly uid: number;
  readonly tokens: readonly CodeToken[];
  readonly source?: SourcePlace;
}

export interface StopView extends Execution {
  readonly landmark: Landmark;
  /** In the listing. */
  readonly row: number;
  readonly isAtBreakpoint: boolean;
  /** From the inside out. */
  readonly stack: readonly (Execution & { readonly name: string })[];
  /** The instruction's result, its operands, and what it wrote. */
  readonly values: readonly ValueRow[];
}

export interface ListingRow extends Pick<Line, 'uid' | 'number' | 'opens' | 'tokens'> {
  readonly source?: SourcePlace;
}

export interface DecompiledRow extends LinkedLine {
  /** Of its function. */
  readonly isFirst: boolean;
  /** The instruction at which the line has been computed, and which takes its breakpoint. 0 if it runs none. */
  readonly stop: number;
  /** All that run as part of it. */
  readonly uids: readonly number[];
}

/** An instruction, as far as the run has come. */
export interface Progress {
  readonly uid: number;
  readonly count: number;
  /** What it last gave, stored or decided on. */
  readonly text?: string;
  /** The same with fewer digits, if it is long. */
  readonly brief?: string;
  readonly flaw?: Flaw;
  /** For a block: from 0 to 1, against the block that runs most often. */
  readonly heat?: number;
  /** For a block: how often the run went on to each other. */
  readonly exits?: readonly (readonly [uid: number, count: number])[];
}

export interface Page<Row> {
  readonly rows: readonly Row[];
  /** Of all that match. */
  readonly count: number;
}

export interface OriginView {
  readonly links: readonly (Link & Execution)[];
  readonly omitted: number;
  /** Before which link they were left out. */
  readonly gap: number;
  readonly cause?: string;
  readonly ending: Exclude<Ending, { kind: 'constant' }> | { readonly kind: 'constant'; readonly name: string };
  /** Those of the last link. */
  readonly operands: readonly ValueRow[];
}

export interface EntryChoice {
  /** As `PlainInput.entry` has it. */
  readonly name: string;
  readonly stage: string;
}

export interface SearchView extends Omit<CoverageSearch, 'found'> {
  readonly found: readonly (Omit<FoundInput, 'blocks'> & { readonly blockUids: readonly number[] })[];
}

export type SearchEvent = ActivityEvent<
  ({ readonly type: 'progress' } & SearchProgress) | { readonly type: 'found'; readonly search: SearchView }
>;
