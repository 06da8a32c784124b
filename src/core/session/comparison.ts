import type { Block, Inst } from '../ir/handles';
import { Op } from '../spirv/generated/enums';
import { alignByUid, type Alignment } from './alignment';
import type { Change } from './models';
import { countBelow } from '../ir/order';
import type { Stage } from './stage';

export const NO_ROW = -1;

/**
 * Two stages as one list of rows: all of `after`, and between them what is only in `before`. It holds only the rows that
 * differ, so it takes no longer to make than they do.
 */
export class Comparison {
  readonly rowCount: number;
  /** The first row of each run of touched rows. */
  readonly hunks: readonly number[];
  readonly touchedRows: readonly number[];
  /** Those that `after` has nothing in. */
  private readonly lostRows: number[] = [];
  private readonly lostRowByUid = new Map<number, number>();
  private blockChanges: Map<Block, Change> | undefined;
  private labelsLost: Map<number, Inst[]> | undefined;
  private unchanged: Comparison | undefined;

  constructor(
    readonly before: Stage,
    readonly after: Stage,
    readonly alignment: Alignment = alignByUid(before, after),
    /** By row, the place in `before` of what stands in it, where the two are shown side by side. */
    readonly origins?: Uint32Array,
  ) {
    const { rows, uids } = alignment;
    for (const [index, uid] of uids.entries()) {
      if (after.inst(uid)) continue;
      this.lostRows.push(rows[index]);
      this.lostRowByUid.set(uid, rows[index]);
    }
    this.rowCount = after.order.size + this.lostRows.length;
    this.touchedRows = rows;
    this.hunks = rows.filter((row, index) => rows[index - 1] !== row - 1);
  }

  changeAt(row: number): Change {
    const index = this.touchedBefore(row);
    return this.touchedRows[index] === row ? this.alignment.changes[index] : 'same';
  }

  uidAt(row: number): number {
    const { lostRows } = this;
    const lost = countBelow(lostRows.length, (index) => lostRows[index], row);
    return lostRows[lost] === row ? this.alignment.uids[this.touchedBefore(row)] : this.after.order.at(row - lost + 1);
  }

  rowOf(uid: number): number {
    const { lostRows } = this;
    const place = this.after.order.placeOf(uid as Inst);
    if (!place) return this.lostRowByUid.get(uid) ?? NO_ROW;
    return place - 1 + countBelow(lostRows.length, (index) => lostRows[index] - index, place);
  }

  /** The latest stage that holds a row's instruction. */
  stageAt(row: number): Stage {
    return this.after.inst(this.uidAt(row)) ? this.after : this.before;
  }

  /** The first touched row at or below one. */
  touchedFrom(row: number): number | undefined {
    return this.touchedRows.at(this.touchedBefore(row));
  }

  /** Whether a row from `first` to `last` is touched. */
  isTouched(first: Inst, last: Inst): boolean {
    return this.touchedRows[this.touchedBefore(this.rowOf(first))] <= this.rowOf(last);
  }

  /** The blocks of `after` that are not the same. */
  get changedBlocks(): ReadonlyMap<Block, Change> {
    return (this.blockChanges ??= this.findBlockChanges());
  }

  changeOf(block: Block): Change {
    return this.changedBlocks.get(block) ?? 'same';
  }

  /** The block of `after` that holds a row. For what is gone, that is the block that is left where it stood. */
  blockAt(row: number): Block {
    const { lostRows, after } = this;
    const place = row + 1 - countBelow(lostRows.length, (index) => lostRows[index], row + 1);
    return after.ir.blockOf(after.order.at(place));
  }

  /** By the uid of a function, the labels that only `before` has, in order. */
  get lostLabels(): ReadonlyMap<number, readonly Inst[]> {
    return (this.labelsLost ??= this.findLostLabels());
  }

  /** `before` by itself, for drawing the blocks and listing the functions that `after` lacks. */
  get beforeAlone(): Comparison {
    return (this.unchanged ??= new Comparison(this.before, this.before));
  }

  private findLostLabels(): Map<number, Inst[]> {
    const { before } = this;
    const labels = new Map<number, Inst[]>();
    for (const uid of this.lostRowByUid.keys()) {
      const inst = before.inst(uid);
      if (before.ir.op(inst) !== Op.Label) continue;
      const functionUid = before.uidOf(before.ir.functionOf(inst));
      if (!labels.has(functionUid)) labels.set(functionUid, []);
      labels.get(functionUid)!.push(inst);
    }
    return labels;
  }

  private touchedBefore(row: number): number {
    const { touchedRows } = this;
    return countBelow(touchedRows.length, (index) => touchedRows[index], row);
  }

  private findBlockChanges(): Map<Block, Change> {
    const { ir, order } = this.after;
    const { rows, uids, changes } = this.alignment;
    const blocks = new Map<Block, Change>();
    let lost = 0;
    for (const [index, uid] of uids.entries()) {
      const own = this.after.inst(uid);
      // A lost row belongs to the block that goes on after it.
      const inst = own || order.at(rows[index] - lost++ + 1);
      const isLabel = ir.op(inst) === Op.Label;
      if (blocks.has(ir.blockOf(inst)) || (isLabel && !own)) continue;
      blocks.set(ir.blockOf(inst), isLabel && changes[index] === 'added' ? 'added' : 'changed');
    }
    return blocks;
  }
}
