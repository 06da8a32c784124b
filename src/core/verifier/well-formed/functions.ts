import { linkageOf } from '../../ir/entry-points';
import type { Inst } from '../../ir/handles';
import { isPointerType } from '../../ir/types';
import { LinkageType, Op } from '../../spirv/generated/enums';
import { counted, describeBoth, describeType } from '../utils/describe';
import { expectValueType } from '../utils/expectations';
import type { RuleTable } from '../utils/rules';
import type { Fault, Verification } from '../utils/verification';

function checkFunction(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  const func = ir.id(inst);
  const signature = ir.def(ir.arg(inst, 1));
  if (ir.op(signature) !== Op.TypeFunction) return `%${ir.arg(inst, 1)} is not a function type`;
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
  if (ir.entryBlock(func)) return isImported && `function %${func} is imported, but has a body`;
  return !isImported && `function %${func} has no body, and is not imported`;
}

function checkCall(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  const callee = ir.arg(inst, 0);
  if (ir.opOf(callee) !== Op.Function) return `%${callee} is called, but is not a function`;
  const signature = ir.def(ir.arg(ir.def(callee), 1));
  if (ir.op(signature) !== Op.TypeFunction) return;
  expectValueType(check, inst, ir.id(inst), ir.typeOf(callee), "the function's return type");
  if (ir.argCount(inst) !== ir.argCount(signature))
    return `function %${callee} takes ${counted(ir.argCount(signature) - 1, 'argument')}, not ${ir.argCount(inst) - 1}`;
  for (let i = 1; i < ir.argCount(inst); i++) {
    const [argument, type] = [ir.arg(inst, i), ir.arg(signature, i)];
    const isExcused =
      check.options.beforeHlslLegalization && isPointerType(ir, type) && isPointerType(ir, ir.typeOf(argument));
    if (!isExcused) expectValueType(check, inst, argument, type, 'the parameter that receives it');
  }
  return undefined;
}

function checkReturn(check: Verification, inst: Inst): Fault {
  const { ir } = check;
  const type = ir.typeOf(ir.functionOf(inst));
  const isVoid = ir.opOf(type) === Op.TypeVoid;
  if (ir.op(inst) === Op.Return)
    return !isVoid && `OpReturn gives no value, but the function returns ${describeType(ir, type)}`;
  if (!isVoid) expectValueType(check, inst, ir.arg(inst, 0), type, "the function's return type");
  return isVoid && 'OpReturnValue is in a function that returns void';
}

export const FUNCTION_RULES: RuleTable = [
  [[Op.Function], checkFunction],
  [[Op.FunctionCall], checkCall],
  [[Op.Return, Op.ReturnValue], checkReturn],
];
