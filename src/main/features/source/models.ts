// What the Source view shows. Files are numbered alike at every moment of a session, and instructions go by uid.
import type { SourcePlace } from '../../../core/analysis/source/source-files';

export type Syntax = 'glsl' | 'hlsl' | 'wgsl' | 'rust' | 'c';

export interface SourceOutline {
  readonly syntax: Syntax;
  /** Empty if the input has neither source nor lines. */
  readonly files: readonly { readonly name: string; readonly isAmbiguous: boolean }[];
  /** The one that holds the entry point. */
  readonly mainFile: number;
}

/** Counts of instructions. */
export interface Cost {
  readonly now: number;
  /** Before the pass or step that is shown. */
  readonly before: number;
  readonly input: number;
}

export interface LineCost extends Cost {
  readonly line: number;
  /** Its first instruction; if it has none left, the first that it had. */
  readonly uid: number;
}

export interface SourceCosts {
  /** False once a pass has stripped the lines, when a cost of nothing means nothing. */
  readonly hasLines: boolean;
  /** For each file. */
  readonly totals: readonly Cost[];
  /** The lines of one file that have or had a cost, in order. */
  readonly lines: readonly LineCost[];
}

/** The source line of an instruction, and all else that came from that line. */
export interface SourceLink extends SourcePlace {
  /** False if the instruction has no line, and this is a neighbour's. */
  readonly isExact: boolean;
  readonly instructions: readonly number[];
  readonly blocks: readonly number[];
}
