import { cfgOf, NO_NODE } from '../../../core/analysis/cfg';
import type { Func } from '../../../core/ir/handles';
import { blockSummarizer, isSameSummary } from '../../../core/session/blocks';
import type { Comparison } from '../../../core/session/comparison';
import type { BlockSummary, DominatorNode, DominatorView, Patch } from '../../../core/session/models';
import type { RemovedBlock } from './removed-blocks';
import { differences, Revisions } from './revisions';

const VIRTUAL_EXIT: BlockSummary = { uid: 0, name: 'exit', roles: ['virtual'], change: 'same', instructionCount: 0 };

export class DominatorViews {
  private readonly revisions = new Revisions<Pick<DominatorView, 'nodes' | 'omittedCount'>>();

  /** A patch, if the tree has the shape of the revision `base`. */
  of(
    comparison: Comparison,
    func: Func,
    isPost: boolean,
    base?: string,
    removed: readonly RemovedBlock[] = [],
  ): DominatorView | Patch<DominatorNode> {
    const cfg = cfgOf(comparison.after.ir, func);
    const tree = isPost ? cfg.postDominators : cfg.dominators;
    const summarize = blockSummarizer(cfg);
    const summaries = cfg.blocks.map((_, node) => summarize(comparison, node));
    if (isPost) summaries.push(VIRTUAL_EXIT);
    const position = new Int32Array(summaries.length);
    const nodes = Array.from(tree.preorder, (node, index): DominatorNode => {
      position[node] = index;
      const { uid, name, roles, change, instructionCount } = summaries[node];
      const parent = tree.parent[node] === NO_NODE ? -1 : position[tree.parent[node]];
      return { uid, name, roles, change, instructionCount, parent };
    });
    const omittedCount = summaries.length - nodes.length;
    for (const { kept, summary } of removed) nodes.push({ ...summary, parent: position[Math.max(0, cfg.node(kept))] });

    const old = this.revisions.get(base);
    const revision = this.revisions.add({ nodes, omittedCount });
    const hasSameShape =
      old?.omittedCount === omittedCount &&
      old.nodes.length === nodes.length &&
      old.nodes.every(({ uid, parent }, index) => uid === nodes[index].uid && parent === nodes[index].parent);
    if (hasSameShape) return { revision, patch: differences(old.nodes, nodes, isSameSummary) };
    return { revision, functionUid: comparison.after.uidOf(func), isPost, nodes, omittedCount };
  }
}
