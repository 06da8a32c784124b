import { Entry, type PassJournal, type Rule } from '../ir/journal';

/** Writes journal records, and follows the order of the uids so that each record can be undone. */
export class JournalWriter {
  stepCount = 0;
  private readonly entries: number[] = [];
  private readonly rules: Rule[] = [];
  // By uid. Uid 0 closes the list into a ring.
  private readonly previous: Uint32Array;
  private readonly next: Uint32Array;

  constructor(uids: Uint32Array, uidLimit: number) {
    this.previous = new Uint32Array(uidLimit);
    this.next = new Uint32Array(uidLimit);
    for (const uid of uids) this.link(uid, uid, this.previous[0]);
  }

  step(rule: Rule, functionId: number, subject: number, second = 0): void {
    if (!this.rules.includes(rule)) this.rules.push(rule);
    this.entries.push(Entry.Step, this.rules.indexOf(rule), functionId, subject, second, 0);
    this.stepCount++;
  }

  /** For a record that leaves the order of the instructions as it is. */
  record(entry: Entry, ...fields: number[]): void {
    this.entries.push(entry, ...fields);
  }

  insert(uid: number, after: number, origin: number, words: Uint32Array): void {
    this.entries.push(Entry.Insert, uid, after, origin);
    this.pushWords(words);
    this.link(uid, uid, after);
  }

  remove(uid: number, words: Uint32Array): void {
    this.entries.push(Entry.Remove, uid, this.previous[uid]);
    this.pushWords(words);
    this.unlink(uid, uid);
  }

  rewrite(uid: number, before: Uint32Array, after: Uint32Array): void {
    this.entries.push(Entry.Rewrite, uid);
    this.pushWords(before);
    this.pushWords(after);
  }

  move(first: number, last: number, after: number): void {
    this.entries.push(Entry.Move, first, last, this.previous[first], after);
    this.unlink(first, last);
    this.link(first, last, after);
  }

  finish(): PassJournal {
    return { rules: this.rules, entries: new Uint32Array(this.entries), remarks: [] };
  }

  private pushWords(words: Uint32Array): void {
    for (const word of words) this.entries.push(word);
  }

  private link(first: number, last: number, after: number): void {
    this.previous[(this.next[last] = this.next[after])] = last;
    this.next[(this.previous[first] = after)] = first;
  }

  private unlink(first: number, last: number): void {
    this.next[this.previous[first]] = this.next[last];
    this.previous[this.next[last]] = this.previous[first];
  }
}
