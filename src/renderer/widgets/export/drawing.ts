import type { Box, Change, CodeToken, FlowEdge } from '../../../core/session/models';

/** A whole graph, as the three formats take it. */
export interface Drawing {
  readonly title: string;
  readonly bounds: Box;
  readonly flow: 'down' | 'right';
  /** Around loops. */
  readonly frames: readonly Box[];
  readonly nodes: readonly DrawnNode[];
  readonly edges: readonly DrawnEdge[];
  /** From the top of a node to the middle of its title, and of its first line; then from line to line. */
  readonly spacing: { readonly title: number; readonly firstLine: number; readonly line: number };
}

export interface DrawnNode extends Box {
  readonly title: string;
  readonly note: string;
  readonly change: Change;
  readonly lines: readonly DrawnLine[];
}

export interface DrawnLine {
  /** With one, the line has a column for its sign. */
  readonly change?: Change;
  readonly tokens: readonly CodeToken[];
}

export interface DrawnEdge {
  /** Indices of nodes. */
  readonly from: number;
  readonly to: number;
  readonly kind: FlowEdge['kind'];
  /** Path data. */
  readonly line: string;
  readonly head?: string;
  readonly label?: { readonly text: string; readonly x: number; readonly y: number };
}

export function plainLine(text: string): DrawnLine {
  return { tokens: [{ kind: 'result', text }] };
}

/** Neither XML nor DOT can hold every character that a name can. */
export function printable(text: string): string {
  return text.replace(/[\p{Control}\p{Surrogate}\p{Noncharacter_Code_Point}]/gu, '\ufffd');
}
