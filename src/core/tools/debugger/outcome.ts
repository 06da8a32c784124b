import type { Finding, PlainInput, Status } from '../../exec';
import type { FollowedScalar, Spot, Trace } from '../../exec/traces/trace';
import type { Inst } from '../../ir/handles';

/** A scalar or a vector with a name. */
export interface ValueRow {
  readonly name: string;
  /** Such as its place in the interface. */
  readonly note?: string;
  /** Absent where all invocations share it. */
  readonly invocation?: number;
  readonly scalars: readonly FollowedScalar[];
  /** How many more scalars it has. */
  readonly omitted?: number;
}

export interface TracedEffect extends Spot {
  readonly name: string;
  readonly operands: readonly ValueRow[];
}

export interface TracedFinding extends Spot, Finding {}

/** What all invocations of a run came to. */
export interface Outcome {
  readonly status: Status;
  readonly stop?: Spot & { readonly message: string; readonly inst: Inst };
  readonly stage: string;
  /** All that the run read. */
  readonly input: Required<PlainInput>;
  /** The places that the input gives values for, none of which were read. */
  readonly unreadPlaces: readonly string[];
  readonly invocations: number;
  readonly coverage: { readonly covered: number; readonly blocks: number };
  /** The first, up to a limit. So it is with the effects. */
  readonly outputs: readonly ValueRow[];
  readonly effects: readonly TracedEffect[];
  readonly omitted: { readonly outputs: number; readonly effects: number };
  readonly findings: readonly TracedFinding[];
}

export interface TracedRun {
  readonly trace: Trace;
  readonly outcome: Outcome;
}
