import { HEADER_WORDS, MAGIC } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';
import { INSTRUCTIONS } from '../spirv/grammar';
import { isMerge } from '../spirv/opcodes';
import { decodeString } from '../spirv/strings';
import { isDebugSet, SetKind, type ImportedSet } from './extended-sets';
import { NO_ID, NO_INST, type Block, type Func, type Id, type Inst, type Use } from './handles';
import { Section } from './sections';
import { Flag, Role, type Store } from './store';

const LARGEST_SMALL_INTEGER = 2 ** 30 - 1;

export interface Header {
  readonly version: number;
  readonly generator: number;
  bound: number;
  readonly schema: number;
}

/**
 * A SPIR-V module, to read. `Editor` changes it.
 *
 * Operands are numbered from 0 after the result type and id. Every list is a snapshot, so a loop over one may edit
 * the module; ask `isAttached` about an entry that the loop itself may have removed. A removed instruction stays
 * readable. Questions about NO_INST and NO_ID answer with OpNop, NO_ID and NO_INST.
 */
export class Module {
  readonly cache: unknown[] = [];

  constructor(
    readonly header: Header,
    /** For the editor alone. */
    readonly store: Store,
    /** As `store`. */
    public sectionEnds: readonly Inst[],
    /** Instructions with an opcode or operands newer than the grammar. Those words are held as literals, so def-use has gaps. */
    readonly unknownInstructions: readonly Inst[],
  ) {}

  /** Whether an instruction may define an id or end a block unnoticed. */
  get hasUnknownOpcodes(): boolean {
    return this.unknownInstructions.some((inst) => this.isAttached(inst) && !INSTRUCTIONS.get(this.op(inst)));
  }

  get version(): number {
    return this.header.version;
  }

  /** Above every id: the length for a table indexed by id. */
  get bound(): number {
    return this.header.bound;
  }

  /** Above every instruction: the length for a table indexed by instruction. */
  get instLimit(): number {
    return this.store.instCount;
  }

  // One instruction

  op(inst: Inst): Op {
    return this.store.op[inst];
  }

  id(inst: Inst): Id {
    return this.store.result[inst] as Id;
  }

  type(inst: Inst): Id {
    return this.store.word[this.store.firstSlot[inst] - 1] as Id;
  }

  argCount(inst: Inst): number {
    return this.store.argCount[inst];
  }

  arg(inst: Inst, index: number): Id {
    return this.store.word[this.store.firstSlot[inst] + index] as Id;
  }

  literal(inst: Inst, index: number): number {
    return this.store.word[this.store.firstSlot[inst] + index];
  }

  /** The operand words from `from` on. Where some are literals, `isIdArg` tells which. */
  args(inst: Inst, from = 0): Id[] {
    const { word, firstSlot } = this.store;
    const start = firstSlot[inst] + from;
    const end = firstSlot[inst] + this.argCount(inst);
    const words: Id[] = [];
    for (let slot = start; slot < end; slot++) {
      // One such word here would make V8 hold every later list as floats, and box each id that is read from it.
      if (word[slot] > LARGEST_SMALL_INTEGER) return Array.from(word.subarray(start, end)) as Id[];
      words.push(word[slot] as Id);
    }
    return words;
  }

  isIdArg(inst: Inst, index: number): boolean {
    return this.store.role[this.store.firstSlot[inst] + index] !== (Role.Literal as number);
  }

  /** The operands that are ids, without the result type. */
  idArgs(inst: Inst): Id[] {
    const ids: Id[] = [];
    for (let i = 0, count = this.argCount(inst); i < count; i++) if (this.isIdArg(inst, i)) ids.push(this.arg(inst, i));
    return ids;
  }

  string(inst: Inst, index: number): string {
    const first = this.store.firstSlot[inst];
    return decodeString(this.store.word, first + index, first + this.argCount(inst));
  }

  wordCount(inst: Inst): number {
    return this.store.wordCount(inst);
  }

  /** Writes the instruction's words to `out` and returns the index after them. */
  encode(inst: Inst, out: Uint32Array, start: number): number {
    return this.store.encode(inst, out, start);
  }

  isAttached(inst: Inst): boolean {
    return (this.store.flags[inst] & Flag.Attached) !== 0;
  }

  /** Whether it is an OpExtInst of a debug-info set. */
  isDebugInfo(inst: Inst): boolean {
    return (this.store.flags[inst] & Flag.DebugInfo) !== 0;
  }

  importsDebugInfo(): boolean {
    for (const { kind } of this.store.importedSets.values()) if (isDebugSet(kind)) return true;
    return false;
  }

  importedSet(setId: Id): ImportedSet | undefined {
    return this.store.importedSets.get(setId);
  }

  /** The kind of set that an OpExtInst belongs to. */
  setKind(extInst: Inst): SetKind {
    return this.importedSet(this.arg(extInst, 0))?.kind ?? SetKind.Other;
  }

  // Definitions and uses

  def(id: Id): Inst {
    return this.store.def[id] as Inst;
  }

  opOf(id: Id): Op {
    const { store } = this;
    return store.op[store.def[id]];
  }

  typeOf(id: Id): Id {
    const { store } = this;
    return store.word[store.firstSlot[store.def[id]] - 1] as Id;
  }

  /** The operands that need an id, as a value or as a type. Names, decorations and debug info are not among them. */
  uses(id: Id): Use[] {
    return this.usesInRole(id, Role.Operand);
  }

  /** The instruction of each of `uses`; one that names the id twice is listed twice. */
  users(id: Id): Inst[] {
    return this.usersInRole(id, Role.Operand);
  }

  isUsed(id: Id): boolean {
    return this.store.firstUse(id, Role.Operand) !== 0;
  }

  hasOneUse(id: Id): boolean {
    const use = this.store.firstUse(id, Role.Operand);
    return use !== 0 && this.store.nextUse[use] === 0;
  }

  /** Whether at least `count` of `users` pass a test. It stops as soon as it knows. */
  hasUsers(id: Id, test: (user: Inst) => boolean, count = 1): boolean {
    const { nextUse, user } = this.store;
    let missing = count;
    for (let use = this.store.firstUse(id, Role.Operand); use && missing; use = nextUse[use]) {
      if (test(user[use] as Inst)) missing--;
    }
    return missing === 0;
  }

  debugUses(id: Id): Use[] {
    return this.usesInRole(id, Role.Debug);
  }

  debugUsers(id: Id): Inst[] {
    return this.usersInRole(id, Role.Debug);
  }

  hasDebugUses(id: Id): boolean {
    return this.store.firstUse(id, Role.Debug) !== 0;
  }

  /** The names and decorations that target an id, group decorations included, oldest first. */
  annotations(id: Id): Inst[] {
    return this.usersInRole(id, Role.Annotation).reverse();
  }

  isAnnotated(id: Id): boolean {
    return this.store.firstUse(id, Role.Annotation) !== 0;
  }

  user(use: Use): Inst {
    return this.store.user[use] as Inst;
  }

  /** Which operand of its user this is; -1 for the result type. */
  argIndex(use: Use): number {
    return use - this.store.firstSlot[this.store.user[use]];
  }

  // Order

  /** The following instruction in file order, or NO_INST. */
  next(inst: Inst): Inst {
    let next = this.store.next[inst];
    while (this.store.flags[next] & Flag.SectionEnd) next = this.store.next[next];
    return next as Inst;
  }

  previous(inst: Inst): Inst {
    let previous = this.store.previous[inst];
    while (this.store.flags[previous] & Flag.SectionEnd) previous = this.store.previous[previous];
    return previous as Inst;
  }

  /** Every instruction, in file order. */
  instructions(): Inst[] {
    const all: Inst[] = [];
    for (let inst = this.next(NO_INST); inst; inst = this.next(inst)) all.push(inst);
    return all;
  }

  section(section: Section): Inst[] {
    const start = section === Section.Capabilities ? NO_INST : this.sectionEnds[section - 1];
    return this.between(start, this.sectionEnds[section]);
  }

  /** A place to insert before, in order to append to a section. */
  sectionEnd(section: Section): Inst {
    return this.sectionEnds[section];
  }

  // Functions and blocks

  /** The block that holds an instruction, or NO_ID. A label is in its own block. */
  blockOf(inst: Inst): Block {
    return this.store.block[inst] as Block;
  }

  /** The function that holds an instruction, or NO_ID for a global. */
  functionOf(inst: Inst): Func {
    return this.store.func[inst] as Func;
  }

  /** Every function, declarations of imported ones included. */
  functions(): Func[] {
    const functions: Func[] = [];
    for (let inst = this.next(this.sectionEnds[Section.Globals]); inst; inst = this.next(inst)) {
      if (this.op(inst) !== Op.Function) continue;
      functions.push(this.id(inst));
      if (this.def(this.id(inst)) === inst) inst = this.functionEnd(this.id(inst));
    }
    return functions;
  }

  /** What follows the globals without being part of a function, such as line markers and data graphs. */
  betweenFunctions(): Inst[] {
    const between: Inst[] = [];
    for (let inst = this.next(this.sectionEnds[Section.Globals]); inst; inst = this.next(inst)) {
      if (this.functionOf(inst)) inst = this.functionEnd(this.functionOf(inst));
      else between.push(inst);
    }
    return between;
  }

  /** The functions that have a body. */
  definedFunctions(): Func[] {
    return this.functions().filter((func) => this.entryBlock(func));
  }

  /** Grows with every edit. */
  get editCount(): number {
    return this.store.editCount;
  }

  /** Has a live module tell of each edit that it counts. There is one watcher at a time. */
  watchReplay(watcher: (inst: Inst) => void): void {
    this.store.onReplayed = watcher as (inst: number) => void;
  }

  /** Grows with every edit inside a function. NO_ID stands for all outside them. A live module counts for blocks too. */
  revision(func: Func): number {
    return this.store.revision[func];
  }

  /** Grows with every edit to a function's labels, merges or branch targets. */
  flowRevision(func: Func): number {
    return this.store.flowRevision[func];
  }

  functionEnd(func: Func): Inst {
    return this.store.last[func] as Inst;
  }

  /** From OpFunction to OpFunctionEnd. */
  functionInstructions(func: Func): Inst[] {
    return this.between(this.store.previous[this.def(func)] as Inst, this.store.next[this.functionEnd(func)] as Inst);
  }

  parameters(func: Func): Id[] {
    const parameters: Id[] = [];
    for (
      let inst = this.next(this.def(func));
      this.functionOf(inst) === func && !this.blockOf(inst);
      inst = this.next(inst)
    ) {
      if (this.op(inst) === Op.FunctionParameter) parameters.push(this.id(inst));
    }
    return parameters;
  }

  /** NO_ID for an imported function. */
  entryBlock(func: Func): Block {
    return this.labelAfter(this.def(func));
  }

  /** The following block in file order, or NO_ID. */
  nextBlock(block: Block): Block {
    return this.labelAfter(this.terminator(block));
  }

  blocks(func: Func): Block[] {
    const blocks: Block[] = [];
    for (let block = this.entryBlock(func); block; block = this.nextBlock(block)) blocks.push(block);
    return blocks;
  }

  /** All that follows the label, up to and including the terminator. */
  body(block: Block): Inst[] {
    return this.between(this.def(block), this.store.next[this.terminator(block)] as Inst);
  }

  /** The last instruction of a block. */
  terminator(block: Block): Inst {
    return this.store.last[block] as Inst;
  }

  /** The block's OpLoopMerge or OpSelectionMerge, or NO_INST. */
  mergeInst(block: Block): Inst {
    const candidate = this.previous(this.terminator(block));
    return isMerge(this.op(candidate)) && this.blockOf(candidate) === block ? candidate : NO_INST;
  }

  /** The place to insert before in order to append code to a block: its merge instruction or its terminator. */
  blockExit(block: Block): Inst {
    return this.mergeInst(block) || this.terminator(block);
  }

  toWords(): Uint32Array {
    let length = HEADER_WORDS;
    for (let inst = this.next(NO_INST); inst; inst = this.next(inst)) length += this.store.wordCount(inst);
    const words = new Uint32Array(length);
    const { version, generator, bound, schema } = this.header;
    words.set([MAGIC, version, generator, bound, schema]);
    let at = HEADER_WORDS;
    for (let inst = this.next(NO_INST); inst; inst = this.next(inst)) at = this.store.encode(inst, words, at);
    return words;
  }

  private between(start: Inst, end: Inst): Inst[] {
    const { next } = this.store;
    const range: Inst[] = [];
    for (let inst = next[start]; inst !== end; inst = next[inst]) range.push(inst as Inst);
    return range;
  }

  private labelAfter(start: Inst): Block {
    const func = this.functionOf(start);
    for (let inst = this.next(start); inst && this.functionOf(inst) === func; inst = this.next(inst)) {
      if (this.op(inst) === Op.Label) return this.id(inst);
    }
    return NO_ID;
  }

  private usesInRole(id: Id, role: Role): Use[] {
    const { nextUse } = this.store;
    const uses: Use[] = [];
    for (let use = this.store.firstUse(id, role); use; use = nextUse[use]) uses.push(use as Use);
    return uses;
  }

  private usersInRole(id: Id, role: Role): Inst[] {
    const { nextUse, user } = this.store;
    const users: Inst[] = [];
    for (let use = this.store.firstUse(id, role); use; use = nextUse[use]) users.push(user[use] as Inst);
    return users;
  }
}
