import { InputError } from '../base/errors';
import { HEADER_WORDS, HeaderWord } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';
import { INSTRUCTIONS } from '../spirv/grammar';
import { isExtInst, isMerge, isTerminator } from '../spirv/opcodes';
import { Layout } from '../spirv/operands';
import { NO_ID, NO_INST, type Id, type Inst } from './handles';
import type { Module } from './module';
import { Order } from './order';
import { markSectionEnds, parseModule, readInstruction } from './parse';
import { opcodeOf, resultIdAt } from './records';
import type { Edits, Replay } from './replay';
import { Section, SECTION_COUNT, sectionOf } from './sections';
import type { Snapshot } from './snapshot';

/** In place of a section, for an instruction that has just been given its place. */
const UNSETTLED = 255;
/** An instruction that grows leaves its old slots behind. Past this many, the module is better read afresh. */
const MAX_NEW_SLOTS = 2 ** 20;
/** Room for any name or path. Source text is read from the words. */
const MAX_TEXT_WORDS = 2048;
/** For the columns of the store, and for the names and graphs that views derive. */
const BYTES = { perUid: 48, perSlot: 22, perInstruction: 100 };

/**
 * The IR of a replay, with uids for handles. Unlike the editor it may assume nothing about the edits that it follows:
 * they can come backwards, and from a broken module. So it finds blocks, functions and sections as the parser does,
 * by reading on from each edit until nothing differs.
 */
export class LiveModule {
  readonly ir: Module;
  readonly order: Order;
  /** For an id that `ir` made up, the one in the module. */
  readonly repeatedIds = new Map<Id, Id>();
  private readonly slotLimit: number;
  /** By instruction, once there has been an edit. */
  private sections = new Uint8Array();
  private lastOfSection: number[] = [];

  constructor({ words, uids }: Snapshot) {
    // The bound was checked against the user's limit when the session was recorded.
    const options = { maxIdBound: Infinity, uids, maxTextWords: MAX_TEXT_WORDS };
    const ir = parseModule(words, options);
    // An invalid module can define an id twice, and the blocks of a function with a repeated label form no list.
    let distinct: Uint32Array | undefined;
    for (let index = 0, at = HEADER_WORDS; index < uids.length; index++, at += words[at] >>> 16) {
      const inst = uids[index] as Inst;
      if (!ir.id(inst) || ir.def(ir.id(inst)) === inst) continue;
      distinct ??= words.slice();
      const fresh = (distinct[at + (ir.type(inst) ? 2 : 1)] = distinct[HeaderWord.Bound]++);
      this.repeatedIds.set(fresh as Id, ir.id(inst));
    }
    this.ir = distinct ? parseModule(distinct, options) : ir;
    this.order = new Order(uids, ir.instLimit);
    this.slotLimit = ir.store.slotCount + MAX_NEW_SLOTS;
  }

  get byteSize(): number {
    const { instCount, slotCount } = this.ir.store;
    return instCount * BYTES.perUid + slotCount * BYTES.perSlot + this.order.size * BYTES.perInstruction;
  }

  /** Takes on the edits that a replay has made. If it cannot, it returns false and is spoilt. */
  follow(replay: Replay, edits: Edits): boolean {
    const { ir, order } = this;
    const { store, header } = ir;
    const insts = [...edits.keys()] as Inst[];
    const old = insts.filter((inst) => ir.isAttached(inst));
    if (this.repeatedIds.size > 0 || store.slotCount > this.slotLimit || edits.has(0)) return false;
    if (old.some((inst) => this.decidesLayout(inst))) return false;
    store.reserveIds((header.bound = replay.wordsOf(0)[HeaderWord.Bound]));
    this.liftSectionEnds(insts.reduce((most, inst) => Math.max(most, inst + 1), store.instCount));

    const seams: Inst[] = [];
    for (const inst of old) {
      const staysPut = replay.has(inst) && !edits.get(inst) && this.keepsItsPart(inst, replay.wordsOf(inst));
      this.expire(inst, !staysPut);
      store.detach(inst);
      if (staysPut) continue;
      seams.push(store.next[inst] as Inst);
      store.spliceOut(inst, inst);
      order.remove(inst);
    }
    const present = insts.filter((inst) => replay.has(inst));
    if (!present.every((inst) => this.read(inst, replay.wordsOf(inst)))) return false;
    if (present.some((inst) => this.decidesLayout(inst))) return false;
    for (const inst of present) seams.push(...this.place(inst, replay));
    const precedesItsSet = (inst: Inst): boolean => order.placeOf(inst) < order.placeOf(ir.def(ir.arg(inst, 0)));
    if (present.some((inst) => isExtInst(ir.op(inst)) && precedesItsSet(inst))) return false;

    const places = new Map(seams.map((seam) => [seam, order.placeOf(seam)]));
    for (const [seam, place] of [...places].sort((a, b) => a[1] - b[1])) if (place) this.settle(seam);
    this.settle(NO_INST);
    ir.sectionEnds = markSectionEnds(store, this.lastOfSection);
    return true;
  }

  /** They stand above every uid, so they make way for new ones. */
  private liftSectionEnds(instLimit: number): void {
    const { ir, sections } = this;
    const { store } = ir;
    if (instLimit > sections.length) {
      this.sections = new Uint8Array(instLimit * 2).fill(Section.Functions);
      this.sections.set(sections);
    }
    if (sections.length === 0) {
      for (let section = 0; section < (Section.Functions as number); section++)
        for (const inst of ir.section(section)) this.sections[inst] = section;
      this.sections[NO_INST] = Section.Capabilities;
    }
    this.lastOfSection = ir.sectionEnds.map((end) => ir.previous(end));
    for (const end of ir.sectionEnds) {
      store.spliceOut(end, end);
      store.flags[end] = 0;
    }
    store.instCount -= SECTION_COUNT;
  }

  /** Whether the operands of one instruction are read by what another says. */
  private decidesLayout(inst: Inst): boolean {
    const { ir } = this;
    const [op, id] = [ir.op(inst), ir.id(inst)];
    if (op === Op.TypeInt) return ir.literal(inst, 0) > 32;
    if (op === Op.Switch) return ir.store.selectorWords(ir.arg(inst, 0)) > 1;
    const isWide = id !== NO_ID && ir.store.selectorWords(id) > 1;
    return op === Op.ExtInstImport || (isWide && ir.hasUsers(id, (user) => ir.op(user) === Op.Switch));
  }

  /** Whether new words leave the structure as it is. A condition or a returned value is no part of that. */
  private keepsItsPart(inst: Inst, words: Uint32Array): boolean {
    const { ir } = this;
    const op = ir.op(inst);
    if (op !== opcodeOf(words) || ir.id(inst) !== resultIdAt(words)) return false;
    if (!isMerge(op) && !isTerminator(op)) return true;
    const from = isMerge(op) || op === Op.Branch ? 0 : 1;
    return ir.args(inst, from).join() === words.subarray(from + 1).join();
  }

  /** False for what only the parser can judge: a malformed or unknown instruction, or a second definition. */
  private read(inst: Inst, words: Uint32Array): boolean {
    const { store, bound } = this.ir;
    try {
      if (readInstruction(store, inst, words, 0, bound, MAX_TEXT_WORDS) !== Layout.Understood) return false;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
    if (store.def[store.result[inst]]) return false;
    store.attach(inst);
    return true;
  }

  /** Links an instruction where the replay has it, with all that it follows there. Returns where to settle from. */
  private place(last: Inst, replay: Replay): Inst[] {
    const { store } = this.ir;
    const run: Inst[] = [];
    let after = last;
    for (; after && !this.order.has(after); after = replay.uidBefore(after) as Inst) run.push(after);
    for (const inst of run.toReversed()) {
      store.spliceIn(inst, inst, after);
      this.order.insert(inst, after);
      this.sections[inst] = UNSETTLED;
      after = inst;
    }
    return run.length > 0 ? [run.at(-1)!, store.next[last] as Inst] : [];
  }

  /** All before the seam must be settled. NO_INST is the end of the module. */
  private settle(seam: Inst): void {
    const { sections, ir } = this;
    const { block, func, last, previous, next } = ir.store;
    for (let inst = seam; ; inst = next[inst] as Inst) {
      const before = previous[inst] as Inst;
      const op = ir.op(inst);
      const isOutside = !inst || op === Op.Function || op === Op.FunctionEnd || isTerminator(ir.op(before));
      const newBlock = op === Op.Label ? ir.id(inst) : isOutside ? 0 : block[before];
      const newFunc = op === Op.Function ? ir.id(inst) : !inst || ir.op(before) === Op.FunctionEnd ? 0 : func[before];
      const section = inst ? Math.max(sections[before], INSTRUCTIONS.get(op) ? sectionOf(op) : 0) : SECTION_COUNT;
      if (block[before] && block[before] !== newBlock) last[block[before]] = before;
      if (func[before] && func[before] !== newFunc) last[func[before]] = before;
      this.lastOfSection.fill(before, sections[before], section);
      if (!inst || (sections[inst] === section && block[inst] === newBlock && func[inst] === newFunc)) return;
      if (sections[inst] !== UNSETTLED) this.expire(inst, true);
      sections[inst] = section;
      block[inst] = newBlock;
      func[inst] = newFunc;
      this.expire(inst, true);
    }
  }

  private expire(inst: Inst, isDisplaced: boolean): void {
    const { ir } = this;
    const { revision, flowRevision, block, func } = ir.store;
    ir.store.editCount++;
    ir.store.onReplayed?.(inst);
    revision[func[inst]]++;
    revision[block[inst]]++;
    const op = ir.op(inst);
    const isStructure = op === Op.Label || op === Op.Function || op === Op.FunctionEnd || isTerminator(op);
    // A merge instruction counts only as the last but one of its block.
    const nearby = [inst, ir.previous(inst), ir.previous(ir.previous(inst))];
    if (isDisplaced && (isStructure || nearby.some((each) => isMerge(ir.op(each))))) flowRevision[func[inst]]++;
  }
}
