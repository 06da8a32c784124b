// Decompiled source, as the views show it. Instructions go by uid.
import type { SourceTokenKind } from '../../../core/tools/decompile/text/model';

export interface LinkedToken {
  readonly kind: SourceTokenKind;
  readonly text: string;
  /** The instruction that it is part of. */
  readonly uid?: number;
  /** For a name, a type or a constant, the instruction that defines it. */
  readonly def?: number;
  /** Whether the other side of a change lacks it. */
  readonly isEdited?: true;
}

export interface LinkedLine {
  /** From 1. */
  readonly number: number;
  readonly depth: number;
  readonly tokens: readonly LinkedToken[];
}

/** A value on both sides of a step, in GLSL. It has no `before` if the step made it, and no `after` if it is gone. */
export interface ExpressionChange {
  readonly before?: string;
  readonly after?: string;
}
