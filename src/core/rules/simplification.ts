import type { Editor } from '../ir/editor';
import type { Id, Inst } from '../ir/handles';
import type { Rule } from '../ir/journal';
import type { Code } from '../semantics/codes';
import type { Constant } from '../semantics/constants/folder';
import type { Op } from '../spirv/generated/enums';
import type { Matcher } from './matcher';

/** An instruction that does not exist yet. Its literal operands are plain numbers. */
export interface Expression {
  readonly op: Op;
  readonly type: Id | Declaration;
  readonly args: readonly (Term | number)[];
  /** Where it must stand, if not in the place of the instruction that it replaces. */
  readonly before?: Inst;
}

/** Finds or declares a global, once the rewrite is certain. */
export type Declaration = (editor: Editor) => Id;

/** A value that a rule proposes. An id of an integer type may differ in sign from what it replaces. */
export type Term = Id | Constant | Expression | Declaration;

/** Why a rule that matched was not applied. `because` completes a sentence. */
export interface Obstacle {
  readonly name: string;
  readonly because: string;
}

/** Falsy where the rule does not match. */
export type Outcome = Term | Obstacle | undefined;

/** What can be told at a glance of the instructions that a rule fits. */
export interface Prefilter {
  /** It fits only where an operand is a constant, which spares most instructions the attempt. */
  readonly takesConstant?: boolean;
  /** Likewise, it fits only where an operand is the result of one of these. */
  readonly takesResultOf?: readonly Op[];
}

/**
 * A rule only describes its result; the rewriter decides whether that is allowed, and makes the edits. To reach a
 * fixed point, each rule must leave fewer instructions, or as many with simpler opcodes or earlier operands.
 */
export interface Simplification extends Rule, Prefilter {
  readonly codes: readonly Code[];
  /** On a rule that rearranges float arithmetic: the fast-math flags that it relies on, if any. */
  readonly needs?: number;
  readonly match: (m: Matcher, inst: Inst) => Outcome;
}

export function isExpression(term: Term | number): term is Expression {
  return typeof term === 'object' && 'op' in term;
}

export function declaration(op: Op, type: Id, ...args: (number | Declaration)[]): Declaration {
  return (editor) => {
    const words = args.map((arg) => (typeof arg === 'number' ? arg : arg(editor)));
    return editor.declare(op, type, words);
  };
}

export function expression(op: Op, type: Id | Declaration, ...args: (Term | number)[]): Expression {
  return { op, type, args };
}
