import { HeaderWord } from '../spirv/binary';
import type { Module } from './module';
import { parseInto, parseModule } from './parse';

/** The operands of what is gone stay in the store. Past this many slots per word, it is built afresh. */
const MAX_SLOTS_PER_WORD = 2;

/**
 * Parses words that are much like those of `old`, which it uses up. `sources[inst]` is the instruction of `old` that has
 * the same words, or 0; only the others are decoded. The result is what `parseModule` gives, but for the order of uses.
 */
export function reparseModule(old: Module, words: Uint32Array, sources: Int32Array): Module {
  const { store } = old;
  if (old.unknownInstructions.length > 0 || store.slotCount > MAX_SLOTS_PER_WORD * words.length) {
    return parseModule(words, { maxIdBound: Infinity });
  }
  const isKept = new Uint8Array(old.instLimit);
  for (let inst = 1; inst < sources.length; inst++) isKept[sources[inst]] = 1;
  for (let inst = 1; inst < isKept.length; inst++) if (!isKept[inst]) store.detach(inst);
  const taken = store.takeInstructions();
  store.reserveIds(words[HeaderWord.Bound]);
  return parseInto(store, words, (inst) => {
    if (sources[inst]) store.restore(taken, sources[inst]);
    return sources[inst] !== 0;
  });
}
