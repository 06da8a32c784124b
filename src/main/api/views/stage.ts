import { NO_INST, type Id, type Inst } from '../../../core/ir/handles';
import type { Module } from '../../../core/ir/module';
import { parseModule } from '../../../core/ir/parse';
import { Section } from '../../../core/ir/sections';
import { HEADER_WORDS, HeaderWord } from '../../../core/spirv/binary';
import { Printer } from '../../../core/spirv/text/printer';
import type { Snapshot } from '../../../core/trace/snapshot';
import type { CodeToken } from './models';

/** The module at one moment of a session. Its instructions count from 1 in file order. */
export class Stage {
  readonly ir: Module;
  private readonly words: Uint32Array;
  private readonly uids: Uint32Array;
  private readonly printer: Printer;
  private readonly offsets: Uint32Array;
  private readonly instByUid: Int32Array;
  /** For an id that `ir` made up, the one in the module. */
  private readonly repeatedIds = new Map<number, Id>();

  /** `input` is the session's first stage, unless this is it. */
  constructor({ words, uids }: Snapshot, input?: Stage) {
    this.words = words;
    this.uids = uids;
    this.offsets = new Uint32Array(uids.length + 1).fill(HEADER_WORDS, 0, 1);
    this.instByUid = new Int32Array(uids.reduce((largest, uid) => Math.max(largest, uid), 0) + 1);
    uids.forEach((uid, index) => {
      this.offsets[index + 1] = this.offsets[index] + (words[this.offsets[index]] >>> 16);
      this.instByUid[uid] = index + 1;
    });
    this.ir = this.parseWithDistinctIds();
    this.printer = new Printer(words, { names: input && this.namesFrom(input) });
  }

  get size(): number {
    return this.uids.length;
  }

  /** Above every uid. */
  get uidLimit(): number {
    return this.instByUid.length;
  }

  uid(inst: Inst): number {
    return inst ? this.uids[inst - 1] : 0;
  }

  /** NO_INST if the module does not hold it at this moment. */
  inst(uid: number): Inst {
    return uid < this.uidLimit ? (this.instByUid[uid] as Inst) : NO_INST;
  }

  uidOf(id: Id): number {
    return this.uid(this.ir.def(id));
  }

  name(id: Id): string {
    return `%${this.printer.name(this.repeatedIds.get(id) ?? id)}`;
  }

  tokens(inst: Inst): CodeToken[] {
    return this.printer
      .tokens(this.words, this.offsets[inst - 1])
      .map(({ kind, text, id }) => ({ kind, text, uid: id === undefined ? undefined : this.uidOf(id as Id) }));
  }

  hasSameWords(inst: Inst, other: Stage, otherInst: Inst): boolean {
    const shift = other.offsets[otherInst - 1] - this.offsets[inst - 1];
    for (let at = this.offsets[inst - 1]; at < this.offsets[inst]; at++) {
      if (this.words[at] !== other.words[at + shift]) return false;
    }
    return true;
  }

  /** An invalid module can define an id twice, and the blocks of a function with a repeated label form no list. */
  private parseWithDistinctIds(): Module {
    // The bound was checked against the user's limit when the session was recorded.
    const options = { maxIdBound: Infinity };
    const ir = parseModule(this.words, options);
    let distinct: Uint32Array | undefined;
    for (let inst = 1 as Inst; inst <= this.size; inst++) {
      const id = ir.id(inst);
      if (!id || ir.def(id) === inst) continue;
      distinct ??= this.words.slice();
      const fresh = distinct[HeaderWord.Bound]++;
      distinct[this.offsets[inst] - ir.argCount(inst) - 1] = fresh;
      this.repeatedIds.set(fresh, id);
    }
    return distinct ? parseModule(distinct, options) : ir;
  }

  /** Without this, `%param_3` would become `%param_2` as soon as a pass removed an earlier `param`. */
  private namesFrom(input: Stage): Map<number, string> {
    const names = new Map<number, string>();
    for (const name of input.ir.section(Section.Names)) {
      const id = input.ir.arg(name, 0);
      const uid = input.uidOf(id);
      // The name of a value that is gone stays taken, by an id that nothing has.
      if (uid) names.set(this.ir.id(this.inst(uid)) || -uid, input.printer.name(id));
    }
    return names;
  }
}
