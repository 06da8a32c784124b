import { assignColumns } from './columns';
import { assignLayers } from './layers';
import { nest } from './nesting';
import { drawGuides, routeEdges } from './routes';
import { LOOP_PADDING } from './spacing';
import type { FlowGraph, FlowLayout, FlowLoop } from './types';

export type * from './types';

/**
 * Draws a function's control flow from the structure that it declares, in near-linear time. Any graph gets a layered
 * picture in which no two blocks overlap and no edge crosses a block.
 */
export function layoutFlowGraph(graph: FlowGraph): FlowLayout {
  if (graph.nodes.length === 0) return { width: 0, height: 0, nodes: [], edges: [], guides: [], loops: [] };
  const nesting = nest(graph);
  const layerCount = assignLayers(nesting);
  const { width, frames } = assignColumns(nesting);
  const { height, edges, frameBottom } = routeEdges(nesting, layerCount);

  const loops: FlowLoop[] = [];
  const depths = new Int32Array(graph.nodes.length);
  for (const box of nesting.preorder) {
    const { parent } = box;
    if (parent) {
      const hasLeftLoop = parent.isLoopHeader && box.position >= (parent.merge?.position ?? Infinity);
      depths[box.index] = depths[parent.index] - Number(hasLeftLoop);
    }
    const frame = frames.get(box);
    if (!frame) continue;
    const y = box.y - LOOP_PADDING;
    loops.push({
      header: box.index,
      depth: ++depths[box.index],
      x: box.x - frame.left,
      y,
      width: frame.left + frame.right,
      height: frameBottom(box) - y,
    });
  }
  const nodes = nesting.boxes.map((box) => ({ x: box.x - box.node.width / 2, y: box.y }));
  return { width, height, nodes, edges, guides: drawGuides(nesting), loops };
}
