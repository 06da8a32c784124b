import { grown } from '../base/columns';
import { Op } from '../spirv/generated/enums';
import { INSTRUCTIONS, isIdKind, type GrammarEntry } from '../spirv/grammar';
import { isDecoration, isExtInst, isMemberDecoration, isTerminator } from '../spirv/opcodes';
import { Layout, leadingIdCount, OperandDecoder, type OperandContext } from '../spirv/operands';
import { decodeString } from '../spirv/strings';
import { importSet, isDebugSet, type ImportedSet } from './extended-sets';

/**
 * What an operand word is. Each id has one use list per role, so that names, decorations and debug info can never
 * be mistaken for code that needs the value.
 */
export enum Role {
  Literal,
  Operand,
  /** The target of a name or a decoration. */
  Annotation,
  /** An operand of a debug-info instruction. */
  Debug,
}

const LISTS_PER_ID = 4;

export enum Flag {
  Attached = 1,
  /** Has no words: it stands at the end of a section, so that a section can be found even when it is empty. */
  SectionEnd = 2,
  DebugInfo = 4,
  HasType = 8,
  HasResult = 16,
}

/**
 * The columns behind a module, and the links between them. Instructions form one list in file order; operands are
 * slots in a pool, and the slots that name one id are linked to each other. Only `Module` reads this, and only the
 * parser, the editor and `LiveModule` write it.
 */
export class Store implements OperandContext {
  // By instruction. Instruction 0 closes the list into a ring.
  op: Uint16Array;
  flags: Uint8Array;
  result: Int32Array;
  /** The slot of operand 0. The slot before it holds the result type. */
  firstSlot: Int32Array;
  argCount: Uint16Array;
  previous: Int32Array;
  next: Int32Array;
  block: Int32Array;
  func: Int32Array;
  instCount = 1;

  // By slot.
  word: Uint32Array;
  role: Uint8Array;
  user: Int32Array;
  previousUse: Int32Array;
  nextUse: Int32Array;
  slotCount = 1;

  // By id.
  def: Int32Array;
  /** The last instruction of a block or a function. */
  last: Int32Array;
  /** Edit counts of a function, by which cached analyses know that they are stale. A live module also counts by block. */
  revision: Int32Array;
  flowRevision: Int32Array;
  editCount = 0;
  /** A live module calls it for each edit that it counts: before an instruction changes, and once it has a new place. */
  onReplayed: ((inst: number) => void) | undefined;
  /** The head of each use list, at `id * LISTS_PER_ID + role`. */
  private useHeads: Int32Array;

  readonly importedSets = new Map<number, ImportedSet>();
  private readonly decoder = new OperandDecoder(this);

  constructor(instCapacity: number, slotCapacity: number, idCapacity: number) {
    this.op = new Uint16Array(instCapacity);
    this.flags = new Uint8Array(instCapacity);
    this.result = new Int32Array(instCapacity);
    this.firstSlot = new Int32Array(instCapacity);
    this.argCount = new Uint16Array(instCapacity);
    this.previous = new Int32Array(instCapacity);
    this.next = new Int32Array(instCapacity);
    this.block = new Int32Array(instCapacity);
    this.func = new Int32Array(instCapacity);
    this.word = new Uint32Array(slotCapacity);
    this.role = new Uint8Array(slotCapacity);
    this.user = new Int32Array(slotCapacity);
    this.previousUse = new Int32Array(slotCapacity);
    this.nextUse = new Int32Array(slotCapacity);
    this.def = new Int32Array(idCapacity);
    this.last = new Int32Array(idCapacity);
    this.revision = new Int32Array(idCapacity);
    this.flowRevision = new Int32Array(idCapacity);
    this.useHeads = new Int32Array(idCapacity * LISTS_PER_ID);
    this.firstSlot[0] = 1;
  }

  reserveIds(bound: number): void {
    if (bound <= this.def.length) return;
    const capacity = bound * 2;
    this.def = grown(this.def, capacity);
    this.last = grown(this.last, capacity);
    this.revision = grown(this.revision, capacity);
    this.flowRevision = grown(this.flowRevision, capacity);
    this.useHeads = grown(this.useHeads, capacity * LISTS_PER_ID);
  }

  firstUse(id: number, role: Role): number {
    return this.useHeads[id * LISTS_PER_ID + role];
  }

  /** An instruction that is not yet in the list: a new one, or one that comes under a uid and may have been here before. */
  allocate(result: number, inst = this.instCount): number {
    if (inst >= this.op.length) this.growInstructions(inst * 2);
    if (inst >= this.instCount) this.instCount = inst + 1;
    this.result[inst] = result;
    this.firstSlot[inst] ||= 1;
    return inst;
  }

  /** Makes room for the operands of a detached instruction. The caller writes them from the returned slot on. */
  reserveArgs(inst: number, count: number): number {
    if (this.firstSlot[inst] === 1 || count > this.argCount[inst])
      this.firstSlot[inst] = this.allocateSlots(inst, count);
    this.argCount[inst] = count;
    return this.firstSlot[inst];
  }

  /** Gives an instruction whose operands are written its opcode and its type, and finds which operands are ids. */
  define(inst: number, op: Op, type: number): Layout {
    const { role } = this;
    const first = this.firstSlot[inst];
    const count = this.argCount[inst];
    this.op[inst] = op;
    this.word[first - 1] = type;
    const entry = INSTRUCTIONS.get(op);
    this.flags[inst] = (entry?.hasType ? Flag.HasType : 0) | (entry?.hasResult ? Flag.HasResult : 0);
    const idCount = entry && op !== Op.GroupDecorate ? leadingIdCount(entry, count) : -1;
    if (idCount < 0) return this.decodeRoles(inst, entry);
    role[first - 1] = entry!.hasType ? Role.Operand : Role.Literal;
    for (let i = 0; i < count; i++) role[first + i] = i < idCount ? Role.Operand : Role.Literal;
    return Layout.Understood;
  }

  /** Registers the instruction's definition and uses. */
  attach(inst: number): void {
    this.flags[inst] |= Flag.Attached;
    if (this.result[inst]) this.def[this.result[inst]] = inst;
    const first = this.firstSlot[inst];
    for (let slot = first - 1, end = first + this.argCount[inst]; slot < end; slot++) this.linkUse(slot);
  }

  detach(inst: number): void {
    this.flags[inst] &= ~Flag.Attached;
    if (this.def[this.result[inst]] === inst) this.def[this.result[inst]] = 0;
    const first = this.firstSlot[inst];
    for (let slot = first - 1, end = first + this.argCount[inst]; slot < end; slot++) this.unlinkUse(slot);
  }

  setWord(slot: number, value: number): void {
    this.unlinkUse(slot);
    this.word[slot] = value;
    this.linkUse(slot);
  }

  /** Puts an instruction into the list. As in a file, a label takes over the rest of the block that it interrupts. */
  link(inst: number, after: number): void {
    const op: Op = this.op[inst];
    const { block, func, last } = this;
    this.spliceIn(inst, inst, after);
    func[inst] = op === Op.Function ? this.result[inst] : this.op[after] === Op.FunctionEnd ? 0 : func[after];
    if (op === Op.Function) last[func[inst]] = inst;
    else if (func[inst] && last[func[inst]] === after) last[func[inst]] = inst;

    const around = isTerminator(this.op[after]) && last[block[after]] === after ? 0 : block[after];
    if (op === Op.Label) {
      const label = this.result[inst];
      last[label] = around && last[around] !== after ? last[around] : inst;
      if (around) last[around] = after;
      this.assignBlock(inst, last[label], label);
    } else {
      block[inst] = op === Op.Function || op === Op.FunctionEnd ? 0 : around;
      if (block[inst] && last[around] === after) last[around] = inst;
    }
  }

  /** Takes an instruction out of the list. What is left of a label's block joins the block before it. */
  unlink(inst: number): void {
    const { last } = this;
    const before = this.previous[inst];
    const block = this.block[inst];
    if (this.op[inst] === Op.Label && last[block] !== inst) {
      last[this.block[before]] = last[block];
      this.assignBlock(this.next[inst], last[block], this.block[before]);
    } else if (last[block] === inst) {
      last[block] = before;
    }
    if (last[this.func[inst]] === inst) last[this.func[inst]] = before;
    this.spliceOut(inst, inst);
  }

  spliceIn(first: number, last: number, after: number): void {
    const following = this.next[after];
    this.next[after] = first;
    this.previous[first] = after;
    this.next[last] = following;
    this.previous[following] = last;
  }

  spliceOut(first: number, last: number): void {
    this.next[this.previous[first]] = this.next[last];
    this.previous[this.next[last]] = this.previous[first];
  }

  /** Gives an instruction new ids and leaves the tables stale: `reindex` must follow, once all have theirs. */
  renumber(inst: number, newIds: Int32Array): void {
    const { word, role } = this;
    this.result[inst] = newIds[this.result[inst]];
    this.block[inst] = newIds[this.block[inst]];
    this.func[inst] = newIds[this.func[inst]];
    for (let slot = this.firstSlot[inst] - 1, end = slot + this.argCount[inst]; slot <= end; slot++) {
      if (role[slot] !== (Role.Literal as number)) word[slot] = newIds[word[slot]];
    }
  }

  /** Rebuilds all that is held by id, from every instruction in file order. Each function counts as edited. */
  reindex(instructions: readonly number[], newIds: Int32Array): void {
    const { last, revision, flowRevision } = this;
    const sets = [...this.importedSets];
    this.def = new Int32Array(last.length);
    this.last = new Int32Array(last.length);
    this.revision = new Int32Array(last.length);
    this.flowRevision = new Int32Array(last.length);
    this.useHeads = new Int32Array(last.length * LISTS_PER_ID);
    newIds.forEach((id, old) => {
      if (old && !id) return;
      this.last[id] = last[old];
      this.revision[id] = revision[old] + 1;
      this.flowRevision[id] = flowRevision[old] + 1;
    });
    this.importedSets.clear();
    for (const [old, set] of sets) if (newIds[old]) this.importedSets.set(newIds[old], set);
    for (const inst of instructions) this.attach(inst);
  }

  wordCount(inst: number): number {
    const flags = this.flags[inst];
    return 1 + (flags & Flag.HasType ? 1 : 0) + (flags & Flag.HasResult ? 1 : 0) + this.argCount[inst];
  }

  /** Writes the instruction as SPIR-V words and returns the index after them. */
  encode(inst: number, out: Uint32Array, start: number): number {
    const first = this.firstSlot[inst];
    let at = start;
    out[at++] = (this.wordCount(inst) << 16) | this.op[inst];
    if (this.flags[inst] & Flag.HasType) out[at++] = this.word[first - 1];
    if (this.flags[inst] & Flag.HasResult) out[at++] = this.result[inst];
    for (let slot = first, end = first + this.argCount[inst]; slot < end; slot++) out[at++] = this.word[slot];
    return at;
  }

  selectorWords(selector: number): number {
    const type = this.def[this.word[this.firstSlot[this.def[selector] ?? 0] - 1]] ?? 0;
    return this.op[type] === Op.TypeInt ? Math.max(1, Math.ceil(this.word[this.firstSlot[type]] / 32)) : 1;
  }

  extendedSet(setId: number): ImportedSet['instructions'] {
    return this.importedSets.get(setId)?.instructions;
  }

  private decodeRoles(inst: number, entry: GrammarEntry | undefined): Layout {
    const { word, role } = this;
    const op: Op = this.op[inst];
    const first = this.firstSlot[inst];
    const count = this.argCount[inst];
    const layout = entry ? this.decoder.decode(entry, word, first, first + count) : Layout.Unknown;
    const set = isExtInst(op) ? this.importedSets.get(word[first]) : undefined;
    const isDebugInfo = set !== undefined && isDebugSet(set.kind);
    const idRole = isDebugInfo ? Role.Debug : Role.Operand;
    const { kinds } = this.decoder;
    role[first - 1] = entry?.hasType ? idRole : Role.Literal;
    for (let i = 0; i < count; i++) role[first + i] = entry && isIdKind(kinds[i]) ? idRole : Role.Literal;
    this.markAnnotationTargets(op, first, count);
    if (isDebugInfo) this.flags[inst] |= Flag.DebugInfo;
    if (op === Op.ExtInstImport)
      this.importedSets.set(this.result[inst], importSet(decodeString(word, first, first + count)));
    return layout;
  }

  private markAnnotationTargets(op: Op, first: number, count: number): void {
    if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate) {
      const stride = op === Op.GroupDecorate ? 1 : 2;
      for (let i = 1; i < count; i += stride) this.role[first + i] = Role.Annotation;
    } else if (count > 0 && (op === Op.Name || op === Op.MemberName || isDecoration(op) || isMemberDecoration(op))) {
      this.role[first] = Role.Annotation;
    }
  }

  private assignBlock(first: number, last: number, block: number): void {
    for (let inst = first; inst !== last; inst = this.next[inst]) this.block[inst] = block;
    this.block[last] = block;
  }

  private linkUse(slot: number): void {
    const role: Role = this.role[slot];
    if (role === Role.Literal) return;
    const list = this.word[slot] * LISTS_PER_ID + role;
    const head = this.useHeads[list];
    this.previousUse[slot] = 0;
    this.nextUse[slot] = head;
    if (head) this.previousUse[head] = slot;
    this.useHeads[list] = slot;
  }

  private unlinkUse(slot: number): void {
    const role: Role = this.role[slot];
    if (role === Role.Literal) return;
    const before = this.previousUse[slot];
    const after = this.nextUse[slot];
    if (before) this.nextUse[before] = after;
    else this.useHeads[this.word[slot] * LISTS_PER_ID + role] = after;
    if (after) this.previousUse[after] = before;
  }

  private allocateSlots(inst: number, argCount: number): number {
    const typeSlot = this.slotCount;
    this.slotCount += argCount + 1;
    if (this.slotCount > this.word.length) this.growSlots(this.slotCount * 2);
    for (let slot = typeSlot; slot < this.slotCount; slot++) this.user[slot] = inst;
    return typeSlot + 1;
  }

  private growInstructions(capacity: number): void {
    this.op = grown(this.op, capacity);
    this.flags = grown(this.flags, capacity);
    this.result = grown(this.result, capacity);
    this.firstSlot = grown(this.firstSlot, capacity);
    this.argCount = grown(this.argCount, capacity);
    this.previous = grown(this.previous, capacity);
    this.next = grown(this.next, capacity);
    this.block = grown(this.block, capacity);
    this.func = grown(this.func, capacity);
  }

  private growSlots(capacity: number): void {
    this.word = grown(this.word, capacity);
    this.role = grown(this.role, capacity);
    this.user = grown(this.user, capacity);
    this.previousUse = grown(this.previousUse, capacity);
    this.nextUse = grown(this.nextUse, capacity);
  }
}
