import { NO_INST, type Id } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';

const COMPACT_IDS: Rule = {
  name: 'compact-ids',
  reason: 'Ids now count from 1 in order of first appearance, which takes the bound from {#1} to {#2}.',
};

export const compactIds: Pass = {
  name: 'compact-ids',
  description: 'Renumbers ids from 1 in order of first appearance, and lowers the bound.',
  renumbersIds: true,
  run({ ir, editor }) {
    const newIds = new Int32Array(ir.bound);
    let bound = 1;
    let movedCount = 0;
    const meet = (id: Id): void => {
      if (!id || newIds[id]) return;
      if (id !== bound) movedCount++;
      newIds[id] = bound++;
    };
    for (const inst of ir.instructions()) {
      meet(ir.type(inst));
      meet(ir.id(inst));
      for (let i = 0, count = ir.argCount(inst); i < count; i++) if (ir.isIdArg(inst, i)) meet(ir.arg(inst, i));
    }
    editor.step(COMPACT_IDS, ir.next(NO_INST), ir.bound, bound);
    if (movedCount > 0) editor.renumber(newIds);
    editor.setBound(bound);
  },
};
