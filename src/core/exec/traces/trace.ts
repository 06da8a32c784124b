// What one invocation did, as plain data that can cross threads. A position counts the instructions that the
// interpreter's observer sees of that invocation, from 0. The state at a position is that after its instruction.
import type { Id } from '../../ir/handles';
import type { DataType } from '../shader/types';
import type { Scalars, ShownScalar } from './scalars';

/** One execution of an instruction. */
export interface Spot {
  readonly invocation: number;
  readonly position: number;
}

/** A scalar that an execution gave, read or wrote, or took as an operand. */
export interface ScalarRef extends Spot {
  readonly part: 'result' | 'access' | 'operand';
  /** Among the scalars of the result or the operand, or among the accesses. */
  readonly index: number;
  /** Which operand. */
  readonly operand?: number;
}

/** A scalar or a vector in memory. */
export interface Place {
  /** NO_ID for memory that no variable names. */
  readonly variable: Id;
  /** What the module calls the variable. */
  readonly root: string;
  /** From there to the place, such as `.lights[2].color`. */
  readonly path: string;
  readonly offset: number;
  /** 1 for a scalar. */
  readonly lanes: number;
}

/** The scalars that were read and written, in order. */
export interface Accesses {
  readonly scalars: Scalars;
  /** Indices into `Trace.places`. */
  readonly places: Uint32Array;
  readonly lanes: Uint8Array;
  /** For a read, the invocation whose write it saw. Otherwise UNWRITTEN or IS_WRITE. */
  readonly writers: Int16Array;
  readonly writerPositions: Uint32Array;
  readonly writerIndices: Uint32Array;
}

export const UNWRITTEN = -1;
export const IS_WRITE = -2;

export interface Constant {
  readonly text: string;
  /** Empty for a large one. */
  readonly scalars: readonly ShownScalar[];
}

export interface Trace {
  readonly invocation: number;
  /** How many instructions the invocation ran. The columns hold the first of them, up to a limit. */
  readonly executed: number;
  readonly insts: Uint32Array;
  readonly depths: Uint16Array;
  /** The id that took a value, or 0. At an OpReturnValue it is the call's. */
  readonly results: Uint32Array;
  /** Where each position's entries start in `values` and `accesses`, and where the last one's end. */
  readonly valueStarts: Uint32Array;
  readonly accessStarts: Uint32Array;
  readonly values: Scalars;
  readonly accesses: Accesses;
  readonly places: readonly Place[];
  /** Of the pointers and handles among the scalars. */
  readonly texts: readonly string[];
  readonly types: ReadonlyMap<Id, DataType>;
  /** Those that the instructions named, with specialization applied. */
  readonly constants: ReadonlyMap<Id, Constant>;
  /** For each position at which invocations ran together: their operands that were NaN, infinite or undefined. */
  readonly flawedPeers: ReadonlyMap<number, readonly FollowedScalar[]>;
}

/** A scalar, and where to start asking what made it. */
export interface FollowedScalar extends ShownScalar {
  readonly from?: ScalarRef;
}
