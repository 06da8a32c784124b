import { SourceMap } from '../analysis/source/source-map';
import { NO_ID, NO_INST, type Func, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { forgetCached } from '../ir/module-cache';
import { parseModule } from '../ir/parse';
import { Section } from '../ir/sections';
import type { Snapshot } from '../ir/snapshot';
import { Op } from '../spirv/generated/enums';
import { Printer } from '../spirv/text/printer';
import { LiveModule } from '../ir/live-module';
import type { CodeToken } from './models';
import type { Order } from '../ir/order';
import { Replay, type Edits } from '../ir/replay';

/** Over more words of a journal than this, reading the module afresh is quicker than following the edits. */
export const NEAR_WORDS = 50_000;

/** By uid, the names in a session's input. With them, `%param_3` stays so when a pass removes an earlier `param`. */
export type Names = ReadonlyMap<number, string>;

/** The module at one moment of a session. The handle of an instruction is its uid, and says nothing of its place. */
export class Stage {
  readonly replay: Replay;
  private live: LiveModule;
  private sharedPrinter: Printer | undefined;
  private ownPrinter: Printer | undefined;
  private knownSnapshot: Snapshot | undefined;
  private knownSourceMap: SourceMap | undefined;

  constructor(
    snapshot: Snapshot,
    public inputNames: Names = new Map(),
  ) {
    this.knownSnapshot = snapshot;
    this.replay = new Replay(snapshot);
    this.live = new LiveModule(snapshot);
  }

  get ir(): Module {
    return this.live.ir;
  }

  get order(): Order {
    return this.live.order;
  }

  get byteSize(): number {
    // The words are in the replay and the snapshot, and the source's text in a few forms.
    return this.live.byteSize + this.replay.byteSize * (this.knownSourceMap ? 5 : 2);
  }

  /** What it would give later stages as their input. */
  get names(): Names {
    const { ir } = this;
    const named = ir.section(Section.Names).map((inst) => ir.arg(inst, 0));
    return new Map(named.filter((id) => ir.def(id)).map((id) => [ir.def(id), this.printer.name(id)]));
  }

  /** Goes from one offset of a journal to another. Returns the edits on the way, unless it is far. */
  seek(entries: Uint32Array, from: number, to: number): Edits | undefined {
    const edits: Edits | undefined = Math.abs(to - from) > NEAR_WORDS ? undefined : new Map();
    if (from === to) return edits;
    this.replay.seek(entries, from, to, edits);
    this.knownSnapshot = this.ownPrinter = this.knownSourceMap = undefined;
    if (!edits || !this.live.follow(this.replay, edits)) this.live = new LiveModule(this.snapshot());
    if (!this.sharedPrinter) forgetCached(this.ir);
    return edits;
  }

  /** With a printer that knows every id of a pass, no step has to name the module again. */
  printWith(printer: Printer | undefined): void {
    if (printer !== this.sharedPrinter) forgetCached(this.ir);
    this.sharedPrinter = printer;
  }

  /** Gives up its printer to one who will add to it. */
  takePrinter(): Printer {
    const { printer } = this;
    this.ownPrinter = undefined;
    return printer;
  }

  snapshot(): Snapshot {
    return (this.knownSnapshot ??= this.replay.snapshot());
  }

  /** `input` is the session's first stage. */
  sourceMap(input: Stage): SourceMap {
    const withText = (): Module => parseModule(this.snapshot().words, { maxIdBound: Infinity });
    return (this.knownSourceMap ??= new SourceMap(
      this.ir,
      this === input ? undefined : input.sourceMap(input),
      withText,
    ));
  }

  /** NO_INST if the module does not hold it at this moment. */
  inst(uid: number): Inst {
    return this.order.has(uid as Inst) ? (uid as Inst) : NO_INST;
  }

  uidOf(id: Id): Inst {
    return this.ir.def(id) || NO_INST;
  }

  /** How many instructions follow `first`, up to and including `last`. */
  distance(first: Inst, last: Inst): number {
    return this.order.placeOf(last) - this.order.placeOf(first);
  }

  inFileOrder(insts: Iterable<Inst>): Inst[] {
    const places = new Uint32Array([...insts]).map((inst) => this.order.placeOf(inst as Inst));
    return Array.from(places.sort(), (place) => this.order.at(place));
  }

  /** NO_ID unless the uid is that of a function with a body. */
  definedFunction(uid: number): Func {
    const { ir } = this;
    const inst = this.inst(uid);
    return ir.op(inst) === Op.Function && ir.entryBlock(ir.id(inst)) ? ir.id(inst) : NO_ID;
  }

  name(id: Id): string {
    return `%${this.printer.name(this.trueId(id))}`;
  }

  tokens(inst: Inst): CodeToken[] {
    return this.printer
      .tokens(this.replay.wordsOf(inst))
      .map(({ kind, text, id }) => ({ kind, text, uid: id === undefined ? undefined : this.uidOf(id as Id) }));
  }

  private trueId(id: Id): Id {
    return this.live.repeatedIds.get(id) ?? id;
  }

  private get printer(): Printer {
    return this.sharedPrinter ?? (this.ownPrinter ??= this.newPrinter());
  }

  private newPrinter(): Printer {
    const names = new Map<number, string>();
    // The name of a value that is gone stays taken, by an id that nothing has.
    for (const [uid, name] of this.inputNames) names.set(this.trueId(this.ir.id(this.inst(uid))) || -uid, name);
    return new Printer(this.snapshot().words, { names });
  }
}
