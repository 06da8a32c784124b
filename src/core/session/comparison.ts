import { longestIncreasingRun } from '../diff/increasing-run';
import type { Inst } from '../ir/handles';
import type { Change } from './models';
import type { Stage } from './stage';

export const NO_ROW = -1;

export const CHANGES: readonly Change[] = ['same', 'added', 'removed', 'changed', 'moved'];

/** The rows for modules of two sessions. An instruction that has moved also has a row at the place that it left. */
export interface Alignment {
  readonly uids: Uint32Array;
  /** Indices into CHANGES. */
  readonly changes: Uint8Array;
  /** The instruction of `before` that stands in each row, or 0. */
  readonly origins: Uint32Array;
}

/** Two stages aligned by uid into one list of rows: all of `after`, and between them what is only in `before`. */
export class Comparison {
  rowCount = 0;
  /** The first row of each run of touched rows. */
  readonly hunks: number[] = [];
  private readonly uids: Uint32Array;
  /** Indices into CHANGES. */
  private readonly changes: Uint8Array;
  private readonly rowByUid: Int32Array;

  constructor(
    readonly before: Stage,
    readonly after: Stage,
    readonly alignment?: Alignment,
  ) {
    const uidLimit = alignment?.uids.reduce((limit, uid) => Math.max(limit, uid + 1), 0);
    this.rowByUid = new Int32Array(uidLimit ?? Math.max(before.uidLimit, after.uidLimit)).fill(NO_ROW);
    this.uids = new Uint32Array(before.size + after.size);
    this.changes = new Uint8Array(this.uids.length);
    if (alignment) alignment.uids.forEach((uid, row) => this.addRow(uid, CHANGES[alignment.changes[row]]));
    else this.alignByUid();
  }

  changeAt(row: number): Change {
    return CHANGES[this.changes[row]];
  }

  uidAt(row: number): number {
    return this.uids[row];
  }

  rowOf(uid: number): number {
    return uid < this.rowByUid.length ? this.rowByUid[uid] : NO_ROW;
  }

  /** The row of an instruction of `after`. */
  rowOfInst(inst: Inst): number {
    return this.rowOf(this.after.uid(inst));
  }

  /** The latest stage that holds a row's instruction. */
  stageAt(row: number): Stage {
    return this.after.inst(this.uids[row]) ? this.after : this.before;
  }

  touchedRows(): number[] {
    const rows: number[] = [];
    for (const start of this.hunks) for (let row = start; this.changes[row]; row++) rows.push(row);
    return rows;
  }

  /** Whether the pass touched a row from `first` to `last`, which are instructions of `after`. */
  isTouched(first: Inst, last: Inst): boolean {
    for (let row = this.rowOfInst(first), end = this.rowOfInst(last); row <= end; row++) {
      if (this.changes[row]) return true;
    }
    return false;
  }

  private alignByUid(): void {
    const { before, after } = this;
    const origins = new Int32Array(after.size + 1);
    let isInOrder = true;
    for (let inst = 1, latest = 0; inst <= after.size; inst++) {
      const origin = (origins[inst] = before.inst(after.uid(inst as Inst)));
      if (origin > latest) latest = origin;
      else if (origin) isInOrder = false;
    }
    let old = 0;
    let inst = 0;
    const addRowsUpTo = (oldEnd: number, end: number): void => {
      while (++old < oldEnd) if (!after.inst(before.uid(old as Inst))) this.addRow(before.uid(old as Inst), 'removed');
      while (++inst < end) addSurvivorOrNew('moved');
    };
    const addSurvivorOrNew = (ifUnchanged: Change): void => {
      const origin = origins[inst] as Inst;
      const change = !origin ? 'added' : after.hasSameWords(inst as Inst, before, origin) ? ifUnchanged : 'changed';
      this.addRow(after.uid(inst as Inst), change);
    };
    const addUnmoved = (unmoved: number): void => {
      addRowsUpTo(origins[unmoved], unmoved);
      addSurvivorOrNew('same');
    };
    // Most steps move nothing.
    if (isInOrder) {
      for (let next = 1; next <= after.size; next++) if (origins[next]) addUnmoved(next);
    } else {
      for (const unmoved of longestIncreasingRun(origins)) addUnmoved(unmoved);
    }
    addRowsUpTo(before.size + 1, after.size + 1);
  }

  private addRow(uid: number, change: Change): void {
    const row = this.rowCount++;
    this.rowByUid[uid] = row;
    this.uids[row] = uid;
    if (change === 'same') return;
    this.changes[row] = CHANGES.indexOf(change);
    if (row === 0 || this.changeAt(row - 1) === 'same') this.hunks.push(row);
  }
}
