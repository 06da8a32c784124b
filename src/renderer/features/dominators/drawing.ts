import type { Box } from '../../../core/session/models';
import { plainLine, type Drawing } from '../../widgets/export/drawing';
import { polylinePath } from '../../widgets/graph/geometry';
import { formatCount } from '../../ui/format';
import { depthOf, linkTo, type TreeBox } from './tree-layout';
import { CORNER_RADIUS, noteOf } from './TreePicture';

export function drawTree(title: string, boxes: readonly TreeBox[], bounds: Box): Drawing {
  const positions = new Map(boxes.map(({ index }, position) => [index, position]));
  return {
    title,
    bounds,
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
      line: polylinePath(linkTo(box), bounds, CORNER_RADIUS),
    })),
    spacing: { title: 14, firstLine: 29, line: 15 },
  };
}
