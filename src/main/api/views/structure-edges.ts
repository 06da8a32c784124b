import { NO_NODE, type Node } from '../../../core/analysis/cfg';
import type { Constructs } from '../../../core/analysis/constructs';
import type { FlowEdge, FlowGraph } from './models';

/** Between the lanes of nested constructs. */
const LANE_GAP = 8;
/** From the top or the bottom of a block to where an edge meets its side. */
const PORT_INSET = 12;

/** An edge from each header to its merge block and its continue target, led round the left of its construct. */
export function structureEdges(
  constructs: Constructs,
  { blocks, edges: branches, loops }: Pick<FlowGraph, 'blocks' | 'edges' | 'loops'>,
): FlowEdge[] {
  // By header, the left of all that its construct holds.
  const left = blocks.map(({ x }) => x);
  const extend = (header: Node | undefined, x: number): void => {
    if (header !== undefined) left[header] = Math.min(left[header], x);
  };
  const headerByMerge = new Map(constructs.all.map(({ header, merge }) => [merge, header]));
  blocks.forEach(({ x }, node) => extend(constructs.enclosing(node)?.header, x));
  for (const { header, x } of loops) extend(header, x);
  for (const { to, points } of branches) {
    for (const [x] of points) extend(headerByMerge.get(to) ?? constructs.enclosing(to)?.header, x);
  }

  const edges: FlowEdge[] = [];
  const lead = (kind: FlowEdge['kind'], from: Node, to: Node, inset: number): void => {
    const [source, target] = [blocks[from], blocks[to]];
    const lane = (left[from] = Math.min(left[from], target.x) - LANE_GAP);
    const [start, end] = [
      source.y + source.height - inset,
      target.y + (kind === 'merge' ? PORT_INSET : 2 * PORT_INSET),
    ];
    // prettier-ignore
    edges.push({ from, to, kind, points: [[source.x, start], [lane, start], [lane, end], [target.x, end]] });
  };
  for (const { header, merge, continueTarget, parent } of constructs.all.toReversed()) {
    if (continueTarget !== NO_NODE && continueTarget !== header) lead('continue', header, continueTarget, PORT_INSET);
    lead('merge', header, merge, 2 * PORT_INSET);
    extend(parent?.header, left[header]);
  }
  return edges;
}
