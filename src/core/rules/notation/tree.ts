// A rule as the matcher, the solver and the page read it. docs/development.md has the notation.
import { FPFastMathMode } from '../../spirv/generated/enums';
import type { NamedFunction } from './functions';
import type { Opcode } from './opcodes';

interface Placed {
  /** Counted from 1, in the line as it was written. */
  readonly column: number;
  /** In a pattern, `r=(…)` and `K=0` name a value for the result and the conditions. */
  readonly name?: string;
}

/** `x` is any value, and `K` any constant, whose components may differ. One name is one value throughout a line. */
export interface Name extends Placed {
  readonly kind: 'variable' | 'constant';
  readonly name: string;
}

/**
 * The same in every component: `true`, `false`, or a number, which wraps to the width of an integer and is rounded to
 * that of a float. Only in a pattern: `+-0`, a float zero of either sign in each component, and `undef`, an OpUndef.
 */
export interface Literal extends Placed {
  readonly kind: 'literal';
  readonly text: string;
}

/** Outside the pattern, one on constants alone is evaluated, and the rule declines if its result is undefined or a NaN. */
export interface Operation extends Placed {
  readonly kind: 'operation';
  readonly opcode: Opcode;
  readonly operands: readonly Node[];
  /** `:once`: an instruction of its own that nothing else uses. That bears on profit, never on truth. */
  readonly isOnce: boolean;
}

export interface Call extends Placed {
  readonly kind: 'call';
  readonly callee: NamedFunction;
  readonly operands: readonly Node[];
}

export type Node = Name | Literal | Operation | Call;

/** One choice of opcodes in a line. */
export interface PatternRule {
  readonly name: string;
  /** As written, such as `int` or `f16,f32`. */
  readonly types: string;
  /** Keys of `FLAGS`. */
  readonly flags: readonly string[];
  readonly pattern: Operation;
  readonly result: Node;
  /** Predicates, all of which must hold. */
  readonly conditions: readonly Call[];
  readonly reason: string | undefined;
}

/** A float rule is kept from precise code and from execution modes that fix how floats behave, unless it has this. */
export const ANY_MODE = 'AnyMode';

export const FLAGS: ReadonlyMap<string, FPFastMathMode> = new Map([
  ['NotNaN', FPFastMathMode.NotNaN],
  ['NotInf', FPFastMathMode.NotInf],
  ['NSZ', FPFastMathMode.NSZ],
  ['AllowRecip', FPFastMathMode.AllowRecip],
  ['AllowContract', FPFastMathMode.AllowContract],
  ['AllowReassoc', FPFastMathMode.AllowReassoc],
  ['AllowTransform', FPFastMathMode.AllowTransform],
  [ANY_MODE, FPFastMathMode.None],
]);

/** Whether it rounds differently, and so holds only over the reals. Any other is exact in IEEE arithmetic under its flags. */
export function reassociates({ flags }: PatternRule): boolean {
  return flags.some((flag) => flag.startsWith('Allow'));
}

/** A node and all below it, each before its operands. */
export function nodesOf(node: Node): Node[] {
  return 'operands' in node ? [node, ...node.operands.flatMap(nodesOf)] : [node];
}

/** Whether a node outside the pattern is known when the rule is applied. */
export function isComputed(node: Node): boolean {
  return node.kind === 'operation' ? node.operands.every(isComputed) : node.kind !== 'variable';
}
