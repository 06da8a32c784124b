import { callsOf } from '../../../analysis/call-graph';
import { entryPointsOf } from '../../../ir/entry-points';
import { NO_ID, type Func, type Inst } from '../../../ir/handles';
import { Section } from '../../../ir/sections';
import { prepareBody } from '../../../passes/inline/body';
import { inlineCall } from '../../../passes/inline/inline-call';
import { Op } from '../../../spirv/generated/enums';
import { makeConstant, type Draft, type Step } from '../cases/step';

export const entryPoints: Step = {
  name: 'fewer entry points',
  units: ({ ir }) => entryPointsOf(ir).flatMap(({ inst }, _, all) => (all.length > 1 ? { inst } : [])),
  apply({ ir, editor }, { inst }) {
    const func = ir.arg(inst, 1);
    editor.remove(inst);
    if (entryPointsOf(ir).some((entry) => entry.func === func)) return;
    for (const mode of ir.section(Section.ExecutionModes)) if (ir.arg(mode, 0) === func) editor.remove(mode);
  },
};

export const functions: Step = {
  name: 'fewer functions',
  units: ({ ir }) => ir.functions().flatMap((func) => (callsOf(ir, func).length > 0 ? { inst: ir.def(func) } : [])),
  apply(draft, { inst }) {
    const { ir, editor } = draft;
    for (const call of callsOf(ir, ir.id(inst))) if (makeConstant(draft, call)) editor.remove(call);
  },
};

export const inlining: Step = {
  name: 'functions inlined',
  units: ({ ir }) =>
    ir.definedFunctions().flatMap((func) => (callsOf(ir, func).length === 1 ? { inst: ir.def(func) } : [])),
  apply({ ir, editor }, { inst }) {
    const callee = prepareBody(editor, ir.id(inst));
    for (const call of callee.earlyReturn ? [] : callsOf(ir, ir.id(inst))) {
      const site = ir.isAttached(call) && prepareBody(editor, ir.functionOf(call)).calls.get(call);
      if (site) inlineCall(editor, site, callee);
    }
  },
};

function restateType({ ir, editor }: Draft, func: Func): void {
  const parts = [ir.typeOf(func), ...ir.parameters(func).map((parameter) => ir.typeOf(parameter))];
  editor.setArg(ir.def(func), 1, editor.declare(Op.TypeFunction, NO_ID, parts));
}

function dropParameter(draft: Draft, parameter: Inst): void {
  const { ir, editor } = draft;
  const func = ir.functionOf(parameter);
  if (!makeConstant(draft, parameter)) return;
  const index = 1 + ir.parameters(func).indexOf(ir.id(parameter));
  for (const call of callsOf(ir, func)) editor.rewrite(call, Op.FunctionCall, ir.args(call).toSpliced(index, 1));
  editor.remove(parameter);
}

function dropResult(draft: Draft, func: Func): void {
  const { ir, editor } = draft;
  if (!callsOf(ir, func).every((call) => makeConstant(draft, call))) return;
  const nothing = editor.declare(Op.TypeVoid, NO_ID, []);
  for (const inst of [ir.def(func), ...callsOf(ir, func)]) editor.setType(inst, nothing);
  for (const inst of ir.functionInstructions(func))
    if (ir.op(inst) === Op.ReturnValue) editor.rewrite(inst, Op.Return, []);
}

export const signatures: Step = {
  name: 'fewer parameters and results',
  units: ({ ir }) =>
    ir
      .functions()
      .flatMap((func) => [...(ir.opOf(ir.typeOf(func)) === Op.TypeVoid ? [] : [func]), ...ir.parameters(func)])
      .map((id) => ({ inst: ir.def(id) })),
  apply(draft, { inst }) {
    const func = draft.ir.functionOf(inst);
    if (draft.ir.op(inst) === Op.Function) dropResult(draft, func);
    else dropParameter(draft, inst);
    restateType(draft, func);
  },
};
