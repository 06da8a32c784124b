import type { Box, DominatorNode } from '../../../core/session/models';
import type { Point } from '../../widgets/graph/geometry';

const NODE_WIDTH = 148;
const NODE_HEIGHT = 42;
const COLUMN_GAP = 16;
const ROW_GAP = 34;

/** Where a node is drawn. It depends on the shape of the tree alone. */
export interface TreePlace extends Box {
  /** Into the list of nodes. */
  readonly index: number;
  readonly uid: number;
  readonly above: TreePlace | undefined;
  readonly depth: number;
  /** How many blocks it dominates, besides itself. */
  readonly descendantCount: number;
  readonly isCollapsed: boolean;
}

export type TreeBox = TreePlace & DominatorNode;

/**
 * The nodes that no collapsed one hides, the root first. The child that dominates the most goes straight down, and the
 * others stand to its right. So a chain of thousands is one column, and does not drift across the page.
 */
export function layoutTree(
  nodes: readonly Pick<DominatorNode, 'uid' | 'parent'>[],
  collapsed: ReadonlySet<number>,
): TreePlace[] {
  const descendantCounts = new Int32Array(nodes.length);
  const heavyChild = new Int32Array(nodes.length);
  for (let index = nodes.length - 1; index > 0; index--) {
    const { parent } = nodes[index];
    descendantCounts[parent] += descendantCounts[index] + 1;
    if (!heavyChild[parent] || descendantCounts[index] > descendantCounts[heavyChild[parent]])
      heavyChild[parent] = index;
  }

  // In columns and rows: the size of each subtree, and of its side branches together.
  const [widths, heights, sideWidths, sideHeights] = [0, 1, 2, 3].map(() => new Int32Array(nodes.length));
  // The heavy child shares the last row of the side branches.
  const dropOf = (parent: number): number => Math.max(1, sideHeights[parent]);
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { uid, parent } = nodes[index];
    const heavy = collapsed.has(uid) ? 0 : heavyChild[index];
    widths[index] = heavy ? Math.max(widths[heavy], 1 + sideWidths[index]) : 1;
    heights[index] = heavy ? dropOf(index) + heights[heavy] : 1;
    if (index === 0 || heavyChild[parent] === index) continue;
    sideWidths[parent] += widths[index];
    sideHeights[parent] = Math.max(sideHeights[parent], heights[index]);
  }

  const places = new Map<number, TreePlace>();
  const usedColumns = new Int32Array(nodes.length);
  nodes.forEach(({ uid, parent }, index) => {
    const above = places.get(parent);
    if (index > 0 && (!above || above.isCollapsed)) return;
    const isSide = above && heavyChild[parent] !== index;
    const [columns, rows] = isSide ? [1 + usedColumns[parent], 1] : [0, above ? dropOf(parent) : 0];
    if (isSide) usedColumns[parent] += widths[index];
    places.set(index, {
      index,
      uid,
      x: (above?.x ?? 0) + columns * (NODE_WIDTH + COLUMN_GAP),
      y: (above?.y ?? 0) + rows * (NODE_HEIGHT + ROW_GAP),
      width: NODE_WIDTH,
      height: NODE_HEIGHT,
      above,
      depth: above ? above.depth + 1 : 0,
      descendantCount: descendantCounts[index],
      isCollapsed: descendantCounts[index] > 0 && collapsed.has(uid),
    });
  });
  return [...places.values()];
}

/** A removed block stands near its old place, and is no part of the tree. */
export function depthOf({ change, depth }: TreeBox): number | undefined {
  return change === 'removed' ? undefined : depth;
}

/** From the node above; nothing for the root. */
export function linkTo(box: TreeBox): Point[] {
  const { x, y, width, above } = box;
  if (!above || !depthOf(box)) return [];
  const [from, to, start] = [above.x + above.width / 2, x + width / 2, above.y + above.height];
  const turn = start + ROW_GAP * 0.6;
  // prettier-ignore
  return from === to ? [[from, start], [to, y]] : [[from, start], [from, turn], [to, turn], [to, y]];
}

/** The uids of the blocks that strictly dominate one. */
export function ancestorsOf(nodes: readonly DominatorNode[], uid: number | undefined): Set<number> {
  const ancestors = new Set<number>();
  const start = uid ? nodes.find((node) => node.uid === uid) : undefined;
  for (let index = start?.parent ?? -1; index >= 0; index = nodes[index].parent) ancestors.add(nodes[index].uid);
  return ancestors;
}
