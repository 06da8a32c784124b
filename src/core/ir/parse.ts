import { DEFAULT_MAX_ID_BOUND, LARGEST_ID_BOUND } from '../base/limits';
import { binaryError, HEADER_WORDS, HeaderWord } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';
import { INSTRUCTIONS, opName } from '../spirv/grammar';
import { declaresNovelty } from '../spirv/novelty';
import { Layout, LAYOUT_FAULTS } from '../spirv/operands';
import type { Inst } from './handles';
import { Module } from './module';
import { Section, SECTION_COUNT, sectionOf } from './sections';
import { largestOf } from './snapshot';
import { Flag, Role, Store } from './store';

const TEXTS = [Op.Source, Op.SourceContinued, Op.String];

export interface ParseOptions {
  readonly maxIdBound?: number;
  /** The handles for the instructions, in file order. By default they count from 1. */
  readonly uids?: Uint32Array;
  /** Cuts longer strings off. Embedded source can be most of a module, and each word takes a slot. */
  readonly maxTextWords?: number;
}

/**
 * Builds the IR from words that `readBinary` or the assembler gave. It refuses only what cannot be represented;
 * all else that is wrong with a module is the verifier's to find. `toWords` gives the same words back.
 */
export function parseModule(
  words: Uint32Array,
  { maxIdBound = DEFAULT_MAX_ID_BOUND, uids, maxTextWords = Infinity }: ParseOptions = {},
): Module {
  const bound = words[HeaderWord.Bound];
  if (bound > maxIdBound) {
    throw binaryError(
      HeaderWord.Bound,
      `the id bound ${bound} is over the limit of ${maxIdBound}; --max-id-bound raises it`,
    );
  }
  if (bound > LARGEST_ID_BOUND) {
    throw binaryError(HeaderWord.Bound, `the id bound ${bound} is over ${LARGEST_ID_BOUND}, the most that can be held`);
  }
  const store = new Store(
    withRoom(uids ? largestOf(uids) : words.length >> 2),
    withRoom(Math.min(words.length, (uids?.length ?? Infinity) * 8)),
    withRoom(bound),
  );
  const unknown: Inst[] = [];
  const lastOfSection: number[] = [];
  let previous = 0;
  let isNovel: boolean | undefined;
  for (let at = HEADER_WORDS, index = 0; at < words.length; at += words[at] >>> 16) {
    const inst = (uids ? uids[index++] : store.instCount) as Inst;
    const layout = readInstruction(store, inst, words, at, bound, maxTextWords);
    const op: Op = store.op[inst];
    if (layout === Layout.ExtraOperand && !(isNovel ??= declaresNovelty(words))) {
      throw binaryError(at, `${opName(op)} ${LAYOUT_FAULTS[layout]}`);
    }
    if (layout !== Layout.Understood) unknown.push(inst);
    const section = lastOfSection.length < (Section.Functions as number) && INSTRUCTIONS.get(op) ? sectionOf(op) : 0;
    while (lastOfSection.length < (section as number)) lastOfSection.push(previous);
    store.link(inst, previous);
    store.attach(inst);
    previous = inst;
  }
  while (lastOfSection.length < SECTION_COUNT) lastOfSection.push(previous);

  const header = {
    version: words[HeaderWord.Version],
    generator: words[HeaderWord.Generator],
    bound,
    schema: words[HeaderWord.Schema],
  };
  return new Module(header, store, markSectionEnds(store, lastOfSection), unknown);
}

/** Reads the instruction at `start` into one that is not attached. */
export function readInstruction(
  store: Store,
  inst: Inst,
  words: Uint32Array,
  start: number,
  bound: number,
  maxTextWords = Infinity,
): Layout {
  const op: Op = words[start] & 0xffff;
  const isCut = words[start] >>> 16 > maxTextWords && TEXTS.includes(op);
  const end = start + (isCut ? maxTextWords : words[start] >>> 16);
  const entry = INSTRUCTIONS.get(op);
  let at = start + 1;
  const type = entry?.hasType ? words[at++] : 0;
  const result = entry?.hasResult ? words[at++] : 0;
  if (at > end) throw binaryError(start, `${opName(op)} ${LAYOUT_FAULTS[Layout.MissingOperand]}`);
  if (entry?.hasResult) checkId(result, bound, op, start);

  store.allocate(result, inst);
  for (let slot = store.reserveArgs(inst, end - at); at < end; at++) store.word[slot++] = words[at];
  if (isCut) store.word[store.firstSlot[inst] + store.argCount[inst] - 1] = 0;
  const layout = store.define(inst, op, type);
  if (layout > Layout.Unknown) throw binaryError(start, `${opName(op)} ${LAYOUT_FAULTS[layout]}`);
  for (let slot = store.firstSlot[inst] - 1, last = slot + store.argCount[inst]; slot <= last; slot++) {
    if (store.role[slot] !== (Role.Literal as number)) checkId(store.word[slot], bound, op, start);
  }
  return layout;
}

function withRoom(count: number): number {
  return count + (count >> 2) + 64;
}

function checkId(id: number, bound: number, op: Op, wordOffset: number): void {
  if (id === 0) throw binaryError(wordOffset, `${opName(op)} has an id of 0`);
  if (id >= bound) throw binaryError(wordOffset, `${opName(op)} has id ${id}, but the header's bound is ${bound}`);
}

export function markSectionEnds(store: Store, lastOfSection: readonly number[]): Inst[] {
  const ends = lastOfSection.map(() => store.allocate(0) as Inst);
  // Backwards, so that the ends of empty sections come out in order.
  for (let section = SECTION_COUNT - 1; section >= 0; section--) {
    store.flags[ends[section]] = Flag.SectionEnd;
    store.spliceIn(ends[section], ends[section], lastOfSection[section]);
  }
  return ends;
}
