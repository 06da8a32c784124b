import type { FlowEdge, FlowGraph, Gap, Line } from '../../../core/session/models';
import type { Moment } from '../../platform/queries';
import { plainLine, type Drawing, type DrawnEdge, type DrawnLine, type Sheet } from '../../widgets/export/drawing';
import { boundsOfPoints, grown, overlaps, polylinePath } from '../../widgets/graph/geometry';
import { formatCount } from '../../ui/format';
import { foldChanges, foldSize } from './Blocks';
import { arrowheadOf, CORNER_RADIUS, labelPlaceOf } from './Edges';
import { graphLoader, loadTexts } from './requests';
import { withText } from './texts';

function drawnLine(line: Line | Gap): DrawnLine {
  return 'tokens' in line ? line : { ...plainLine(`⋯ ${formatCount(line.hiddenCount)} more`), change: 'same' };
}

export async function drawCfg(moment: Moment, shown: FlowGraph, title: string, sheet?: Sheet): Promise<Drawing> {
  const { width, height, metrics, blocks, edges, loops } = sheet
    ? shown
    : await graphLoader()(moment, shown.functionUid, { depth: shown.maxDepth, choices: [] });
  const { region, hasText } = sheet ?? { region: { x: 0, y: 0, width, height }, hasText: true };
  const texts = await loadTexts(moment, hasText ? withText(blocks.filter((block) => overlaps(block, region))) : []);
  const drawnEdge = (edge: FlowEdge): DrawnEdge => {
    const [x, y] = labelPlaceOf(edge);
    const label = edge.label === undefined ? undefined : { text: edge.label, x, y };
    const line = polylinePath(edge.points, grown(region, 2 * CORNER_RADIUS), CORNER_RADIUS);
    return { ...edge, bounds: boundsOfPoints(edge.points), line, head: arrowheadOf(edge), label };
  };
  const { headerHeight, lineHeight, padding } = metrics;
  return {
    title,
    flow: 'down',
    frames: loops,
    nodes: blocks.map((block) => ({
      ...block,
      title: block.name,
      note: block.fold ? `folded ${block.heads}` : block.roles.join(' · '),
      lines: block.fold
        ? [foldSize(block.fold), foldChanges(block.fold)].map(plainLine)
        : (texts.get(block.uid) ?? []).map(drawnLine),
    })),
    edges: edges.map(drawnEdge),
    spacing: { title: headerHeight / 2, firstLine: headerHeight + (padding + lineHeight) / 2, line: lineHeight },
  };
}
