import { longestIncreasingRun } from '../diff/increasing-run';
import type { Inst } from '../ir/handles';
import type { Change } from './models';
import type { Edits } from './replay';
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
  const edited = edits && ([...edits.keys()] as Inst[]);
  const moved = edits ? movedBy(edits, before, after) : movedAmong(after.ir.instructions(), before);
  const held = (stage: Stage): Inst[] =>
    edited
      ? stage.inFileOrder([...new Set([...edited, ...moved])].filter((uid) => stage.inst(uid)))
      : stage.ir.instructions();
  const lost = held(before).filter((uid) => !after.inst(uid));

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
  for (const uid of held(after)) {
    const isKept = before.inst(uid) && after.replay.hasSameWords(uid, before.replay);
    if (isKept && !moved.has(uid)) continue;
    const place = after.order.placeOf(uid);
    addLostBefore(place);
    add(place, uid, isKept ? 'moved' : before.inst(uid) ? 'changed' : 'added');
  }
  addLostBefore(Infinity);
  return alignment;
}

/** The fewest of a run of the later stage that must have moved. */
function movedAmong(run: readonly Inst[], before: Stage): Set<Inst> {
  const origins = run.map((uid) => before.order.placeOf(uid));
  for (const index of longestIncreasingRun(origins)) origins[index] = 0;
  return new Set(run.filter((_, index) => origins[index]));
}

function movedBy(edits: Edits, before: Stage, after: Stage): Set<Inst> {
  let [first, last] = [Infinity, 0];
  for (const [uid, isDisplaced] of edits) {
    const places = [before, after].map(({ order }) => order.placeOf(uid as Inst));
    if (isDisplaced && !places.includes(0)) [first, last] = [Math.min(first, ...places), Math.max(last, ...places)];
  }
  // No other instruction has shifted by more places than there are edits.
  const run: Inst[] = [];
  let uid = after.order.at(Math.max(1, first - edits.size));
  for (; uid && run.length <= last - first + 2 * edits.size; uid = after.ir.next(uid)) run.push(uid);
  return movedAmong(run, before);
}
