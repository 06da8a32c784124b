import type { ScalarType } from '../shader/types';
import type { Literal } from './literals';

/** One scalar that a shader reads, or a run of them in a buffer. */
export interface InputValue {
  /** Its place, in terms that any two modules share, such as `location 1 component 0` or `set 0 binding 2`. */
  readonly at: string;
  /** In bytes, within a buffer. */
  readonly offset?: number;
  /** Without it, the value holds for every invocation. */
  readonly invocation?: number;
  /** What the module calls it. Only for the reader. */
  readonly name?: string;
  readonly type: ScalarType;
  readonly value: Literal | readonly Literal[];
}
