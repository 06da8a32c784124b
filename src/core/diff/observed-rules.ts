import type { Rule } from '../ir/journal';

function observed(name: string, reason: string): Rule {
  return { name: `observed-${name}`, reason };
}

/** Steps that are read from the module before and after a pass. They tell what happened; the optimizer gives no why. */
export const OBSERVED = {
  added: {
    function: observed('new-function', 'The pass added the function {0}.'),
    block: observed('new-block', 'The pass added the block {0}.'),
    code: observed('new-code', 'The pass added code from {0} on, {#1} in all.'),
    globals: observed('new-globals', 'The pass added declarations from {0} on, {#1} in all.'),
  },
  removed: {
    function: observed('removed-function', 'The pass removed the function {0}.'),
    block: observed('removed-block', 'The pass removed the label {0} and what followed it, {#1} in all.'),
    code: observed('removed-code', 'The pass removed code from {0} on, {#1} in all.'),
    globals: observed('removed-globals', 'The pass removed declarations from {0} on, {#1} in all.'),
  },
  moved: observed('move', 'The pass moved instructions from {0} on, {#1} in all.'),
  replaced: observed('replacement', 'After the pass {0} is gone, and what used it uses {1}.'),
  rewritten: observed('rewrite', 'The pass changed {0}.'),
  renumbered: observed('renumbering', 'Only id numbers or the header differ here.'),
} as const;
