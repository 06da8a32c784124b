import { group, hierarchy, tree } from 'd3';
import type { Box, Change, Side, ValueNode } from '../../../core/session/models';

const NODE_WIDTH = 158;
const NODE_HEIGHT = 58;
export const COLUMN_GAP = 44;
export const ROW_GAP = 10;

export interface ValueBox extends Box {
  readonly uid: number;
  readonly change: Change;
  readonly node: ValueNode;
}

/** Stands for the neighbours of `owner` that are not shown yet. */
export interface MoreBox extends Box {
  readonly owner: ValueBox;
  readonly side: Side;
}

export interface ValueLayout {
  /** The centre comes first. */
  readonly values: readonly ValueBox[];
  readonly more: readonly MoreBox[];
}

type Item = { readonly node: ValueNode } | { readonly ownerUid: number; readonly side: Side };

const SIDES = ['operands', 'users'] as const;

/**
 * Values flow from left to right. Each side of the centre is a tree, whose tidy order gives the rows. A node's column
 * is one from that of the node that brought it in, so a branch can turn back; then it takes the next free row there.
 */
export function layoutValues(nodes: readonly ValueNode[]): ValueLayout {
  const broughtInBy = group(nodes.slice(1), ({ via }) => via!.uid);
  const childrenOf = (node: ValueNode, side: Side): Item[] => {
    const children = (broughtInBy.get(node.line.uid) ?? [])
      .filter(({ via }) => via!.side === side)
      .map((child) => ({ node: child }));
    const { shown, total, groupCount = total } = node[side];
    return shown > 0 && shown < groupCount ? [...children, { ownerUid: node.line.uid, side }] : children;
  };

  const centre = nodes[0];
  const values = new Map([[centre.line.uid, valueBox(centre, boxAt(0, 0))]]);
  const more: MoreBox[] = [];
  const takenRows = new Map([[0, [0]]]);
  const place = (column: number, wanted: number): Box => {
    const taken = takenRows.get(column) ?? [];
    let row = wanted;
    for (const other of taken.sort((a, b) => a - b)) if (Math.abs(other - row) < 1 - 1e-6) row = other + 1;
    takenRows.set(column, [...taken, row]);
    return boxAt(column, row);
  };

  for (const rootSide of SIDES) {
    const root = hierarchy<Item>({ node: centre }, (item) => {
      if (!('node' in item)) return undefined;
      return item.node === centre ? childrenOf(centre, rootSide) : SIDES.flatMap((side) => childrenOf(item.node, side));
    });
    const placed = tree<Item>()
      .nodeSize([1, 1])
      .separation(() => 1)(root);
    for (const { data, x: row } of placed.descendants().slice(1)) {
      const { uid: ownerUid, side } = 'node' in data ? data.node.via! : { uid: data.ownerUid, side: data.side };
      const owner = values.get(ownerUid)!;
      const box = place(owner.x / (NODE_WIDTH + COLUMN_GAP) + (side === 'users' ? 1 : -1), row);
      if ('node' in data) values.set(data.node.line.uid, valueBox(data.node, box));
      else more.push({ owner, side, ...box });
    }
  }
  return { values: [...values.values()], more };
}

function valueBox(node: ValueNode, box: Box): ValueBox {
  return { uid: node.line.uid, change: node.line.change, node, ...box };
}

function boxAt(column: number, row: number): Box {
  return {
    x: column * (NODE_WIDTH + COLUMN_GAP),
    y: row * (NODE_HEIGHT + ROW_GAP),
    width: NODE_WIDTH,
    height: NODE_HEIGHT,
  };
}
