import { InputError } from '../base/errors';
import { DEFAULT_MAX_ID_BOUND, MAX_INSTRUCTION_WORDS } from '../base/limits';
import { Op } from '../spirv/generated/enums';
import { opName } from '../spirv/grammar';
import { isMerge, isTerminator } from '../spirv/opcodes';
import type { Rule } from './journal';
import type { Recorder } from './recorder';
import { GlobalIndex } from './global-index';
import { NO_ID, NO_INST, type Block, type Id, type Inst, type Use } from './handles';
import { forgetMentions } from './mentions';
import type { Module } from './module';
import { forgetCached } from './module-cache';
import { Section } from './sections';
import { Role, type Store } from './store';

export interface EditorOptions {
  readonly maxIdBound?: number;
  readonly recorder?: Recorder;
}

/**
 * The only way to change a module. It keeps def-use current, expires cached analyses, and reports each edit to the
 * recorder. A pass calls `step` to say why, and then edits.
 */
export class Editor {
  /** Steps that made at least one edit. */
  stepCount = 0;
  /** Told of each instruction that is inserted or changed, so that a worklist can follow. */
  onChange: ((inst: Inst) => void) | undefined;

  private readonly store: Store;
  private readonly recorder: Recorder | undefined;
  private readonly maxIdBound: number;
  private globals: GlobalIndex | undefined;
  private rule: Rule | undefined;
  private isStepOpen = false;
  private subject = NO_INST;
  private second = 0;
  private third = 0;

  constructor(
    readonly ir: Module,
    { maxIdBound = DEFAULT_MAX_ID_BOUND, recorder }: EditorOptions = {},
  ) {
    this.store = ir.store;
    this.recorder = recorder;
    this.maxIdBound = maxIdBound;
  }

  /** The edits that follow form one step. A step without edits leaves no trace, so this may precede a mere attempt. */
  step(rule: Rule, subject: Inst, second = 0, third = 0): void {
    this.rule = rule;
    this.isStepOpen = false;
    this.subject = subject;
    this.second = second;
    this.third = third;
  }

  /** After this, an edit without a new `step` is an error. */
  endStep(): void {
    this.rule = undefined;
    this.isStepOpen = false;
  }

  /** Says why a rewrite of `subject` was declined. */
  remark(rule: Rule, subject: Inst, second = 0, third = 0): void {
    this.recorder?.remark(rule, [subject, second, third]);
  }

  newId(): Id {
    const id = this.ir.bound;
    if (id >= this.maxIdBound) {
      throw new InputError(
        `out of ids: the bound would pass ${this.maxIdBound}; run --compact-ids first, or raise --max-id-bound`,
      );
    }
    this.setBound(id + 1);
    return id as Id;
  }

  setBound(bound: number): void {
    if (bound === this.ir.bound) return;
    this.openStep();
    this.recorder?.boundSet(this.ir.bound, bound);
    this.ir.header.bound = bound;
    this.store.reserveIds(bound);
  }

  /**
   * Inserts before `before`. A label takes over the rest of the block that it lands in. `origin` is what the new
   * instruction stands for, by default the step's subject.
   */
  insert(before: Inst, op: Op, type: Id, result: Id, args: readonly number[], origin: Inst = this.subject): Inst {
    this.openStep();
    const { store } = this;
    const inst = store.allocate(result) as Inst;
    this.fill(inst, op, type, args);
    store.link(inst, store.previous[before]);
    store.attach(inst);
    this.recorder?.inserted(inst, origin);
    this.changed(inst, affectsFlow(op));
    return inst;
  }

  /** Inserts an instruction that computes a value, and returns its new id. */
  emit(before: Inst, op: Op, type: Id, args: readonly number[], origin?: Inst): Id {
    return this.ir.id(this.insert(before, op, type, this.newId(), args, origin));
  }

  /** Inserts an instruction without a result. */
  emitEffect(before: Inst, op: Op, args: readonly number[], origin?: Inst): Inst {
    return this.insert(before, op, NO_ID, NO_ID, args, origin);
  }

  /** The place to insert before in order to come right after `inst`. */
  after(inst: Inst): Inst {
    return this.store.next[inst] as Inst;
  }

  /** The id of an undecorated type, constant, undef or debug instruction with these words; declared if there is none. */
  declare(op: Op, type: Id, args: readonly number[]): Id {
    this.globals ??= new GlobalIndex(this.ir);
    return this.globals.find(op, type, args) || this.emit(this.ir.sectionEnd(Section.Globals), op, type, args);
  }

  setArg(inst: Inst, index: number, value: number): void {
    this.setUse((this.store.firstSlot[inst] + index) as Use, value);
  }

  setType(inst: Inst, type: Id): void {
    this.setArg(inst, -1, type);
  }

  /** Not for a literal that decides the layout of the operands after it; `rewrite` does that. */
  setUse(use: Use, value: number): void {
    const { ir, store } = this;
    const old = store.word[use];
    if (old === value) return;
    this.openStep();
    const inst = ir.user(use);
    const index = ir.argIndex(use);
    store.setWord(use, value);
    this.recorder?.wordSet(inst, index < 0 ? 1 : ir.wordCount(inst) - ir.argCount(inst) + index, old, value);
    const op = ir.op(inst);
    const isCondition = index === 0 && (op === Op.BranchConditional || op === Op.Switch || op === Op.ReturnValue);
    this.changed(inst, affectsFlow(op) && !isCondition);
  }

  /** Changes an instruction in place. It keeps its uid, its id, its names and its decorations. */
  rewrite(inst: Inst, op: Op, args: readonly number[], type: Id = this.ir.type(inst)): void {
    this.openStep();
    const wasFlow = affectsFlow(this.ir.op(inst));
    this.recorder?.rewriting(inst);
    this.store.detach(inst);
    this.fill(inst, op, type, args);
    this.store.attach(inst);
    this.recorder?.rewritten(inst);
    this.changed(inst, wasFlow || affectsFlow(op));
  }

  /** Removes an instruction, and what merely mentions its result: names, decorations, debug info, interface entries. */
  remove(inst: Inst): void {
    const id = this.ir.id(inst);
    if (id) forgetMentions(this, id);
    this.openStep();
    this.recorder?.removing(inst);
    this.expire(inst, affectsFlow(this.ir.op(inst)));
    this.store.detach(inst);
    this.store.unlink(inst);
  }

  /** Redirects code and debug info. Names and decorations stay with the old id. */
  replaceUses(old: Id, replacement: Id): void {
    const { ir, store } = this;
    this.openStep();
    this.recorder?.replaced(ir.def(old), ir.def(replacement));
    if (old === replacement) return;
    for (let use = store.firstUse(old, Role.Operand); use; use = store.firstUse(old, Role.Operand)) {
      this.setUse(use as Use, replacement);
    }
    if (ir.hasDebugUses(old)) for (const use of ir.debugUses(old)) this.setUse(use, replacement);
  }

  /** Gives the uses of an instruction's result to another value, and removes the instruction. */
  replace(inst: Inst, replacement: Id): void {
    this.replaceUses(this.ir.id(inst), replacement);
    this.remove(inst);
  }

  /** Moves one instruction that is not a label. */
  move(inst: Inst, before: Inst): void {
    const { store } = this;
    if (inst === before || store.next[inst] === before) return;
    this.openStep();
    const oldAfter = this.ir.previous(inst);
    const isFlow = affectsFlow(this.ir.op(inst));
    this.expire(inst, isFlow);
    store.unlink(inst);
    store.link(inst, store.previous[before]);
    this.recorder?.moved(inst, inst, oldAfter);
    this.changed(inst, isFlow);
  }

  /** Moves a whole block so that it follows another of the same function. */
  moveBlock(block: Block, after: Block): void {
    const { ir, store } = this;
    const first = ir.def(block);
    const last = ir.terminator(block);
    const oldAfter = ir.previous(first);
    if (oldAfter === ir.terminator(after)) return;
    this.openStep();
    store.spliceOut(first, last);
    store.spliceIn(first, last, ir.terminator(after));
    this.recorder?.moved(first, last, oldAfter);
    this.expire(first, true);
  }

  /** Changes every id to `newIds[id]`. Instructions keep their uids; any id that the caller holds is stale. */
  renumber(newIds: Int32Array): void {
    const { ir, store, recorder } = this;
    const instructions = ir.instructions();
    this.openStep();
    for (const inst of instructions) {
      recorder?.rewriting(inst);
      store.renumber(inst, newIds);
      recorder?.rewritten(inst);
    }
    store.reindex(instructions, newIds);
    this.globals = undefined;
    forgetCached(ir);
  }

  private fill(inst: Inst, op: Op, type: Id, args: readonly number[]): void {
    if (args.length + 3 > MAX_INSTRUCTION_WORDS) {
      throw new InputError(`an ${opName(op)} would be over the limit of ${MAX_INSTRUCTION_WORDS} words`);
    }
    const first = this.store.reserveArgs(inst, args.length);
    const { word } = this.store;
    for (let i = 0; i < args.length; i++) word[first + i] = args[i];
    this.store.define(inst, op, type);
  }

  private openStep(): void {
    if (this.isStepOpen) return;
    if (!this.rule) throw new Error('an edit was made outside any step');
    this.isStepOpen = true;
    this.stepCount++;
    this.recorder?.step(this.rule, [this.subject, this.second, this.third]);
  }

  private changed(inst: Inst, isFlow: boolean): void {
    this.expire(inst, isFlow);
    if (!this.store.func[inst]) this.globals?.add(inst);
    this.onChange?.(inst);
  }

  private expire(inst: Inst, isFlow: boolean): void {
    const func = this.store.func[inst];
    this.store.editCount++;
    this.store.revision[func]++;
    if (isFlow) this.store.flowRevision[func]++;
    else if (!func && this.ir.op(inst) === Op.Capability) forgetCached(this.ir);
  }
}

function affectsFlow(op: Op): boolean {
  return op === Op.Label || isMerge(op) || isTerminator(op);
}
