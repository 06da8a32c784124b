import { mayHaveCapability } from '../../ir/capabilities';
import { belongsInInterface, entryPointsOf, listsAllGlobals, type EntryPoint } from '../../ir/entry-points';
import { NO_INST, type Func, type Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { Capability, ExecutionModel, Op } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import type { Verification } from '../utils/verification';

/** What one function names directly. */
interface Needs {
  readonly callees: Set<Func>;
  readonly variables: Set<Id>;
}

/** Entry points are functions of the right shape, and list the variables that the module's version wants listed. */
export function checkEntryPoints(check: Verification): void {
  const { ir } = check;
  const entryPoints = entryPointsOf(ir);
  // An extension's own kind of entry point.
  if (entryPoints.length < ir.section(Section.EntryPoints).length) return;
  const mayLackOne = mayHaveCapability(ir, Capability.Linkage) || mayHaveCapability(ir, Capability.GraphARM);
  if (entryPoints.length === 0 && !mayLackOne)
    check.report(ir.next(NO_INST), 'the module has no entry point, which needs the Linkage capability');
  const functions = new Set(entryPoints.map(({ func }) => func));
  for (const mode of ir.section(Section.ExecutionModes)) {
    if (!functions.has(ir.arg(mode, 0)))
      check.report(mode, `%${ir.arg(mode, 0)} has an execution mode, but is not an entry point`);
  }
  const needs = needsByFunction(ir);
  for (const entryPoint of entryPoints) {
    const fault = functionFault(ir, entryPoint) ?? listFault(ir, entryPoint);
    if (fault) check.report(entryPoint.inst, fault);
    else checkListIsComplete(check, entryPoint, needs);
  }
}

function functionFault(ir: Module, { func, model }: EntryPoint): string | undefined {
  if (ir.opOf(func) !== Op.Function) return `the entry point %${func} is not a function`;
  if (ir.opOf(ir.typeOf(func)) !== Op.TypeVoid) return `the entry point %${func} must return void`;
  if (model !== ExecutionModel.Kernel && ir.parameters(func).length > 0)
    return `the entry point %${func} must have no parameters`;
  return ir.users(func).some((user) => ir.op(user) === Op.FunctionCall)
    ? `the entry point %${func} is also called`
    : undefined;
}

function listFault(ir: Module, entryPoint: EntryPoint): string | undefined {
  const listed = new Set<Id>();
  for (const id of entryPoint.interface) {
    if (!isVariable(ir.opOf(id))) return `the interface lists %${id}, which is not a variable`;
    if (!belongsInInterface(ir, id)) {
      return `the interface lists %${id}, but ${listsAllGlobals(ir) ? 'it is a local variable' : 'before SPIR-V 1.4 only Input and Output variables belong there'}`;
    }
    if (listed.has(id) && listsAllGlobals(ir)) return `the interface lists %${id} twice`;
    listed.add(id);
  }
  return undefined;
}

function needsByFunction(ir: Module): Map<Func, Needs> {
  const needs = new Map<Func, Needs>(
    ir.functions().map((func) => [func, { callees: new Set(), variables: new Set() }]),
  );
  for (const func of needs.keys()) {
    for (const user of ir.users(func))
      if (ir.op(user) === Op.FunctionCall) needs.get(ir.functionOf(user))?.callees.add(func);
  }
  for (const inst of ir.section(Section.Globals)) {
    const variable = ir.id(inst);
    if (!isVariable(ir.op(inst)) || !belongsInInterface(ir, variable)) continue;
    for (const user of [...ir.users(variable), ...ir.debugUsers(variable)])
      needs.get(ir.functionOf(user))?.variables.add(variable);
  }
  return needs;
}

function checkListIsComplete(check: Verification, entryPoint: EntryPoint, needs: ReadonlyMap<Func, Needs>): void {
  const accountedFor = new Set(entryPoint.interface);
  const reached = new Set([entryPoint.func]);
  for (const func of reached) {
    const { callees, variables } = needs.get(func)!;
    for (const callee of callees) reached.add(callee);
    for (const variable of variables) {
      if (!accountedFor.has(variable))
        check.report(entryPoint.inst, `the entry point uses %${variable}, but its interface does not list it`);
      accountedFor.add(variable);
    }
  }
}
