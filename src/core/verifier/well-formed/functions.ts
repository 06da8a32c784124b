import { LinkageType, Op } from '../../spirv/generated/enums';
import { linkageOf } from '../../ir/entry-points';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { isPointerType } from '../../ir/types';
import { counted, describeBoth, describeType } from '../utils/describe';
import { expectValueType } from '../utils/expectations';
import type { RuleTable } from '../utils/rules';
import type { Verification } from '../utils/verification';

function checkFunction(check: Verification, inst: Inst): void {
  const { ir } = check;
  const func = ir.id(inst);
  const signature = ir.def(ir.arg(inst, 1));
  if (ir.op(signature) !== Op.TypeFunction) {
    check.report(inst, `%${ir.arg(inst, 1)} is not a function type`);
    return;
  }
  if (ir.type(inst) !== ir.arg(signature, 0)) {
    const [own, declared] = describeBoth(ir, ir.type(inst), ir.arg(signature, 0));
    check.report(inst, `function %${func} returns ${own}, but its function type returns ${declared}`);
  }
  const types = ir.args(signature, 1);
  ir.parameters(func).forEach((parameter, i) => {
    if (i < types.length)
      expectValueType(check, ir.def(parameter), parameter, types[i], 'that parameter of the function type');
    else check.report(ir.def(parameter), `the function type has only ${counted(types.length, 'parameter')}`);
  });
  const isImported = linkageOf(ir, func) === LinkageType.Import;
  if (isImported === Boolean(ir.entryBlock(func))) {
    check.report(
      inst,
      isImported
        ? `function %${func} is imported, but has a body`
        : `function %${func} has no body, and is not imported`,
    );
  }
}

function checkCall(check: Verification, inst: Inst): void {
  const { ir } = check;
  const callee = ir.arg(inst, 0);
  if (ir.opOf(callee) !== Op.Function) {
    check.report(inst, `%${callee} is called, but is not a function`);
    return;
  }
  const signature = ir.def(ir.arg(ir.def(callee), 1));
  if (ir.op(signature) !== Op.TypeFunction) return;
  expectValueType(check, inst, ir.id(inst), ir.typeOf(callee), "the function's return type");
  if (ir.argCount(inst) !== ir.argCount(signature)) {
    check.report(
      inst,
      `function %${callee} takes ${counted(ir.argCount(signature) - 1, 'argument')}, not ${ir.argCount(inst) - 1}`,
    );
    return;
  }
  for (let i = 1; i < ir.argCount(inst); i++) {
    const [argument, type] = [ir.arg(inst, i), ir.arg(signature, i)];
    const isExcused =
      check.options.beforeHlslLegalization && isPointerType(ir, type) && isPointerType(ir, ir.typeOf(argument));
    if (!isExcused) expectValueType(check, inst, argument, type, 'the parameter that receives it');
  }
}

function returnTypeAt(ir: Module, inst: Inst): Id {
  return ir.typeOf(ir.functionOf(inst));
}

function checkReturn(check: Verification, inst: Inst): void {
  const { ir } = check;
  const type = returnTypeAt(ir, inst);
  if (ir.opOf(type) !== Op.TypeVoid)
    check.report(inst, `OpReturn gives no value, but the function returns ${describeType(ir, type)}`);
}

function checkReturnValue(check: Verification, inst: Inst): void {
  const { ir } = check;
  const type = returnTypeAt(ir, inst);
  if (ir.opOf(type) === Op.TypeVoid) check.report(inst, 'OpReturnValue is in a function that returns void');
  else expectValueType(check, inst, ir.arg(inst, 0), type, "the function's return type");
}

export const FUNCTION_RULES: RuleTable = [
  [[Op.Function], checkFunction],
  [[Op.FunctionCall], checkCall],
  [[Op.Return], checkReturn],
  [[Op.ReturnValue], checkReturnValue],
];
