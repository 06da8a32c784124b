import { NO_NODE, type Node } from '../../../core/analysis/cfg';
import type { Constructs } from '../../../core/analysis/constructs';
import type { Box, FlowEdge, FlowGraph } from './models';

/** Between the lanes of nested constructs. */
const LANE_GAP = 6;
/** From the top or the bottom of a block to where an edge meets its side. */
const PORT_INSET = 12;

/** An edge from each header to its merge block and its continue target, led round the left of its construct. */
export function structureEdges(constructs: Constructs, blocks: readonly Box[], loops: FlowGraph['loops']): FlowEdge[] {
  // By header, the left of all that its construct holds.
  const left = blocks.map(({ x }) => x);
  blocks.forEach(({ x }, node) => {
    const header = constructs.enclosing(node)?.header;
    if (header !== undefined) left[header] = Math.min(left[header], x);
  });
  const frameLeft = new Map(loops.map(({ header, x }) => [header, x]));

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
    left[header] -= LANE_GAP;
    if (continueTarget !== NO_NODE && continueTarget !== header) lead('continue', header, continueTarget, PORT_INSET);
    left[header] = Math.min(left[header], frameLeft.get(header) ?? Infinity);
    lead('merge', header, merge, 2 * PORT_INSET);
    if (parent) left[parent.header] = Math.min(left[parent.header], left[header] + LANE_GAP);
  }
  return edges;
}
