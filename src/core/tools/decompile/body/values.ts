import { NO_NODE } from '../../../analysis/cfg';
import type { Block, Id, Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import { isBranch, isFixedConstant, isTerminator } from '../../../spirv/opcodes';
import { baseOfInsert, insertion, isAssigned, pairInto, storeAssignments } from '../expressions/assignments';
import { expressionFor } from '../expressions/expression';
import { Operation, valueOf, type Scope } from '../expressions/operation';
import { Behaviour } from '../module/behaviour';
import type { Context } from '../module/context';
import { globalCode } from '../module/globals';
import { wantedName } from '../module/names';
import { Code, comment, isSameCode, join, mentions, owned } from '../text/code';
import { binary, choice, not, swizzle } from '../text/syntax';
import type { Body } from './body';
import { inSequence, type Move } from './copies';
import { inOrder, type Item } from './item';
import type { Locals } from './locals';
import type { Choice, Copy, Run, Runs } from './runs';
import type { KeptSelection } from './selections';
import { assign, evaluate, type Simple, type Statement } from './statement';

/** It holds until its run is stale, or one of `read` has another code. */
export interface RunText {
  /** The body's, when it was written. */
  readonly round: number;
  /** Without the branch. */
  readonly statements: Statement[];
  readonly standIns: Inst[];
  /** By the first block of the run that they lead to. */
  copies: Map<Block, Statement[]> | undefined;
  needs: readonly Code[] | undefined;
  /** The variables that it names and the expressions that it has from other runs, and what each was. */
  readonly read: Item[];
  readonly codes: Code[];
  /** The copies that give a phi a constant. */
  presets: Simple[] | undefined;
  /** The `if` that the run ends in, as it was last made. */
  selection: KeptSelection | undefined;
}

const NO_COPIES: readonly Statement[] = [];

/** The straight code of a function: the statements of each run, and the code for each value. */
export class Values implements Scope {
  readonly cx: Context;
  readonly runs: Runs;
  readonly locals: Locals;
  readonly round: number;
  /** By the temporary that a call is passed, what was stored in it. */
  private readonly arguments = new Map<Id, Code>();
  /** The one that is being written. */
  private run: Run | undefined;

  constructor(
    private readonly body: Body,
    private readonly parameters: ReadonlyMap<Id, Code>,
  ) {
    const { cx, runs, locals } = body;
    [this.cx, this.runs, this.locals] = [cx, runs, locals];
    this.round = body.round;
    const { needs } = cx;
    cx.needs = new Map();
    for (const run of runs.all) {
      if (!this.holds(run)) this.write(run);
      run.text!.needs?.forEach((line) => needs.has(line.text) || needs.set(line.text, line));
    }
    cx.needs = needs;
  }

  code(id: Id): Code {
    const item = this.body.items.find(this.cx.ir.def(id));
    if (!item) return this.parameters.get(id) ?? globalCode(this.cx, id);
    const { run } = this;
    const known = item.isAbsorbed ? this.arguments.get(id) : item.run === run ? item.expression : undefined;
    if (known) return known;
    const code = this.codeFor(item, run);
    if (!run || !this.body.isKept) return code;
    run.text!.read.push(item);
    run.text!.codes.push(code);
    return code;
  }

  isAbsorbed(inst: Inst): boolean {
    return this.body.items.find(inst)?.isAbsorbed === true;
  }

  /** What the phis of one run are given on the way from another. */
  copiesOn(from: Run, to: Run): readonly Statement[] {
    return from.text!.copies?.get(to.blocks[0]) ?? NO_COPIES;
  }

  private holds(run: Run): boolean {
    if (!run.text || !run.isInDoubt) return run.text !== undefined;
    run.isInDoubt = false;
    const { read, codes, presets } = run.text;
    for (let i = 0; i < read.length; i++) if (this.codeFor(read[i], run) !== codes[i]) return false;
    return !presets || presets.every((copy) => copy.isPreset === this.setsFirst(copy));
  }

  /** An expression can only stand in runs that come after its own. No run is given once all are written. */
  private codeFor(item: Item, run: Run | undefined): Code {
    if (run && this.body.isKept) item.noteNamedIn(run);
    const isKnown = item.isFolded && item.expression && (!run || item.run.index < run.index);
    return isKnown ? item.expression! : (item.variable ?? this.variableOf(item));
  }

  private writeCopies(from: Run, copies: readonly Copy[]): Statement[] {
    const { ir } = this.cx;
    const [moves, mentioned]: [Move[], Statement[]] = [[], []];
    for (const { phi, value } of copies) {
      const target = this.code(ir.id(phi.inst));
      const source = valueOf(this, value);
      const isUndefined = ir.opOf(value) === Op.Undef;
      if (isUndefined && target.variable!.persists && from.index < phi.run.index)
        mentioned.push({ kind: 'mention', code: target });
      if (!isUndefined && source.variable !== target.variable) moves.push({ inst: phi.inst, target, value: source });
    }
    if (moves.length === 0) return mentioned;
    const sequence = inSequence(moves, ({ target }) => this.spareFor(target));
    for (const copy of sequence.filter(({ value }) => isFixedConstant(ir.op(value!.def)))) {
      copy.isPreset = this.setsFirst(copy);
      (from.text!.presets ??= []).push(copy);
    }
    return mentioned.concat(sequence);
  }

  private setsFirst({ inst }: Simple): boolean {
    return this.body.sharing.isFirst(this.body.items.find(inst)!);
  }

  private spareFor(target: Code): Code {
    const id = this.cx.ir.id(target.def);
    return this.locals.invent(`${target.text}_next`.replace('__', '_'), id, this.cx.typeOf(id));
  }

  private variableOf(item: Item): Code {
    const { cx } = this;
    const { ir } = cx;
    const { cfg, choices, runOf } = this.runs;
    if (ir.op(item.inst) === Op.Variable) {
      const id = ir.id(item.inst);
      return (item.variable = this.locals.declare(id, cx.pointeeOf(id), true));
    }
    const members = this.body.sharing.membersWith(item);
    let [namesake, best, persists] = [item, Infinity, false];
    for (const member of members) {
      const { inst, run } = member;
      const isPhi = ir.op(inst) === Op.Phi && !choices.has(inst);
      persists ||=
        isPhi && run.head !== NO_NODE && cfg.predecessors[run.head].some((node) => runOf[node].index >= run.index);
      if (members.length === 1) break;
      const rank = (wantedName(ir, ir.id(inst), cx.options) ? 0 : 2) + (isPhi ? 0 : 1);
      if ((rank - best || inOrder(member, namesake)) < 0) [namesake, best] = [member, rank];
    }
    const id = ir.id(namesake.inst);
    const code = this.locals.declare(id, cx.typeOf(id), persists);
    for (const member of members) member.variable = code;
    return code;
  }

  private write(run: Run): void {
    const { cx } = this;
    const text: RunText = {
      round: this.round,
      presets: undefined,
      selection: undefined,
      statements: [],
      standIns: [],
      copies: undefined,
      needs: undefined,
      read: [],
      codes: [],
    };
    const { statements, standIns } = (run.text = text);
    this.run = run;
    const lent = run.items
      .filter((item) => item.reads > 0 && item.expression)
      .map((item) => [item, item.expression!] as const);
    for (const item of run.items) item.expression = undefined;
    for (const item of run.items) {
      if (!item.isShown) continue;
      this.add(item, statements);
      if (item.variable && item.variable.def !== item.inst) standIns.push(item.inst, item.variable.def);
    }
    const last = statements.at(-1);
    if (last?.kind === 'simple' && run.exit) standIns.push(run.exit, last.inst);
    // The branch is written later, but what it tests is read here.
    if (isBranch(cx.ir.op(run.exit)) && cx.ir.op(run.exit) !== Op.Branch) this.code(cx.ir.arg(run.exit, 0));
    run.copies?.forEach((copies, to) => (text.copies ??= new Map()).set(to, this.writeCopies(run, copies)));
    // The runs that have an expression from here need not be written again for the same.
    for (const [item, was] of lent) {
      if (item.expression && isSameCode(item.expression, was)) item.expression = was;
      else item.forgetCode();
    }
    if (cx.needs.size > 0) [text.needs, cx.needs] = [[...cx.needs.values()], new Map<string, Code>()];
    this.run = undefined;
  }

  private add(item: Item, statements: Statement[]): void {
    const { cx } = this;
    const { ir } = cx;
    const { inst } = item;
    const [op, id] = [ir.op(inst), ir.id(inst)];
    if (isBranch(op) || op === Op.Unreachable) return;
    if (op === Op.Store || op === Op.CopyMemory) return this.addStore(item, statements);
    const spelling = op === Op.Phi ? this.runs.choices.get(inst) : undefined;
    const isUnused = item.count === 0;
    if (op === Op.Variable || op === Op.Undef || (op === Op.Phi && !spelling)) {
      const variable = this.code(id);
      if (op === Op.Variable && ir.argCount(inst) > 1)
        statements.push(assign(inst, variable, valueOf(this, ir.arg(inst, 1))));
      else if (isUnused && cx.pointeeOf(id).op !== Op.TypeVoid) statements.push({ kind: 'mention', code: variable });
      return;
    }
    if (isAssigned(cx, inst)) return this.addAssigned(inst, statements);
    const code = spelling ? owned(this.chosen(spelling), inst) : expressionFor(this, inst);
    if (item.isFolded) {
      item.expression = code;
      if (isUnused) statements.push({ kind: 'note', inst, code: join([comment('// unused: '), code]) });
    } else if (isTerminator(op) && op !== Op.EmitMeshTasksEXT) statements.push({ kind: 'jump', inst, code });
    else if (!ir.type(inst) || ir.opOf(ir.type(inst)) === Op.TypeVoid) statements.push(evaluate(inst, code));
    else if (isUnused && (op === Op.FunctionCall || item.behaviour === Behaviour.Acts) && op !== Op.Load)
      statements.push(evaluate(inst, code));
    else statements.push(assign(inst, this.code(id), code));
  }

  private chosen({ operator, operands, negatesFirst, branch }: Choice): Code {
    const [first, second, third] = operands.map((id) => valueOf(this, id));
    const condition = owned(join([first], first.level), branch);
    if (operator === '?') return choice(condition, second, third);
    return binary(negatesFirst ? not(first) : condition, operator, second);
  }

  private addStore({ inst, run, isArgument, laneStore }: Item, statements: Statement[]): void {
    const { ir } = this.cx;
    const it = new Operation(this, inst);
    if (isArgument) {
      this.arguments.set(it.id(0), owned(it.value(1), inst));
      run.text!.standIns.push(ir.def(it.id(0)), inst);
    } else if (laneStore) {
      statements.push(
        assign(inst, owned(swizzle(it.place(0).left!, laneStore.lanes), ir.def(it.id(0))), this.code(laneStore.value)),
      );
    } else {
      const assignments = storeAssignments(it);
      if (!assignments) statements.push(evaluate(inst, expressionFor(this, inst)));
      else for (const [target, value] of assignments) statements.push(assign(inst, target, value));
    }
  }

  private addAssigned(inst: Inst, statements: Statement[]): void {
    const { ir } = this.cx;
    const it = new Operation(this, inst);
    const variable = this.code(ir.id(inst));
    const base = baseOfInsert(ir, inst);
    if (!base) {
      const pair = pairInto(it, variable);
      statements.push(pair instanceof Code ? evaluate(inst, pair) : assign(inst, ...pair));
      return;
    }
    const source = this.code(base);
    const isInPlace = ir.opOf(base) === Op.Undef || source.variable === variable.variable;
    // The variable may still hold one of the other operands.
    const readsOld = [0, 1, 2].some(
      (i) => ir.isIdArg(inst, i) && it.id(i) !== base && mentions(it.value(i), variable.variable!),
    );
    const target = !isInPlace && readsOld ? this.spareFor(variable) : variable;
    if (!isInPlace) statements.push(assign(inst, target, source));
    statements.push(assign(inst, ...insertion(it, target)));
    if (target !== variable) statements.push(assign(inst, variable, target));
  }
}
