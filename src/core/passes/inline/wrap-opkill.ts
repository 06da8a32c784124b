import { CallGraph } from '../../analysis/call-graph';
import { cfgOf } from '../../analysis/cfg';
import { constructsOf } from '../../analysis/constructs';
import { memoized } from '../../base/maps';
import { undefinedValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Func, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { FunctionControl, Op } from '../../spirv/generated/enums';
import { endsInvocation } from '../../spirv/opcodes';
import { emitLabel } from '../utils/blocks';
import type { Pass } from '../utils/pass';

const WRAP: Rule = {
  name: 'wrap-kill',
  reason: '{0} may not be inlined into the continue construct that calls {1}, so it moves to a function of its own.',
};

export const wrapOpKill: Pass = {
  name: 'wrap-opkill',
  description:
    'Moves each OpKill that a continue construct can reach into a function of its own, so that the rest can be inlined.',
  run({ ir, editor }) {
    const wrapperOf = memoized((op: Op) => declareWrapper(editor, op));
    for (const func of functionsCalledFromContinues(ir)) {
      const blocks = ir.blocks(func);
      for (const block of blocks) {
        const kill = ir.terminator(block);
        const op = ir.op(kill);
        const isWrapped = blocks.length === 1 && ir.previous(kill) === ir.def(block);
        if (!endsInvocation(op) || ir.argCount(kill) > 0 || isWrapped) continue;
        editor.step(WRAP, kill, ir.def(func));
        replaceByCall(editor, kill, wrapperOf(op));
      }
    }
  },
};

function functionsCalledFromContinues(ir: Module): Func[] {
  const called = ir.definedFunctions().filter((func) =>
    ir.hasUsers(func, (call) => {
      if (ir.op(call) !== Op.FunctionCall) return false;
      const cfg = cfgOf(ir, ir.functionOf(call));
      return constructsOf(ir, cfg).continueConstructOf(cfg.node(ir.blockOf(call))) !== undefined;
    }),
  );
  return called.length > 0 ? new CallGraph(ir).bottomUp(called) : [];
}

function declareWrapper(editor: Editor, op: Op): Func {
  const voidType = editor.declare(Op.TypeVoid, NO_ID, []);
  const signature = editor.declare(Op.TypeFunction, NO_ID, [voidType]);
  const end = editor.ir.sectionEnd(Section.Functions);
  const wrapper = editor.emit(end, Op.Function, voidType, [FunctionControl.None, signature]);
  emitLabel(editor, end);
  editor.emitEffect(end, op, []);
  editor.emitEffect(end, Op.FunctionEnd, []);
  return wrapper;
}

/** The call never comes back, but the block must end in a way that may stand in a continue construct once inlined. */
function replaceByCall(editor: Editor, kill: Inst, wrapper: Func): void {
  const { ir } = editor;
  const resultType = ir.typeOf(ir.functionOf(kill));
  editor.emit(kill, Op.FunctionCall, ir.typeOf(wrapper), [wrapper]);
  if (ir.opOf(resultType) === Op.TypeVoid) editor.rewrite(kill, Op.Return, []);
  else editor.rewrite(kill, Op.ReturnValue, [undefinedValue(editor, resultType)]);
}
