import type { Block } from '../../../ir/handles';

/** A place for which the runs gave no evidence. */
export interface Gap {
  /**
   * A `block` did not run, nor did an instruction that is part of a `change`. A `masked` one was given different
   * values in the two modules without effect. A comparison that differs only for a `tie` met none. A change that is
   * `unproven` made no difference, but on values or ways too few to show that it never does.
   */
  readonly kind: 'block' | 'change' | 'masked' | 'tie' | 'unproven';
  readonly module: 'a' | 'b';
  /** Its name, or else its id. */
  readonly function: string;
  readonly block: Block;
  readonly instruction?: string;
  readonly source?: { readonly file: string; readonly line: number };
}

export const GAP_TITLES: Readonly<Record<Gap['kind'], string>> = {
  block: 'not reached',
  change: 'differs, not reached',
  masked: 'given other values',
  tie: 'no equal operands',
  unproven: 'differs, too little evidence',
};

export function describeGap({ instruction, block, function: func, source }: Gap): string {
  const line = source ? ` (${source.file}:${source.line})` : '';
  return `${instruction ? `${instruction} in ` : ''}block %${block} of function ${func}${line}`;
}
