import type { Func, Id, Inst } from '../../../ir/handles';
import { ExecutionModel, Op } from '../../../spirv/generated/enums';
import { imageQualifiers } from '../declarations/qualifiers';
import { startupAssignments } from '../declarations/variables';
import { Behaviour } from '../module/behaviour';
import type { Context } from '../module/context';
import type { Reach } from '../module/edit-log';
import { globalCode } from '../module/globals';
import { call, join, owned, Precision, token, type Code } from '../text/code';
import { Line, type StandIns } from '../text/part';
import { Body } from './body';
import type { Item } from './item';
import { LineWriter } from './lines';
import { Locals } from './locals';
import { assign, evaluate, isJump, type Statement } from './statement';
import { Structure } from './structure';
import { Values } from './values';

export interface FunctionText {
  readonly lines: Line[];
  readonly standIns: StandIns;
}

/** Also gives the code for each parameter. */
export function signatureOf(cx: Context, func: Func, locals: Locals): { head: Code; parameters: Map<Id, Code> } {
  const { ir } = cx;
  const parameters = new Map<Id, Code>();
  const declarations = ir.parameters(func).map((id, index) => {
    const passing = cx.calls.signatureOf(func)?.passing[index] ?? 'value';
    const type = passing === 'value' ? cx.typeOf(id) : cx.pointeeOf(id);
    const { text, def, precision, variable } = locals.declare(id, type, false);
    parameters.set(id, token('name', text, def).at(precision));
    const qualifier = passing === 'value' || passing === 'in' ? '' : `${passing} `;
    return owned(join([qualifier, imageQualifiers(cx, id, type), variable!.declaration()]), def);
  });
  const result = cx.typeOf(func);
  const precision = cx.precision(result, cx.isRelaxed(func)) === Precision.Medium ? 'mediump ' : '';
  return { head: join([precision, cx.typeCode(result), ' ', call(globalCode(cx, func), declarations)]), parameters };
}

function startup(cx: Context): Statement[] {
  const statements = startupAssignments(cx).map(([inst, ...sides]) => assign(inst, ...sides));
  const areShared = cx.entry?.model === ExecutionModel.TessellationControl && statements.length > 0;
  return areShared ? [...statements, evaluate(statements[0].inst, call('barrier', []))] : statements;
}

/** Writes one function. It can keep what it has found, for the runs that the next edits do not reach. */
export class FunctionWriter {
  private body: Body | undefined;

  constructor(
    private readonly func: Func,
    private readonly table: (Item | undefined)[],
    private readonly keeps: boolean,
  ) {}

  /** `insts` are all of the function's. Without a `reach`, anything may have changed. */
  write(cx: Context, insts: readonly Inst[], reach: Reach | undefined): FunctionText {
    const { ir } = cx;
    const { func, body: known } = this;
    if (!ir.entryBlock(func)) {
      this.forget();
      const { head } = signatureOf(cx, func, new Locals(cx));
      return { lines: [new Line(join([head, ';']), ir.def(func))], standIns: [] };
    }
    const parameters = new Set(ir.parameters(func));
    const strays = insts.filter(
      (inst) => !ir.blockOf(inst) && !parameters.has(ir.id(inst)) && cx.behaviourOf(inst) !== Behaviour.Silent,
    );
    if (known && reach && strays.length === 0 && known.follow(cx, reach)) {
      const text = textOf(known);
      if (!known.locals.hasClash) return text;
      cx.needs.clear();
    }
    const body = (this.body = new Body(cx, func, this.table, this.keeps));
    body.read(strays);
    const text = textOf(body);
    if (!this.keeps || strays.length > 0 || body.locals.hasClash) this.forget();
    return text;
  }

  private forget(): void {
    this.body?.release();
    this.body = undefined;
  }
}

function textOf(body: Body): FunctionText {
  const { cx, func } = body;
  const { ir } = cx;
  const { head, parameters } = signatureOf(cx, func, body.locals);
  const values = new Values(body, parameters);
  let structure = new Structure(values, new Set());
  if (structure.targets.size > 0) structure = new Structure(values, structure.targets);

  const statements: Statement[] = [...(func === cx.entry?.func ? startup(cx) : []), ...structure.statements];
  const last = statements.at(-1);
  const returnsLast = isJump(last, 'return') && ir.op(last.inst) === Op.Return;
  if (returnsLast) statements.pop();

  const lines = new LineWriter().write(statements);
  const first = new Line(join([head, ' {']), ir.def(func));
  first.foldLength = lines.length;
  const end = ir.functionEnd(func);
  const standIns = body.runs.all.map((run) => run.text!.standIns);
  if (returnsLast) standIns.push([last.inst, end]);
  return { lines: [first].concat(lines, new Line(join(['}']), end)), standIns };
}
