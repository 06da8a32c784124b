import { hierarchy, tree } from 'd3';
import type { Box, DominatorNode } from '../../main/api/views/models';

const NODE_WIDTH = 132;
const NODE_HEIGHT = 42;
const COLUMN_GAP = 14;
export const ROW_GAP = 34;

export interface TreeBox extends DominatorNode, Box {
  readonly above: TreeBox | undefined;
  /** How many blocks it dominates, besides itself. */
  readonly descendantCount: number;
  readonly isCollapsed: boolean;
}

/** The nodes that no collapsed one hides, the root first. */
export function layoutTree(nodes: readonly DominatorNode[], collapsed: ReadonlySet<number>): TreeBox[] {
  const children = nodes.map((): number[] => []);
  const descendantCounts = new Int32Array(nodes.length);
  for (let index = 1; index < nodes.length; index++) children[nodes[index].parent].push(index);
  for (let index = nodes.length - 1; index > 0; index--)
    descendantCounts[nodes[index].parent] += descendantCounts[index] + 1;

  const root = hierarchy(0, (index) => (collapsed.has(nodes[index].uid) ? undefined : children[index]));
  const boxes = new Map<number, TreeBox>();
  tree<number>()
    .nodeSize([NODE_WIDTH + COLUMN_GAP, NODE_HEIGHT + ROW_GAP])
    .separation(() => 1)(root)
    .eachBefore(({ data: index, x, y }) => {
      const node = nodes[index];
      boxes.set(index, {
        ...node,
        x: x - NODE_WIDTH / 2,
        y,
        width: NODE_WIDTH,
        height: NODE_HEIGHT,
        above: boxes.get(node.parent),
        descendantCount: descendantCounts[index],
        isCollapsed: collapsed.has(node.uid),
      });
    });
  return [...boxes.values()];
}

/** The uids of the blocks that strictly dominate one. */
export function ancestorsOf(nodes: readonly DominatorNode[], uid: number | undefined): Set<number> {
  const ancestors = new Set<number>();
  const start = uid ? nodes.find((node) => node.uid === uid) : undefined;
  for (let index = start?.parent ?? -1; index >= 0; index = nodes[index].parent) ancestors.add(nodes[index].uid);
  return ancestors;
}
