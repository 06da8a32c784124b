import { diffModules, type ModuleDiff } from '../diff/diff';
import type { Snapshot } from '../ir/snapshot';
import { HeaderWord } from '../spirv/binary';
import type { Alignment } from './alignment';

export interface Sides<Value> {
  readonly a: Value;
  readonly b: Value;
}

/**
 * Two modules of different sessions, made to look like two stages of one: counterparts share a uid and an id. The uids
 * derive from the sessions' own, so they last from one aligned pass to the next.
 */
export interface MatchedModules extends Sides<Snapshot> {
  /** An instruction that has moved also has a row at the place that it left. */
  readonly alignment: Alignment;
  /** By row, the place of the instruction of A that stands in it, or 0. */
  readonly origins: Uint32Array;
}

/** For an instruction of B, and for its counterpart. */
export const sharedUid = (uidInB: number): number => 2 * uidInB;

/** For an instruction that only A has, and for the place in A of one that has moved. */
export const ownUid = (uidInA: number): number => 2 * uidInA + 1;

/** Undoes either. */
export const sessionUid = (uid: number): number => Math.floor(uid / 2);

export function matchSnapshots({ a, b }: Sides<Snapshot>): MatchedModules {
  const diff = diffModules(a.words, b.words);
  const uidsOfB = b.uids.map(sharedUid);
  const uidsOfA = a.uids.map((uid, index) => (diff.toB[index + 1] ? uidsOfB[diff.toB[index + 1] - 1] : ownUid(uid)));
  const rows = diff.rows();
  const alignment: Alignment = { rows: [], uids: [], changes: [] };
  for (const [index, row] of rows.entries()) {
    if (row.change === 'same') continue;
    alignment.rows.push(index);
    alignment.uids.push(row.b ? uidsOfB[row.b - 1] : ownUid(a.uids[row.a - 1]));
    alignment.changes.push(row.change);
  }
  const origins = Uint32Array.from(rows, (row) => row.a);
  return { a: { words: a.words, uids: uidsOfA }, b: { words: inIdsOfA(diff), uids: uidsOfB }, alignment, origins };
}

/** B's words. An id that only B has keeps its number, unless A uses that. */
function inIdsOfA({ a, b, toA }: ModuleDiff): Uint32Array {
  let bound = Math.max(a.words[HeaderWord.Bound], b.words[HeaderWord.Bound]);
  const ids = toA.map((inA, node) => a.id(inA) || (a.nodeOf(b.id(node)) ? bound++ : b.id(node)));
  const words = b.words.map((word, at) => (b.refs[at] > 0 ? ids[b.refs[at]] : word));
  words[HeaderWord.Bound] = bound;
  return words;
}
