import type { Pass } from '../pass';
import { removeUnreachableBlocks } from './unreachable';

export const cfgCleanup: Pass = {
  name: 'cfg-cleanup',
  description: 'Removes blocks that cannot be reached.',
  run({ ir, editor }) {
    for (const func of ir.definedFunctions()) removeUnreachableBlocks(editor, func);
  },
};
