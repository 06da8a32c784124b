import { grown } from '../base/columns';
import { Entry } from './journal';
import { nextRecord, wordCountAt } from './records';
import { largestOf, type Snapshot } from './snapshot';
import { HEADER_WORDS, HeaderWord } from '../spirv/binary';

/** By uid, what some records edited, and whether they also inserted, removed or moved it. Uid 0 is the header. */
export type Edits = Map<number, boolean>;

/**
 * A module that journal records move forward and backward in time. It knows only words and uids, neither the IR nor
 * the grammar, so a journal outlives the optimizer that wrote it.
 */
export class Replay {
  /** The header, then each instruction's words somewhere. */
  private pool: Uint32Array;
  private poolLength: number;

  // By uid. Uid 0 closes the list into a ring.
  private previous: Uint32Array = new Uint32Array(1);
  private next: Uint32Array = new Uint32Array(1);
  private start: Uint32Array = new Uint32Array(1);
  /** The words that a uid owns in the pool. It keeps them when removed, so going to and fro takes no more memory. */
  private room: Uint32Array = new Uint32Array(1);

  constructor({ words, uids }: Snapshot) {
    this.pool = words.slice();
    this.poolLength = words.length;
    let at = HEADER_WORDS;
    this.reserve(largestOf(uids));
    for (let index = 0; index < uids.length; index++) {
      const uid = uids[index];
      this.start[uid] = at;
      at += this.room[uid] = wordCountAt(words, at);
      this.link(uid, uid, this.previous[0]);
    }
  }

  /** The module stands as it did at offset `from` of a journal; takes it to offset `to`, which may lie before. */
  seek(entries: Uint32Array, from: number, to: number, edits?: Edits): void {
    for (let at = from; at < to; at = nextRecord(entries, at)) {
      this.apply(entries, at);
      if (edits) this.note(entries, at, edits);
    }
    const undone: number[] = [];
    for (let at = to; at < from; at = nextRecord(entries, at)) undone.push(at);
    for (const at of undone.reverse()) {
      this.undo(entries, at);
      if (edits) this.note(entries, at, edits);
    }
  }

  has(uid: number): boolean {
    return this.next[this.previous[uid]] === uid;
  }

  get byteSize(): number {
    return this.pool.byteLength + 4 * this.next.byteLength;
  }

  /** Its words, if the module holds it. */
  find(uid: number): Uint32Array | undefined {
    return uid && this.has(uid) ? this.wordsOf(uid) : undefined;
  }

  /** Of an instruction that both hold. */
  hasSameWords(uid: number, other: Replay): boolean {
    const { pool } = this;
    const start = this.start[uid];
    const shift = other.start[uid] - start;
    for (let at = start, end = start + wordCountAt(pool, start); at < end; at++) {
      if (pool[at] !== other.pool[at + shift]) return false;
    }
    return true;
  }

  /** The present words of an instruction, or for uid 0 of the header. The next edit spoils them. */
  wordsOf(uid: number): Uint32Array {
    const start = this.start[uid];
    return this.pool.subarray(start, start + (uid ? wordCountAt(this.pool, start) : HEADER_WORDS));
  }

  /** Uid 0 comes before the first instruction and after the last. */
  uidAfter(uid: number): number {
    return this.next[uid];
  }

  uidBefore(uid: number): number {
    return this.previous[uid];
  }

  snapshot(): Snapshot {
    const { pool, next, start } = this;
    let instructionCount = 0;
    let wordCount = HEADER_WORDS;
    for (let uid = next[0]; uid; uid = next[uid]) {
      instructionCount++;
      wordCount += wordCountAt(pool, start[uid]);
    }
    const words = new Uint32Array(wordCount);
    const uids = new Uint32Array(instructionCount);
    words.set(pool.subarray(0, HEADER_WORDS));
    for (let uid = next[0], index = 0, at = HEADER_WORDS; uid; uid = next[uid]) {
      uids[index++] = uid;
      for (let from = start[uid], end = from + wordCountAt(pool, from); from < end;) words[at++] = pool[from++];
    }
    return { words, uids };
  }

  private note(entries: Uint32Array, at: number, edits: Edits): void {
    const entry: Entry = entries[at];
    let uid = entries[at + 1];
    if (entry === Entry.Rewrite || entry === Entry.SetWord) edits.set(uid, edits.get(uid) ?? false);
    else if (entry === Entry.Insert || entry === Entry.Remove || entry === Entry.Move) edits.set(uid, true);
    while (entry === Entry.Move && uid !== entries[at + 2]) edits.set((uid = this.next[uid]), true);
  }

  private apply(entries: Uint32Array, at: number): void {
    const entry: Entry = entries[at];
    const uid = entries[at + 1];
    if (entry === Entry.Insert) this.insert(uid, entries[at + 2], entries, at + 4);
    else if (entry === Entry.Remove) this.unlink(uid, uid);
    else if (entry === Entry.Rewrite) this.write(uid, entries, at + 2 + wordCountAt(entries, at + 2));
    else if (entry === Entry.SetWord) this.pool[this.start[uid] + entries[at + 2]] = entries[at + 4];
    else if (entry === Entry.Move) this.move(uid, entries[at + 2], entries[at + 4]);
    else if (entry === Entry.Bound) this.pool[HeaderWord.Bound] = entries[at + 2];
  }

  private undo(entries: Uint32Array, at: number): void {
    const entry: Entry = entries[at];
    const uid = entries[at + 1];
    if (entry === Entry.Insert) this.unlink(uid, uid);
    else if (entry === Entry.Remove) this.insert(uid, entries[at + 2], entries, at + 3);
    else if (entry === Entry.Rewrite) this.write(uid, entries, at + 2);
    else if (entry === Entry.SetWord) this.pool[this.start[uid] + entries[at + 2]] = entries[at + 3];
    else if (entry === Entry.Move) this.move(uid, entries[at + 2], entries[at + 3]);
    else if (entry === Entry.Bound) this.pool[HeaderWord.Bound] = entries[at + 1];
  }

  private insert(uid: number, after: number, words: Uint32Array, at: number): void {
    this.reserve(uid);
    this.write(uid, words, at);
    this.link(uid, uid, after);
  }

  private write(uid: number, words: Uint32Array, at: number): void {
    const length = wordCountAt(words, at);
    if (length > this.room[uid]) {
      this.start[uid] = this.poolLength;
      this.room[uid] = length;
      this.poolLength += length;
      if (this.poolLength > this.pool.length) this.pool = grown(this.pool, this.poolLength * 2);
    }
    for (let i = 0, start = this.start[uid]; i < length; i++) this.pool[start + i] = words[at + i];
  }

  private move(first: number, last: number, after: number): void {
    this.unlink(first, last);
    this.link(first, last, after);
  }

  private link(first: number, last: number, after: number): void {
    const following = this.next[after];
    this.next[after] = first;
    this.previous[first] = after;
    this.next[last] = following;
    this.previous[following] = last;
  }

  private unlink(first: number, last: number): void {
    this.next[this.previous[first]] = this.next[last];
    this.previous[this.next[last]] = this.previous[first];
  }

  private reserve(uid: number): void {
    if (uid < this.next.length) return;
    const length = uid + (uid >> 2) + 1;
    this.previous = grown(this.previous, length);
    this.next = grown(this.next, length);
    this.start = grown(this.start, length);
    this.room = grown(this.room, length);
  }
}
