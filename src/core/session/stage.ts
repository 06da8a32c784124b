import { NO_ID, type Func, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { parseModule } from '../ir/parse';
import { reparseModule } from '../ir/reparse';
import { Section } from '../ir/sections';
import { HeaderWord } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';
import { Printer } from '../spirv/text/printer';
import { IndexedSnapshot } from './indexed-snapshot';
import { opcodeOf, resultIdAt } from './pass-steps';
import type { Snapshot } from '../ir/snapshot';
import type { CodeToken } from './models';

/** What a step can take over from the stages near it, so as not to read the whole module again. */
export interface Reuse {
  /** Gives up its IR, and must not be used again. */
  readonly recycled?: Stage;
  /** Knows every id of the snapshot. */
  readonly printer?: Printer;
}

/** The module at one moment of a session. Its instructions count from 1 in file order. */
export class Stage {
  readonly snapshot: IndexedSnapshot;
  /** Until it is asked for, there is no IR: the older side of a comparison is mostly only printed. */
  parsed: Module | undefined;
  private knownPrinter: Printer | undefined;
  private definitions: Int32Array | undefined;
  /** For an id that `ir` made up, the one in the module. */
  private readonly repeatedIds = new Map<number, Id>();

  /** `input` is the session's first stage, unless this is it. */
  constructor(
    snapshot: Snapshot,
    private readonly input?: Stage,
    { recycled, printer }: Reuse = {},
  ) {
    this.snapshot = new IndexedSnapshot(snapshot);
    if (recycled?.parsed) this.parsed = this.parseWithDistinctIds(recycled);
    this.knownPrinter = printer;
  }

  get ir(): Module {
    return (this.parsed ??= this.parseWithDistinctIds());
  }

  /** The names that it has from the session's input. */
  get inheritedNames(): ReadonlyMap<number, string> | undefined {
    return this.input && this.namesFrom(this.input);
  }

  get size(): number {
    return this.snapshot.size;
  }

  /** Above every uid. */
  get uidLimit(): number {
    return this.snapshot.uidLimit;
  }

  uid(inst: Inst): number {
    return this.snapshot.uid(inst);
  }

  /** NO_INST if the module does not hold it at this moment. */
  inst(uid: number): Inst {
    return this.snapshot.inst(uid);
  }

  uidOf(id: Id): number {
    return this.uid(this.parsed?.def(id) ?? ((this.definitions ??= this.findDefinitions())[id] as Inst));
  }

  op(inst: Inst): Op {
    return opcodeOf(this.snapshot.wordsOf(inst));
  }

  /** NO_ID unless the uid is that of a function with a body. */
  definedFunction(uid: number): Func {
    const { ir } = this;
    const inst = this.inst(uid);
    return ir.op(inst) === Op.Function && ir.entryBlock(ir.id(inst)) ? ir.id(inst) : NO_ID;
  }

  name(id: Id): string {
    return `%${this.printer.name(this.repeatedIds.get(id) ?? id)}`;
  }

  tokens(inst: Inst): CodeToken[] {
    return this.printer
      .tokens(this.snapshot.words, this.snapshot.offset(inst))
      .map(({ kind, text, id }) => ({ kind, text, uid: id === undefined ? undefined : this.uidOf(id as Id) }));
  }

  hasSameWords(inst: Inst, other: Stage, otherInst: Inst): boolean {
    return this.snapshot.hasSameWords(inst, other.snapshot, otherInst);
  }

  private resultOf(inst: Inst): number {
    return inst && resultIdAt(this.snapshot.words, this.snapshot.offset(inst));
  }

  private findDefinitions(): Int32Array {
    const definitions = new Int32Array(this.snapshot.words[HeaderWord.Bound]);
    for (let inst = 1 as Inst; inst <= this.size; inst++) definitions[this.resultOf(inst)] = inst;
    definitions[NO_ID] = 0;
    return definitions;
  }

  private get printer(): Printer {
    return (this.knownPrinter ??= new Printer(this.snapshot.words, { names: this.inheritedNames }));
  }

  /** An invalid module can define an id twice, and the blocks of a function with a repeated label form no list. */
  private parseWithDistinctIds(recycled?: Stage): Module {
    const { snapshot } = this;
    // The bound was checked against the user's limit when the session was recorded.
    const options = { maxIdBound: Infinity };
    const ir =
      recycled?.repeatedIds.size === 0
        ? reparseModule(recycled.ir, snapshot.words, snapshot.sourcesIn(recycled.snapshot))
        : parseModule(snapshot.words, options);
    let distinct: Uint32Array | undefined;
    for (let inst = 1 as Inst; inst <= this.size; inst++) {
      const id = ir.id(inst);
      if (!id || ir.def(id) === inst) continue;
      distinct ??= snapshot.words.slice();
      const fresh = distinct[HeaderWord.Bound]++;
      distinct[snapshot.offset(inst) + ir.wordCount(inst) - ir.argCount(inst) - 1] = fresh;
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
      if (uid) names.set(this.resultOf(this.inst(uid)) || -uid, input.printer.name(id));
    }
    return names;
  }
}
