import type { Block, Inst } from '../../../ir/handles';
import type { Expression } from '../model/graph';
import type { Lanes } from '../model/lanes';

/** A scalar that a loop hands from one round to the next. After the loop, `symbol` is what the last round began with. */
export interface Carried {
  readonly symbol: Expression;
  readonly first: Expression;
  readonly next: Expression;
}

export interface Loop {
  readonly inst: Inst;
  readonly isEntered: Expression;
  readonly repeats: Expression;
  readonly carried: readonly Carried[];
}

/** Where behaviour is undefined, or may be for all that is known. The second module may have only those of the first. */
export interface Hazard {
  readonly kind: 'fault' | 'access' | 'branch' | 'claim';
  readonly inst: Inst;
  readonly when: Expression;
}

/** What one execution of an instruction got from memory. */
export interface Read {
  readonly inst: Inst;
  readonly path: Expression;
  readonly lanes: Lanes;
}

/** Masks of the fast-math flags and their like: those that any instruction with this result has, and that all have. */
export interface Liberties {
  readonly inst: Inst;
  readonly some: number;
  readonly all: number;
}

/** What one entry point does, for any input. */
export class Summary {
  /** Whether it comes to an end, and what it has done by then. */
  ends!: Expression;
  history!: Expression;
  /** False if a loop was unrolled and had not surely ended. */
  isComplete = true;
  readonly loops: Loop[] = [];
  readonly hazards: Hazard[] = [];
  readonly reads: Read[] = [];
  readonly liberties = new Map<Expression, Liberties>();
  /** The conditions under which each block runs. */
  readonly paths = new Map<Block, Expression[]>();
  /** The instruction that added each entry to the history. */
  readonly events = new Map<Expression, Inst>();
}
