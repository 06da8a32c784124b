import { CallGraph } from '../../analysis/call-graph';
import type { Editor } from '../../ir/editor';
import type { Func } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';

const DEAD_FUNCTION: Rule = { name: 'dead-function', reason: 'No entry point or exported function needs {0}.' };

export const eliminateDeadFunctions: Pass = {
  name: 'eliminate-dead-functions',
  description: 'Removes functions that no entry point or export can call.',
  run({ ir, editor }) {
    const live = new Set(new CallGraph(ir).bottomUp());
    removeFunctions(editor, (func) => !live.has(func));
  },
};

export function removeFunctions(editor: Editor, isDead: (func: Func) => boolean): void {
  const { ir } = editor;
  const dead = ir.functions().filter(isDead);
  // Callers go before their callees, so that no call is left without its function.
  for (const func of dead.length > 1 ? new CallGraph(ir).bottomUp(dead).filter(isDead).reverse() : dead) {
    const instructions = ir.functionInstructions(func);
    editor.step(DEAD_FUNCTION, instructions[0]);
    for (let line = ir.previous(instructions[0]); ir.op(line) === Op.Line; line = ir.previous(line))
      instructions.unshift(line);
    for (const inst of instructions.reverse()) if (ir.isAttached(inst)) editor.remove(inst);
  }
}
