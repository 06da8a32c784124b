import { resultId } from '../spirv/definitions';
import type { Op } from '../spirv/generated/enums';
import { INSTRUCTIONS } from '../spirv/grammar';
import { Entry } from './journal';

/** The length of the SPIR-V instruction that starts at `at`. */
export function wordCountAt(words: Uint32Array, at: number): number {
  return words[at] >>> 16;
}

export function opcodeOf(words: Uint32Array): Op {
  return words[0] & 0xffff;
}

/** The result id of the instruction that starts at `at`, or 0. */
export function resultIdAt(words: Uint32Array, at = 0): number {
  const entry = INSTRUCTIONS.get(words[at] & 0xffff);
  return entry ? resultId(entry, words, at) : 0;
}

/** Where the journal record after the one at `at` starts. */
export function nextRecord(entries: Uint32Array, at: number): number {
  const entry: Entry = entries[at];
  switch (entry) {
    case Entry.Step:
      return at + 6;
    case Entry.Insert:
      return at + 4 + wordCountAt(entries, at + 4);
    case Entry.Remove:
      return at + 3 + wordCountAt(entries, at + 3);
    case Entry.Rewrite: {
      const newWords = at + 2 + wordCountAt(entries, at + 2);
      return newWords + wordCountAt(entries, newWords);
    }
    case Entry.SetWord:
    case Entry.Move:
      return at + 5;
    case Entry.Bound:
    case Entry.Replaced:
      return at + 3;
    default:
      throw new Error(`the journal has a record of unknown kind ${entries[at]} at word ${at}`);
  }
}

/** Element k is where the journal's first k steps end, so the last is its length. */
export function stepBoundaries(entries: Uint32Array): number[] {
  const boundaries: number[] = [];
  for (let at = 0; at < entries.length; at = nextRecord(entries, at)) {
    if (entries[at] === (Entry.Step as number)) boundaries.push(at);
  }
  boundaries.push(entries.length);
  return boundaries;
}
