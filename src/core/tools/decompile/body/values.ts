import { NO_NODE } from '../../../analysis/cfg';
import type { Id, Inst } from '../../../ir/handles';
import { Op } from '../../../spirv/generated/enums';
import { isBranch, isFixedConstant, isTerminator } from '../../../spirv/opcodes';
import { baseOfInsert, insertion, isAssigned, pairInto, storeAssignments } from '../expressions/assignments';
import { expressionFor } from '../expressions/expression';
import { Operation, valueOf, type Scope } from '../expressions/operation';
import { Behaviour } from '../module/behaviour';
import type { Context } from '../module/context';
import { globalCode } from '../module/globals';
import { wantedName } from '../module/names';
import { Code, comment, join, mentions, owned } from '../text/code';
import { binary, choice, not, swizzle } from '../text/syntax';
import { inSequence, type Move } from './copies';
import { Folding } from './folding';
import type { Locals } from './locals';
import type { Choice, Run } from './runs';
import { Sharing } from './sharing';
import { assign, evaluate, type Statement } from './statement';
import { NOWHERE, type Uses } from './uses';

/** The straight code of a function: the statements of each run, and the code for each value. */
export class Values implements Scope {
  /** By run, without its branch. */
  readonly statements: Statement[][];
  readonly standIns = new Map<Inst, Inst>();
  private readonly codes: (Code | undefined)[];
  private readonly folding: Folding;
  private readonly sharing: Sharing;

  constructor(
    readonly cx: Context,
    readonly uses: Uses,
    readonly locals: Locals,
    private readonly parameters: ReadonlyMap<Id, Code>,
  ) {
    this.folding = new Folding(cx, uses);
    this.sharing = new Sharing(cx, uses, this.folding);
    this.codes = new Array<Code | undefined>(uses.count.length).fill(undefined);
    this.statements = uses.runs.all.map((run) => this.write(run));
  }

  code(id: Id): Code {
    const at = this.uses.positionOf(this.cx.ir.def(id));
    if (at === NOWHERE) return this.parameters.get(id) ?? globalCode(this.cx, id);
    return this.codes[at] ?? this.variableAt(at);
  }

  isAbsorbed(inst: Inst): boolean {
    return this.uses.isAbsorbed[this.uses.positionOf(inst)] === 1;
  }

  /** What the phis of one run are given on the way from another. */
  copiesOn(from: Run, to: Run): Statement[] {
    const { cx } = this;
    const { ir } = cx;
    const [moves, mentioned]: [Move[], Statement[]] = [[], []];
    for (const { phi, value } of this.uses.copiesOn(from, to)) {
      const target = this.code(ir.id(phi));
      const source = valueOf(this, value);
      const isUndefined = ir.opOf(value) === Op.Undef;
      if (isUndefined && target.variable!.persists && from.index < to.index)
        mentioned.push({ kind: 'mention', code: target });
      if (!isUndefined && source.variable !== target.variable) moves.push({ inst: phi, target, value: source });
    }
    if (moves.length === 0) return mentioned;
    const copies = inSequence(moves, ({ inst, target }) => this.spareFor(target, ir.id(inst)));
    for (const copy of copies) copy.isPreset = this.isPreset(copy.inst, copy.value!);
    return mentioned.length > 0 ? mentioned.concat(copies) : copies;
  }

  private isPreset(phi: Inst, value: Code): boolean {
    return isFixedConstant(this.cx.ir.op(value.def)) && this.sharing.isFirst(this.uses.positionOf(phi));
  }

  private spareFor(target: Code, id: Id): Code {
    return this.locals.invent(`${target.text}_next`.replace('__', '_'), id, this.cx.typeOf(id));
  }

  private variableAt(at: number): Code {
    const { cx } = this;
    const { ir } = cx;
    const { insts, all, cfg, choices } = this.uses.runs;
    if (ir.op(insts[at]) === Op.Variable) {
      const id = ir.id(insts[at]);
      return (this.codes[at] = this.locals.declare(id, cx.pointeeOf(id), true));
    }
    const members = this.sharing.membersWith(at);
    let [namesake, best, persists] = [at, Infinity, false];
    for (const member of members) {
      const inst = insts[member];
      const isPhi = ir.op(inst) === Op.Phi && !choices.has(inst);
      const { head, index } = all[this.uses.runAt[member]];
      persists ||=
        isPhi && head !== NO_NODE && cfg.predecessors[head].some((node) => this.uses.runs.runOf[node].index >= index);
      if (members.length === 1) break;
      const rank = (wantedName(ir, ir.id(inst), cx.options) ? 0 : 2) + (isPhi ? 0 : 1) + member / insts.length;
      if (rank < best) [namesake, best] = [member, rank];
    }
    const id = ir.id(insts[namesake]);
    const code = this.locals.declare(id, cx.typeOf(id), persists);
    for (const member of members) this.codes[member] = code;
    for (const member of members) if (member !== namesake) this.standIns.set(insts[member], insts[namesake]);
    return code;
  }

  private write(run: Run): Statement[] {
    const { uses } = this;
    const statements: Statement[] = [];
    for (let at = run.start; at < run.end; at++) {
      if (uses.behaviour[at] !== (Behaviour.Silent as number) && !uses.isAbsorbed[at])
        this.add(uses.runs.insts[at], at, statements);
    }
    const last = statements.at(-1);
    if (last?.kind === 'simple' && run.exit) this.standIns.set(run.exit, last.inst);
    return statements;
  }

  private add(inst: Inst, at: number, statements: Statement[]): void {
    const { cx, uses } = this;
    const { ir } = cx;
    const [op, id] = [ir.op(inst), ir.id(inst)];
    if (isBranch(op) || op === Op.Unreachable) return;
    if (op === Op.Store || op === Op.CopyMemory) return this.addStore(inst, statements);
    const spelling = op === Op.Phi ? uses.runs.choices.get(inst) : undefined;
    if (op === Op.Variable || op === Op.Undef || (op === Op.Phi && !spelling)) {
      const variable = this.code(id);
      if (op === Op.Variable && ir.argCount(inst) > 1)
        statements.push(assign(inst, variable, valueOf(this, ir.arg(inst, 1))));
      else if (uses.count[at] === 0 && cx.pointeeOf(id).op !== Op.TypeVoid)
        statements.push({ kind: 'mention', code: variable });
      return;
    }
    if (isAssigned(cx, inst)) return this.addAssigned(inst, statements);
    const code = spelling ? owned(this.chosen(spelling), inst) : expressionFor(this, inst);
    const isUnused = uses.count[at] === 0;
    if (this.folding.isFolded[at]) {
      this.codes[at] = code;
      if (isUnused) statements.push({ kind: 'note', inst, code: join([comment('// unused: '), code]) });
    } else if (isTerminator(op) && op !== Op.EmitMeshTasksEXT) statements.push({ kind: 'jump', inst, code });
    else if (!ir.type(inst) || ir.opOf(ir.type(inst)) === Op.TypeVoid) statements.push(evaluate(inst, code));
    else if (
      isUnused &&
      (op === Op.FunctionCall || uses.behaviour[at] === (Behaviour.Acts as number)) &&
      op !== Op.Load
    )
      statements.push(evaluate(inst, code));
    else statements.push(assign(inst, this.code(id), code));
  }

  private chosen({ operator, operands, negatesFirst, branch }: Choice): Code {
    const [first, second, third] = operands.map((id) => valueOf(this, id));
    const condition = owned(join([first], first.level), branch);
    if (operator === '?') return choice(condition, second, third);
    return binary(negatesFirst ? not(first) : condition, operator, second);
  }

  private addStore(inst: Inst, statements: Statement[]): void {
    const { ir } = this.cx;
    const it = new Operation(this, inst);
    const laneStore = this.uses.laneStores.get(inst);
    if (this.uses.arguments.has(inst)) {
      this.codes[this.uses.positionOf(ir.def(it.id(0)))] = owned(it.value(1), inst);
      this.standIns.set(ir.def(it.id(0)), inst);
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
    const target = !isInPlace && readsOld ? this.spareFor(variable, ir.id(inst)) : variable;
    if (!isInPlace) statements.push(assign(inst, target, source));
    statements.push(assign(inst, ...insertion(it, target)));
    if (target !== variable) statements.push(assign(inst, variable, target));
  }
}
