import type { Inst } from '../../../ir/handles';
import { mayRemoveIfUnused } from '../../../semantics/obligations';
import { makeConstant, seen, type Step, type View } from '../cases/step';
import { isFrame, unneededIn } from '../cases/sweep';

export function effectsIn({ ir, code }: View): Inst[] {
  return code.filter((inst) => !isFrame(ir.op(inst)) && !mayRemoveIfUnused(ir, inst));
}

export const effects: Step = {
  name: 'fewer stores and calls',
  units: (view) => effectsIn(view).map((inst) => seen(view, inst)),
  apply(draft, { inst, value }) {
    if (makeConstant(draft, inst, value)) draft.editor.remove(inst);
  },
};

export const unused: Step = {
  name: 'without what is unused',
  units: ({ ir }) => unneededIn(ir).map((inst) => ({ inst })),
  apply: ({ spared }, { inst }) => void spared.delete(inst),
};
