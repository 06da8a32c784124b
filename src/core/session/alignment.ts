import { longestIncreasingRun } from '../diff/increasing-run';
import type { Inst } from '../ir/handles';
import type { Change } from './models';
import type { Edits } from '../ir/replay';
import type { Stage } from './stage';

/** The rows that are not the same in two stages, in order. Between them stands the rest of the later stage. */
export interface Alignment {
  readonly rows: number[];
  readonly uids: number[];
  readonly changes: Change[];
}

/** Given the edits between the stages, it looks at no other instruction but those that a move passed. */
export function alignByUid(before: Stage, after: Stage, edits?: Edits): Alignment {
  const alignment: Alignment = { rows: [], uids: [], changes: [] };
  if (before === after) return alignment;
  const moved = edits ? movedBy(edits, before, after) : movedAmong(after.snapshot().uids, before);
  const edited = edits && [...new Set([...edits.keys(), ...moved])];
  const select = (stage: Stage, test: (uid: number) => boolean): Inst[] =>
    stage.inFileOrder(
      (edited?.filter((uid) => stage.inst(uid) && test(uid)) ?? stage.snapshot().uids.filter(test)) as Iterable<Inst>,
    );
  const isKept = (uid: number): boolean => before.replay.has(uid) && after.replay.hasSameWords(uid, before.replay);
  const lost = select(before, (uid) => !after.inst(uid));

  // What is lost follows the last instruction before it that has stayed in place.
  const anchors: number[] = [];
  for (const [index, uid] of lost.entries()) {
    let previous = before.ir.previous(uid);
    while (moved.has(previous)) previous = before.ir.previous(previous);
    anchors.push(previous === lost[index - 1] ? anchors[index - 1] : after.order.placeOf(previous));
  }

  let lostCount = 0;
  const add = (place: number, uid: Inst, change: Change): void => {
    alignment.rows.push(place + lostCount - 1);
    alignment.uids.push(uid);
    alignment.changes.push(change);
  };
  const addLostBefore = (place: number): void => {
    for (; anchors[lostCount] < place; lostCount++) add(anchors[lostCount] + 1, lost[lostCount], 'removed');
  };
  for (const uid of select(after, (each) => !isKept(each) || moved.has(each))) {
    const place = after.order.placeOf(uid);
    addLostBefore(place);
    add(place, uid, isKept(uid) ? 'moved' : before.inst(uid) ? 'changed' : 'added');
  }
  addLostBefore(Infinity);
  return alignment;
}

/** The fewest of a run of the later stage that must have moved. */
function movedAmong(run: Uint32Array, before: Stage): Set<number> {
  const origins = run.map((uid) => before.order.placeOf(uid as Inst));
  for (const index of longestIncreasingRun(origins)) origins[index] = 0;
  return new Set(run.filter((_, index) => origins[index]));
}

function movedBy(edits: Edits, before: Stage, after: Stage): Set<number> {
  let [first, last] = [Infinity, 0];
  for (const [uid, isDisplaced] of edits) {
    const places = [before, after].map(({ order }) => order.placeOf(uid as Inst));
    if (isDisplaced && !places.includes(0)) [first, last] = [Math.min(first, ...places), Math.max(last, ...places)];
  }
  // No other instruction has shifted by more places than there are edits.
  const run: Inst[] = [];
  let uid = after.order.at(Math.max(1, first - edits.size));
  for (; uid && run.length <= last - first + 2 * edits.size; uid = after.ir.next(uid)) run.push(uid);
  return movedAmong(Uint32Array.from(run), before);
}
