// Draws the conclusions that a driver draws from the values of specialization constants.
import { moduleFlowOf, type ModuleFlow } from '../../analysis/flow/module-flow';
import type { Call, FunctionFlow } from '../../analysis/flow/function-flow';
import { Role, type Value } from '../../analysis/flow/values';
import { append } from '../../base/maps';
import { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { foldSpecConstOpComposite } from '../../passes/spec-constants/fold';
import { freezeSpecConst } from '../../passes/spec-constants/freeze';
import { targetFor } from '../../passes/utils/known-target';
import { declareConstant } from '../../semantics/constants/declare';
import { asBoolean, type Constant } from '../../semantics/constants/folder';
import { sameValue } from '../../semantics/values/values';
import { Op } from '../../spirv/generated/enums';

const SETTLED: Rule = { name: 'settled-by-specialization', reason: '{0} is known once the constants are.' };
/** Each follows constants through one more call or choice. What is left then counts as unknown. */
const MAX_ROUNDS = 64;

/**
 * Fixes the constants at their defaults, and what follows from them, in place. Code that cannot run any more stays, so
 * every instruction keeps its uid and a binding its static use. The result is for an analysis, and need not be valid.
 */
export function settleConstants(ir: Module): void {
  const editor = new Editor(ir, { maxIdBound: Infinity });
  for (const pass of [freezeSpecConst, foldSpecConstOpComposite])
    pass.run({ ir, editor, options: {}, argument: undefined });
  for (let round = 0; round < MAX_ROUNDS; round++) if (!settleOnce(editor, moduleFlowOf(ir))) return;
}

function settleOnce(editor: Editor, module: ModuleFlow): boolean {
  const { ir } = editor;
  const callsTo = new Map<FunctionFlow, Call[]>();
  for (const { calls } of module.flows.values()) for (const call of calls) append(callsTo, call.callee, call);
  const steps = editor.stepCount;
  const declared = (constant: Constant | undefined, inst: Inst): Id | undefined => {
    if (!constant) return undefined;
    editor.step(SETTLED, inst);
    return declareConstant(editor, module.folder, constant);
  };
  for (const flow of module.flows.values()) {
    for (const value of flow.values) {
      const { inst, constant } = value;
      const isResult = module.values[inst] === value || (value.role === Role.Incoming && !value.cell);
      if (constant || !isResult || !value.type || value.type !== ir.type(inst) || !ir.isUsed(ir.id(inst))) continue;
      const implied = impliedFor(value.origin, flow, callsTo.get(flow) ?? []);
      const replacement = implied?.type === value.type && declared(implied, inst);
      if (replacement) editor.replaceUses(ir.id(inst), replacement);
    }
    flow.graph.blocks.forEach((block, node) => {
      if (flow.graph.successors[node].length < 2) return;
      const branch = ir.terminator(block);
      const choice = module.constantOf(ir.arg(branch, 0));
      const replacement = declared(choice, branch);
      if (!replacement) return;
      if (ir.op(branch) !== Op.Switch) editor.setArg(branch, 0, replacement);
      else editor.rewrite(branch, Op.Switch, [replacement, targetFor(ir, branch, choice!.value as bigint)]);
    });
  }
  editor.endStep();
  return editor.stepCount > steps;
}

/** What the flow does not fold by itself: across calls, where paths meet, and where one operand decides. */
function impliedFor(value: Value, flow: FunctionFlow, callers: readonly Call[]): Constant | undefined {
  const { ir } = flow.module;
  const inputs = (): (Constant | undefined)[] => value.inputs().map(({ from }) => from.constant);
  switch (value.role) {
    case Role.Incoming:
      return agreed(callers.map(({ args }) => args[value.slot].constant));
    case Role.Result: {
      const { origin } = flow.calls[value.call].callee.outgoing[value.slot];
      return origin.constant ?? (origin.role === Role.Phi ? impliedFor(origin, flow, []) : undefined);
    }
    case Role.Phi:
      return agreed(inputs());
    case Role.Instruction: {
      const op = ir.op(value.inst);
      if (op === Op.LogicalAnd || op === Op.LogicalOr)
        return inputs().find((operand) => operand && asBoolean(operand) === (op === Op.LogicalOr));
      const condition = op === Op.Select ? flow.module.constantOf(ir.arg(value.inst, 0)) : undefined;
      const choice = condition && asBoolean(condition);
      return choice === undefined ? undefined : flow.module.constantOf(ir.arg(value.inst, choice ? 1 : 2));
    }
    default:
      return undefined;
  }
}

function agreed(constants: readonly (Constant | undefined)[]): Constant | undefined {
  const [first] = constants;
  return first && constants.every((other) => other && sameValue(other.value, first.value)) ? first : undefined;
}
