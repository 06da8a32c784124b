import type { Box, Change, CodeToken, FlowEdge } from '../../../core/session/models';

/** A graph, as the three formats take it. */
export interface Drawing {
  readonly title: string;
  readonly flow: 'down' | 'right';
  /** Around loops. */
  readonly frames: readonly Box[];
  readonly nodes: readonly DrawnNode[];
  readonly edges: readonly DrawnEdge[];
  /** From the top of a node to the middle of its title, and of its first line; then from line to line. */
  readonly spacing: { readonly title: number; readonly firstLine: number; readonly line: number };
  /** The uids of the node that holds the selection, and of the selected instruction. */
  readonly selection?: { readonly node: number | undefined; readonly line: number | undefined };
}

/** The part of a graph that a picture shows, in the graph's units. */
export interface Sheet {
  readonly region: Box;
  readonly hasText: boolean;
}

/** A picture is folded as the view is. Without a sheet, the drawing is for other tools, and has every node. */
export type Draw = (sheet: Sheet | undefined) => Drawing | Promise<Drawing>;

export interface DrawnNode extends Box {
  readonly uid: number;
  readonly title: string;
  readonly note: string;
  readonly change: Change;
  readonly lines: readonly DrawnLine[];
}

export interface DrawnLine {
  readonly uid?: number;
  /** With one, the line has a column for its sign. */
  readonly change?: Change;
  readonly tokens: readonly CodeToken[];
}

export interface DrawnEdge {
  /** Indices of nodes. */
  readonly from: number;
  readonly to: number;
  readonly kind: FlowEdge['kind'];
  readonly bounds: Box;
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
