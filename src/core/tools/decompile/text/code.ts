import { NO_INST, type Inst } from '../../../ir/handles';
import type { SourceTokenKind } from './model';

/** How tightly an expression binds. */
export enum Level {
  Assignment,
  Choice,
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Order,
  Shift,
  Sum,
  Product,
  Unary,
  Atom,
}

/** GLSL computes at the highest precision among the operands. Literals and booleans have none. */
export enum Precision {
  None,
  Medium,
  High,
}

export type Scalar = 'float' | 'int' | 'uint' | 'bool';

/** Where GLSL sees memory otherwise than SPIR-V does. */
export interface View {
  /** The type that GLSL gives a built-in. */
  readonly scalar?: Scalar;
  /** A built-in that SPIR-V has as an array by itself, and GLSL as this member of each vertex. */
  readonly member?: Code;
  /** A block, or an array of them: it has members, but is no value. */
  readonly isBlock?: boolean;
  /** An array whose length GLSL does not let a shader state. */
  readonly isUnsized?: boolean;
  /** Its members go by their own names. */
  readonly isAnonymous?: boolean;
}

/** A local variable of the text. Where it is declared follows from where it is mentioned. */
export interface Variable {
  readonly inst: Inst;
  /** Such as `precise float a[2]`. */
  readonly declaration: () => Code;
  /** Whether it may carry a value from one round of a loop to the next. */
  readonly persists: boolean;
  /** For whoever is placing the declarations, its number among the variables that have been mentioned. */
  number: number;
}

/** A string is split into tokens only when they are asked for, and never holds text from the module. */
export type Part = Code | string;

const NO_PARTS: readonly Part[] = [];

/** A piece of source: one token, or a sequence of parts. */
export class Code {
  /** What its tokens belong to, unless a part knows better. */
  inst = NO_INST;
  def = NO_INST;
  precision = Precision.None;
  hasVariables = false;
  variable: Variable | undefined = undefined;
  view: View | undefined = undefined;
  /** What it is made of, where a user may write it more simply: an operator, `cast`, `splat` or `swizzle`. */
  form = '';
  left: Code | undefined = undefined;
  right: Code | undefined = undefined;

  constructor(
    readonly text: string,
    readonly parts: readonly Part[],
    readonly level: Level,
    readonly kind: SourceTokenKind | undefined,
  ) {}

  madeOf(form: string, left: Code, right?: Code): this {
    this.form = form;
    this.left = left;
    this.right = right;
    return this;
  }

  at(precision: Precision): this {
    this.precision = precision;
    return this;
  }
}

export function token(kind: SourceTokenKind, text: string, def = NO_INST, level = Level.Atom): Code {
  const code = new Code(text, NO_PARTS, level, kind);
  code.def = def;
  return code;
}

export function join(parts: readonly Part[], level = Level.Atom): Code {
  let text = '';
  let precision = Precision.None;
  let hasVariables = false;
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    if (typeof part === 'string') text += part;
    else {
      text += part.text;
      if (part.precision > precision) precision = part.precision;
      hasVariables ||= part.hasVariables;
    }
  }
  const code = new Code(text, parts, level, undefined);
  code.precision = precision;
  code.hasVariables = hasVariables;
  return code;
}

/** The same text as another object, whose fields may be set. */
export function alias(code: Code): Code {
  const copy = join([code], code.level);
  copy.view = code.view;
  copy.variable = code.variable;
  return code.left ? copy.madeOf(code.form, code.left, code.right) : copy;
}

export function owned(code: Code, inst: Inst): Code {
  const own = code.inst || code.def || code.kind ? alias(code) : code;
  own.inst = inst;
  return own;
}

export function separated(items: readonly Part[], separator = ', '): Part[] {
  const parts: Part[] = [];
  for (const item of items) {
    if (parts.length > 0) parts.push(separator);
    parts.push(item);
  }
  return parts;
}

export function call(name: Part, args: readonly Part[]): Code {
  const parts = [name, '('];
  for (let i = 0; i < args.length; i++) {
    if (i > 0) parts.push(', ');
    parts.push(args[i]);
  }
  parts.push(')');
  return join(parts);
}

export function comment(text: string): Code {
  return token('comment', text);
}

const unvisited: Code[] = [];

/** Calls `visit`, which must not call this in turn, for each mention of a local variable. */
export function visitVariables(code: Code, visit: (variable: Variable) => void): void {
  if (!code.hasVariables) return;
  for (let next: Code | undefined = code; next; next = unvisited.pop()) {
    const { variable, parts } = next;
    if (variable) visit(variable);
    for (let i = 0; !variable && i < parts.length; i++) {
      const part = parts[i];
      if (typeof part !== 'string' && part.hasVariables) unvisited.push(part);
    }
  }
}

export function mentions(code: Code, variable: Variable): boolean {
  let isFound = false;
  visitVariables(code, (each) => (isFound ||= each === variable));
  return isFound;
}

/** Whether one does for the other. */
export function isSameCode(first: Code, second: Code): boolean {
  const fields = ['text', 'kind', 'level', 'inst', 'def', 'precision', 'variable', 'form'] as const;
  const viewOf = ({ view }: Code): string | undefined => view && JSON.stringify({ ...view, member: view.member?.text });
  const pending: [Part, Part][] = [[first, second]];
  for (const [a, b] of pending) {
    if (a === b) continue;
    if (typeof a === 'string' || typeof b === 'string' || a.parts.length !== b.parts.length) return false;
    if (fields.some((field) => a[field] !== b[field]) || viewOf(a) !== viewOf(b)) return false;
    for (const [index, part] of a.parts.entries()) pending.push([part, b.parts[index]]);
  }
  return true;
}
