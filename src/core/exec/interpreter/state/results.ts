import type { Block, Id, Inst } from '../../../ir/handles';
import type { Input } from '../../resources/input';
import type { Region } from './regions';
import type { DataType, ScalarType } from '../../shader/types';
import type { Datum, Scalar } from './values';

/** How a run ended. */
export type Status = 'finished' | 'out-of-steps' | 'undefined-behaviour' | 'unsupported';

/** Ends a run from within an instruction. */
export class Halt extends Error {
  constructor(
    readonly status: Exclude<Status, 'finished'>,
    message: string,
  ) {
    super(message);
  }
}

/** Something wrong or doubtful that a run met, once for each instruction. */
export interface Finding {
  readonly kind:
    | 'out-of-range-read'
    | 'out-of-range-write'
    | 'race'
    | 'divergent-barrier'
    | 'undefined-result'
    | 'unsupported'
    | 'approximate';
  readonly inst: Inst;
  /** The first that met it. */
  readonly invocation: number;
  readonly message: string;
  count: number;
}

/** A scalar in memory. Two are the same if both numbers are. `space` means nothing outside its run. */
export interface Cell {
  readonly space: number;
  readonly offset: number;
}

/** A scalar that the world outside the shader can see. */
export interface Output {
  /** Its place, in terms that any two modules share, such as `location 0 component 2` or `set 0 binding 1`. */
  readonly at: string;
  /** In bytes, within a buffer. */
  readonly offset?: number;
  /** Absent where all invocations share the place. */
  readonly invocation?: number;
  /** As this module names it, such as `particles[3].position.x`. */
  readonly name: string;
  readonly type: ScalarType | undefined;
  readonly value: Scalar;
  /** The instruction that wrote it last. */
  readonly inst: Inst;
  /** Whether the input fills the place, outside a buffer, before the run. */
  readonly isAlsoInput?: boolean;
  /** What a bound image held there before the run. */
  readonly initial?: bigint;
  /** Where it lies, to be matched with a `MemoryAccess`. Absent for an operand of an effect. */
  readonly cell?: Cell;
}

/** Starts the name of the effect of a debugPrintf, which has no semantics and may be stripped. */
export const PRINT = 'DebugPrintf';

/** What an invocation asked of the world outside: a discard, an emitted vertex, a traced ray. */
export interface SideEffect {
  /** Such as `Kill` or `TraceRay`. */
  readonly name: string;
  readonly invocation: number;
  readonly inst: Inst;
  readonly operands: readonly Output[];
}

export interface Coverage {
  readonly covered: number;
  /** The blocks that a path leads to from the entry points. `verify` leaves out those that no input can reach. */
  readonly blocks: number;
}

export interface RunResult {
  readonly status: Status;
  /** Why and where the run stopped, unless it finished. */
  readonly stop?: { readonly message: string; readonly inst: Inst; readonly invocation: number };
  /** What was written, as it stood at the end. */
  readonly outputs: readonly Output[];
  /** Those of one invocation are in order. */
  readonly effects: readonly SideEffect[];
  readonly findings: readonly Finding[];
  /** All that the run read. Plain data: running it again gives the same run. */
  readonly input: Input;
  readonly invocations: number;
  readonly steps: number;
  /** The blocks that any invocation entered. */
  readonly covered: ReadonlySet<Block>;
}

/** One scalar that an instruction read or wrote. `region.nameAt(offset)` and `region.variable` say what it is. */
export interface MemoryAccess extends Cell {
  readonly isWrite: boolean;
  readonly region: Region;
  /** In the unit of `offset`: bytes in laid-out memory, and 1 elsewhere. */
  readonly size: number;
  readonly type: DataType;
  readonly value: Scalar;
}

/**
 * One execution of an instruction. A label counts, and so does each phi and parameter. Merge instructions, line
 * markers and debug info do not. A call is seen when it is made; its result comes with the callee's OpReturnValue.
 */
export interface Executed {
  readonly inst: Inst;
  readonly invocation: number;
  /** 0 in the entry point. A return still has the depth of the function that it leaves. */
  readonly depth: number;
  /** The id that took `value`, or NO_ID. For OpReturnValue it is the call's. */
  readonly result: Id;
  readonly value: Datum | undefined;
  readonly type: DataType;
  readonly accesses: readonly MemoryAccess[];
  /** For a barrier, a derivative or a subgroup operation: the invocations that ran it together. */
  readonly peers?: readonly number[];
}

/** Called after each instruction. It may keep what it gets, which never changes. */
export type Observer = (executed: Executed) => void;
