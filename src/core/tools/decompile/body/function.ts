import type { Func, Id, Inst } from '../../../ir/handles';
import { ExecutionModel, Op } from '../../../spirv/generated/enums';
import { imageQualifiers } from '../declarations/qualifiers';
import { startupAssignments } from '../declarations/variables';
import { Behaviour } from '../module/behaviour';
import type { Context } from '../module/context';
import { globalCode } from '../module/globals';
import { call, join, owned, Precision, token, type Code } from '../text/code';
import { Line, type StandIns } from '../text/part';
import { LineWriter } from './lines';
import { Locals } from './locals';
import { Runs } from './runs';
import { assign, evaluate, isJump, type Statement } from './statement';
import { Structure } from './structure';
import { Uses } from './uses';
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

/** `insts` are all of the function's. */
export function writeFunction(cx: Context, func: Func, insts: readonly Inst[]): FunctionText {
  const { ir } = cx;
  const def = ir.def(func);
  const locals = new Locals(cx);
  const { head, parameters } = signatureOf(cx, func, locals);
  if (!ir.entryBlock(func)) return { lines: [new Line(join([head, ';']), def)], standIns: new Map() };

  const isStray = (inst: Inst): boolean =>
    !ir.blockOf(inst) && !parameters.has(ir.id(inst)) && cx.behaviourOf(inst) !== Behaviour.Silent;
  const values = new Values(cx, new Uses(cx, new Runs(cx, func, insts.filter(isStray))), locals, parameters);
  let structure = new Structure(values, new Set());
  if (structure.targets.size > 0) structure = new Structure(values, structure.targets);

  const statements: Statement[] = [...(func === cx.entry?.func ? startup(cx) : []), ...structure.statements];
  const last = statements.at(-1);
  const returnsLast = isJump(last, 'return') && ir.op(last.inst) === Op.Return;
  if (returnsLast) statements.pop();

  const body = new LineWriter().write(statements);
  const first = new Line(join([head, ' {']), def);
  first.foldLength = body.length;
  const end = ir.functionEnd(func);
  if (returnsLast) values.standIns.set(last.inst, end);
  return { lines: [first, ...body, new Line(join(['}']), end)], standIns: values.standIns };
}
