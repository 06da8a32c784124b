import { undefinedValue } from '../../ir/constants';
import { debugOpOf, locationAt, restateLocation } from '../../ir/debug-locations';
import { DeclareOperand } from '../../ir/debug-variables';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import { isPointerType } from '../../ir/types';
import { forwardValue, passOnNonUniform } from '../../semantics/inheritance';
import { DebugOp, Op } from '../../spirv/generated/enums';
import { isVariable } from '../../spirv/opcodes';
import { cutBlock } from '../utils/blocks';
import { Cloner } from '../utils/cloner';
import type { Body, CallSite } from './body';
import { InlinedScopes } from './inlined-scopes';

/** Replaces a call by a copy of the callee, and returns the calls in that copy. */
export function inlineCall(editor: Editor, site: CallSite, callee: Body): CallSite[] {
  const { ir } = editor;
  const { call } = site;
  const location = locationAt(ir, call);
  const scopes = new InlinedScopes(editor, location);
  const cloner = new Cloner(editor);
  callee.parameters.forEach((parameter, i) => {
    cloner.substitute(parameter, ir.arg(call, i + 1));
    passOnNonUniform(editor, parameter, ir.arg(call, i + 1));
  });
  // The callee's entry block joins the code before the call, and its exit block the code after.
  const head = ir.blockOf(call);
  cloner.substitute(callee.entry, head);
  const tail = callee.leading.length > 0 ? cutBlock(editor, call) : head;
  if (callee.exit) cloner.substitute(ir.blockOf(callee.exit), tail);
  cloner.reserve(callee.leading);
  cloner.reserve(callee.trailing);

  const nested: CallSite[] = [];
  let lastVariable = ir.def(ir.entryBlock(ir.functionOf(call)));
  const copyAll = (instructions: readonly Inst[], before: Inst): void => {
    for (const inst of instructions) {
      if (isVariable(ir.op(inst))) {
        lastVariable = copyVariable(editor, cloner, inst, editor.after(lastVariable), before);
      } else if (ir.isDebugInfo(inst)) {
        copyDebugInfo(editor, cloner, scopes, inst, before);
      } else {
        const copy = cloner.copy(inst, before);
        const inner = ir.op(inst) === Op.FunctionCall ? callee.calls.get(inst) : undefined;
        if (!inner) continue;
        const isInContinue = site.isInContinue || inner.isInContinue;
        nested.push({ call: copy, isInContinue, depth: site.depth + inner.depth });
      }
    }
  };
  copyAll(callee.leading, ir.def(tail));
  copyAll(callee.trailing, call);
  restateLocation(editor, call, location, locationAt(ir, call));

  if (ir.op(callee.exit) === Op.ReturnValue) forwardValue(editor, call, cloner.mapped(ir.arg(callee.exit, 0)));
  else if (ir.isUsed(ir.id(call))) editor.replace(call, undefinedValue(editor, ir.type(call)));
  else editor.remove(call);
  return nested;
}

/** The variable goes to the caller's entry block, but it must start afresh at each call. */
function copyVariable(editor: Editor, cloner: Cloner, variable: Inst, before: Inst, start: Inst): Inst {
  const { ir } = editor;
  const args = ir.args(variable);
  const initializer: Id | undefined = args.splice(ir.op(variable) === Op.Variable ? 1 : 2).at(0);
  const copy = cloner.copy(variable, before, args);
  if (initializer) editor.emitEffect(start, Op.Store, [ir.id(copy), initializer], variable);
  return copy;
}

function copyDebugInfo(editor: Editor, cloner: Cloner, scopes: InlinedScopes, inst: Inst, before: Inst): void {
  const { ir } = editor;
  const debugOp = debugOpOf(ir, inst);
  if (debugOp === DebugOp.FunctionDefinition) return;
  const args: number[] = debugOp === DebugOp.Scope ? scopes.argsFor(inst) : cloner.mappedArgs(inst);
  const described = ir.arg(inst, DeclareOperand.Storage);
  if (debugOp === DebugOp.Declare && ir.opOf(described) === Op.FunctionParameter) {
    // Only a variable or a parameter can be declared, and the argument may be neither.
    const argument = ir.opOf(cloner.mapped(described));
    const isDeclarable = isVariable(argument) || argument === Op.FunctionParameter;
    if (!isDeclarable && isPointerType(ir, ir.typeOf(described))) return;
    if (!isDeclarable) args[1] = DebugOp.Value;
  }
  cloner.copy(inst, before, args);
}
