import type { Func, Id, Inst } from '../../../ir/handles';

export type SourceTokenKind =
  | 'keyword'
  | 'type'
  | 'name'
  | 'member'
  | 'function'
  /** A variable or a function of GLSL itself. */
  | 'builtin'
  /** What GLSL has no word for. Its name starts with two underscores. */
  | 'intrinsic'
  | 'number'
  | 'string'
  | 'operator'
  | 'punctuation'
  | 'space'
  | 'label'
  | 'comment'
  | 'directive';

/** The texts of a line's tokens, joined as they are, give the line. */
export interface SourceToken {
  readonly kind: SourceTokenKind;
  readonly text: string;
  /** The instruction that it is part of, or NO_INST. For a name or a constant, the one that uses it. */
  readonly inst: Inst;
  /** For a name, a type or a constant, the instruction that defines it. Otherwise NO_INST. */
  readonly def: Inst;
}

export interface SourceLine {
  /** Levels of indentation, which `text` and the tokens leave out. */
  readonly depth: number;
  readonly text: string;
  /** The instruction that the line stands for. Several lines may share one, as `if`, `else` and `}` do. */
  readonly inst: Inst;
  /** For a line that opens a range that can be folded, how many of the following lines folding hides. Otherwise 0. */
  readonly foldLength: number;
  /** Made on each call. */
  tokens(): SourceToken[];
}

/** The declarations, or one function. Later edits to the module do not change it. */
export interface SourcePart {
  /** NO_ID for the declarations. */
  readonly func: Func;
  readonly lines: readonly SourceLine[];
  /** The index of the line that shows an instruction, or stands where it has no text. -1 for one of another part. */
  lineOf(inst: Inst): number;
}

export interface DecompileOptions {
  /** The entry point that becomes `main`. By default the first. */
  readonly entry?: string;
  /** Names that last from step to step, such as `Printer.name`, in place of OpName's. A number counts as no name. */
  readonly nameOf?: (id: Id) => string | undefined;
}

export interface ExpressionOptions extends DecompileOptions {
  /** How many levels of operands are written out before names take their place. By default 2. */
  readonly depth?: number;
}

/** One row of a diff. `before` and `after` index the lines of each side, and are -1 where it has none. */
export interface SourceDiffRow {
  readonly change: 'same' | 'added' | 'removed' | 'changed';
  readonly before: number;
  readonly after: number;
}

/** In a changed line: `old` is only in the line before, and `new` only in the line after. */
export interface EditedToken extends SourceToken {
  readonly edit?: 'old' | 'new';
}

/** Follows its module through edits. A part is made when it is asked for, and is the same object until it may differ. */
export interface ModuleSource {
  /** NO_ID for the declarations, and then the functions, each after those that it calls. */
  parts(): readonly Func[];
  /** `ir.functionOf(inst)` tells the part of an instruction. */
  part(func: Func): SourcePart;
  /** The whole module as one file, in which what the functions need is declared once, at the top. */
  lines(): readonly SourceLine[];
  text(): string;
}
