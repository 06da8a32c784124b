import type { Pass } from '../utils/pass';
import { removeUnreachableBlocks } from '../utils/unreachable';

export const cfgCleanup: Pass = {
  name: 'cfg-cleanup',
  description: 'Removes blocks that cannot be reached.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) removeUnreachableBlocks(editor, func);
  },
};
