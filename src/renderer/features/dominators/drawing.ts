import { plainLine, type Drawing, type DrawnEdge } from '../../widgets/export/drawing';
import { boundsOfPoints, polylinePath } from '../../widgets/graph/geometry';
import { formatCount } from '../../ui/format';
import { depthOf, linkTo, type TreeBox } from './tree-layout';
import { CORNER_RADIUS, noteOf } from './TreePicture';

function courseOf(box: TreeBox): Pick<DrawnEdge, 'bounds' | 'line'> {
  const points = linkTo(box);
  const bounds = boundsOfPoints(points);
  return { bounds, line: polylinePath(points, bounds, CORNER_RADIUS) };
}

export function drawTree(title: string, boxes: readonly TreeBox[]): Drawing {
  const positions = new Map(boxes.map(({ index }, position) => [index, position]));
  return {
    title,
    flow: 'down',
    frames: [],
    nodes: boxes.map((box) => ({
      ...box,
      title: box.name,
      note: box.isCollapsed ? `+${formatCount(box.descendantCount)}` : '',
      lines: [plainLine(noteOf(box))],
    })),
    edges: boxes.filter(depthOf).map((box) => ({
      from: positions.get(box.parent)!,
      to: positions.get(box.index)!,
      kind: 'branch',
      ...courseOf(box),
    })),
    spacing: { title: 14, firstLine: 29, line: 15 },
  };
}
