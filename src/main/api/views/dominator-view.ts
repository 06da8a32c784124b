import { cfgOf, NO_NODE } from '../../../core/analysis/cfg';
import type { Func } from '../../../core/ir/handles';
import { summarizeBlocks } from './blocks';
import type { Comparison } from './comparison';
import type { BlockSummary, DominatorView } from './models';

const VIRTUAL_EXIT: BlockSummary = { uid: 0, name: 'exit', roles: ['virtual'], change: 'same', instructionCount: 0 };

export function dominatorViewOf(comparison: Comparison, func: Func, isPost: boolean): DominatorView {
  const cfg = cfgOf(comparison.after.ir, func);
  const tree = isPost ? cfg.postDominators : cfg.dominators;
  const summaries = summarizeBlocks(comparison, cfg);
  if (isPost) summaries.push(VIRTUAL_EXIT);
  const position = new Int32Array(summaries.length);
  const nodes = Array.from(tree.preorder, (node, index) => {
    position[node] = index;
    return { ...summaries[node], parent: tree.parent[node] === NO_NODE ? -1 : position[tree.parent[node]] };
  });
  return { functionUid: comparison.after.uidOf(func), isPost, nodes, omittedCount: summaries.length - nodes.length };
}
