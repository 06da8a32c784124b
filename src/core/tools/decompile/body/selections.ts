// Lets an `if` that no edit has reached stand as it was, with all that is nested in it.
import type { Block } from '../../../ir/handles';
import type { Run, Runs } from './runs';
import type { Statement } from './statement';

/** The runs between a header and its merge block, and what a `break` among them leads to. */
interface Extent {
  readonly size: number;
  readonly merge: Block;
  readonly breakTarget: Block;
}

export interface KeptSelection extends Extent {
  readonly round: number;
  readonly statement: Statement;
}

/** A selection that is being written. */
export class OpenSelection {
  private writtenCount = 0;
  private isSelfContained = true;

  constructor(
    private readonly header: Run,
    private readonly extent: Extent,
    private readonly outer: OpenSelection | undefined,
  ) {}

  /** The earlier statement, if it still holds. Its runs are then taken. */
  reuse({ all }: Runs, isTaken: Uint8Array): Statement | undefined {
    const { index, text } = this.header;
    const { size, merge, breakTarget } = this.extent;
    const kept = text!.selection;
    if (kept?.size !== size || kept.merge !== merge || kept.breakTarget !== breakTarget) return undefined;
    for (let at = index + 1; at <= index + size; at++)
      if (all[at].text!.round > kept.round || isTaken[all[at].head]) return undefined;
    for (let at = index + 1; at <= index + size; at++) isTaken[all[at].head] = 1;
    if (this.outer) this.outer.writtenCount += size;
    return kept.statement;
  }

  noteWritten({ index }: Run): void {
    this.writtenCount++;
    if (index <= this.header.index || index > this.header.index + this.extent.size) this.noteOutsideEffect();
  }

  /** Writing it does more than make its statement, so it must be written each time. */
  noteOutsideEffect(): void {
    this.isSelfContained = false;
  }

  /** After those within it. */
  finish(statement: Statement, round: number): void {
    const { header, extent, outer } = this;
    const isKept = this.isSelfContained && this.writtenCount === extent.size;
    header.text!.selection = isKept ? { ...extent, round, statement } : undefined;
    if (!isKept) outer?.noteOutsideEffect();
    else if (outer) outer.writtenCount += extent.size;
  }
}
