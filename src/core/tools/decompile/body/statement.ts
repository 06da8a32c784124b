import type { Inst } from '../../../ir/handles';
import { join, type Code, type Variable } from '../text/code';
import type { Line } from '../text/part';
import { assignment } from '../text/syntax';

/** An expression and a semicolon. */
export interface Simple {
  readonly kind: 'simple';
  readonly inst: Inst;
  readonly code: Code;
  /** If it is an assignment. */
  readonly target?: Code;
  readonly value?: Code;
  /** It gives a constant to a variable that nothing needs before, so it may be done sooner. */
  isPreset: boolean;
  /** Kept for the steps that leave it alone: the variables that it reads, and its line without and with a declaration. */
  variables: Variable[] | undefined;
  line: Line | undefined;
  declaringLine: Line | undefined;
}

/** A `jump` gets a semicolon, and a `note`, such as a label or a comment, does not. */
export interface Plain {
  readonly kind: 'jump' | 'note';
  readonly inst: Inst;
  readonly code: Code;
}

/** Has no text, but asks for its variable to be declared by then. */
export interface Mention {
  readonly kind: 'mention';
  readonly code: Code;
}

export interface IfLines {
  readonly prefix: string;
  readonly depth: number;
  /** Those of the condition. */
  readonly variables: readonly Variable[];
  readonly head: Line;
  readonly isOneLine: boolean;
  middle: Line | undefined;
  end: Line | undefined;
}

export interface If {
  readonly kind: 'if';
  readonly inst: Inst;
  /** Such as `[[flatten]] `. */
  readonly attribute: string;
  condition: Code;
  then: Statement[];
  otherwise: Statement[];
  /** Kept for the steps that leave it alone. */
  written?: IfLines | undefined;
}

export interface Loop {
  readonly kind: 'loop';
  readonly inst: Inst;
  readonly attribute: string;
  body: Statement[];
  /** With `isTestedLast`, it is a do-while. */
  condition?: Code;
  isTestedLast: boolean;
  start?: Simple;
  steps: Simple[];
  /** What runs before each round but the first, where that is too much for the head of a `for`. */
  between?: { readonly flag: Code; readonly statements: Statement[] };
}

export interface Case {
  readonly labels: Code[];
  readonly body: Statement[];
}

export interface Switch {
  readonly kind: 'switch';
  readonly inst: Inst;
  readonly selector: Code;
  readonly cases: Case[];
}

/** Stands for several, or for none, so that the places of the others in their list do not change. */
export interface Sequence {
  readonly kind: 'sequence';
  readonly statements: readonly Statement[];
}

export interface Disabled {
  readonly kind: 'disabled';
  readonly statements: readonly Statement[];
}

export type Statement = Simple | Plain | Mention | If | Loop | Switch | Sequence | Disabled;

export const BREAK = join(['break']);
export const NOTHING: Sequence = { kind: 'sequence', statements: [] };

class Assignment implements Simple {
  readonly kind = 'simple';
  isPreset = false;
  variables = undefined;
  line = undefined;
  declaringLine = undefined;

  constructor(
    readonly inst: Inst,
    readonly target: Code,
    readonly value: Code,
  ) {}

  /** Not kept, since most become declarations, which do not need it. */
  get code(): Code {
    return assignment(this.target, this.value);
  }
}

export function assign(inst: Inst, target: Code, value: Code): Simple {
  return new Assignment(inst, target, value);
}

export function evaluate(inst: Inst, code: Code): Simple {
  return {
    kind: 'simple',
    inst,
    code,
    target: undefined,
    value: undefined,
    isPreset: false,
    variables: undefined,
    line: undefined,
    declaringLine: undefined,
  };
}

export function isJump(statement: Statement | undefined, text: string): statement is Plain {
  return statement?.kind === 'jump' && statement.code.text === text;
}
