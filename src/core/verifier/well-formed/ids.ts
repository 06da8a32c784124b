import { DEFAULT_MAX_ID_BOUND } from '../../base/limits';
import { isNonSemanticSet, SetKind } from '../../ir/extended-sets';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section, sectionOf } from '../../ir/sections';
import { DebugOp, Op } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import { isExtInst, isTerminator } from '../../spirv/opcodes';
import { describeOp } from '../utils/describe';
import { isCoreOp, isTypeDeclaration } from '../utils/rules';
import type { Verification } from '../utils/verification';

/** Every id is within the bound, defined once, defined in time, and the kind of thing that its user needs. */
export function checkIds(check: Verification): void {
  const { ir, instructions } = check;
  const limit = check.options.maxIdBound ?? DEFAULT_MAX_ID_BOUND;
  if (ir.bound > limit) return check.report(ir.next(NO_INST), `the id bound ${ir.bound} is over the limit of ${limit}`);

  /** By id, the place of its definition in the file, from 1. */
  const place = new Int32Array(ir.bound);
  for (let at = 0; at < instructions.length; at++) {
    const id = ir.id(instructions[at]);
    if (id >= ir.bound) check.report(instructions[at], `%${id} is not below the id bound of ${ir.bound}`);
    else if (id && place[id]) check.report(instructions[at], `%${id} is defined twice`);
    else if (id) place[id] = at + 1;
  }
  if (check.diagnostics.length > 0 || ir.hasUnknownOpcodes) return;

  const forwardPointers = new Set<Id>();
  for (let at = 0; at < instructions.length; at++) {
    const inst = instructions[at];
    if (ir.op(inst) === Op.TypeForwardPointer) forwardPointers.add(ir.arg(inst, 0));
    // Operand -1 is the result type.
    for (let index = -1, count = ir.argCount(inst); index < count; index++) {
      if (!ir.isIdArg(inst, index)) continue;
      const id = ir.arg(inst, index);
      if (!place[id]) check.report(inst, `%${id} is not defined`);
      else if (place[id] > at && !forwardPointers.has(id) && !mayReferAhead(ir, inst, index))
        check.report(inst, `%${id} is used before its definition`);
      else check.report(inst, kindFault(ir, inst, index));
    }
  }
}

function mayReferAhead(ir: Module, inst: Inst, index: number): boolean {
  const op = ir.op(inst);
  if (index < 0) return false;
  if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate) return index > 0;
  if (op === Op.Phi || op === Op.ExtInstWithForwardRefsKHR || op === Op.GraphEntryPointARM) return true;
  if (op === Op.ExtInst) {
    const debugOp: DebugOp = ir.literal(inst, 1);
    return (
      ir.setKind(inst) === SetKind.OpenClDebugInfo &&
      (debugOp === DebugOp.Function || debugOp === DebugOp.TypeComposite)
    );
  }
  const target = ir.opOf(ir.arg(inst, index));
  return target === Op.Label || target === Op.Function || (sectionOf(op) < Section.Globals && op !== Op.Source);
}

function isBlockOperand(op: Op, index: number): boolean {
  if (op === Op.Phi) return index % 2 === 1;
  if (op === Op.BranchConditional || op === Op.Switch) return index > 0;
  return op === Op.Branch || op === Op.SelectionMerge || op === Op.LoopMerge;
}

function kindFault(ir: Module, inst: Inst, index: number): string | undefined {
  const op = ir.op(inst);
  const id = ir.arg(inst, index);
  const def = ir.def(id);
  const defOp = ir.op(def);
  if (index < 0)
    return isTypeDeclaration(defOp) ? undefined : `the result type %${id} is an ${opName(defOp)}, not a type`;
  if (isBlockOperand(op, index)) {
    if (defOp !== Op.Label) return `%${id} is an ${opName(defOp)}, not a block`;
    return ir.functionOf(def) === ir.functionOf(inst)
      ? undefined
      : `block %${id} belongs to another function, %${ir.functionOf(def)}`;
  }
  if (isExtInst(op) && index === 0)
    return defOp === Op.ExtInstImport ? undefined : `%${id} is not an imported instruction set`;
  if (op === Op.Line) return defOp === Op.String ? undefined : `the file %${id} of OpLine is not an OpString`;
  const isValue = ir.type(def) !== 0 && defOp !== Op.Function && !isNonSemantic(ir, def);
  // What an extension declares, such as a list of alias scopes, it may also let a core instruction name.
  const isDeclaration = !ir.type(def) && !isCoreOp(defOp) && !isTypeDeclaration(defOp);
  if (isValue || isDeclaration || !takesOnlyValues(ir, inst, index)) return undefined;
  return `${describeOp(ir, inst)} needs a value, but %${id} is ${isExtInst(defOp) ? 'a non-semantic instruction' : `an ${opName(defOp)}`}`;
}

function isNonSemantic(ir: Module, inst: Inst): boolean {
  return isExtInst(ir.op(inst)) && isNonSemanticSet(ir.setKind(inst));
}

function takesOnlyValues(ir: Module, inst: Inst, index: number): boolean {
  const op = ir.op(inst);
  if (op === Op.ExtInst) return ir.setKind(inst) === SetKind.Glsl;
  if (op === Op.FunctionCall) return index > 0;
  if (!isCoreOp(op)) return isTerminator(op) && op !== Op.AbortKHR;
  const takesKernel =
    (op >= Op.EnqueueKernel && op <= Op.GetKernelPreferredWorkGroupSizeMultiple) ||
    op === Op.GetKernelLocalSizeForSubgroupCount ||
    op === Op.GetKernelMaxNumSubgroups;
  const takesType =
    isTypeDeclaration(op) ||
    op === Op.TypeForwardPointer ||
    op === Op.Function ||
    op === Op.SizeOf ||
    op === Op.SpecConstantOp;
  return !takesKernel && !takesType && sectionOf(op) === Section.Globals;
}
