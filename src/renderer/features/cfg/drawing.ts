import type { FlowEdge, FlowGraph, Gap, Line } from '../../../core/session/models';
import type { Moment } from '../../platform/queries';
import type { Format } from '../../widgets/export/commands';
import { plainLine, type Drawing, type DrawnEdge, type DrawnLine } from '../../widgets/export/drawing';
import { polylinePath } from '../../widgets/graph/geometry';
import { formatCount } from '../../ui/format';
import { foldChanges, foldSize } from './Blocks';
import { arrowheadOf, CORNER_RADIUS, labelPlaceOf } from './Edges';
import { graphLoader, loadTexts } from './requests';

function drawnLine(line: Line | Gap): DrawnLine {
  return 'tokens' in line ? line : { ...plainLine(`⋯ ${formatCount(line.hiddenCount)} more`), change: 'same' };
}

/** A picture is folded as the view is. DOT is for other tools, and has every block. */
export async function drawCfg(moment: Moment, shown: FlowGraph, title: string, format: Format): Promise<Drawing> {
  const { width, height, metrics, blocks, edges, loops } =
    format === 'dot' ? await graphLoader()(moment, shown.functionUid, { depth: shown.maxDepth, choices: [] }) : shown;
  const texts = await loadTexts(
    moment,
    blocks.filter(({ fold }) => !fold).map(({ uid }) => uid),
  );
  const bounds = { x: 0, y: 0, width, height };
  const drawnEdge = (edge: FlowEdge): DrawnEdge => {
    const [x, y] = labelPlaceOf(edge);
    const label = edge.label === undefined ? undefined : { text: edge.label, x, y };
    return { ...edge, line: polylinePath(edge.points, bounds, CORNER_RADIUS), head: arrowheadOf(edge), label };
  };
  const { headerHeight, lineHeight, padding } = metrics;
  return {
    title,
    bounds,
    flow: 'down',
    frames: loops,
    nodes: blocks.map((block) => ({
      ...block,
      title: block.name,
      note: block.fold ? `folded ${block.heads}` : block.roles.join(' · '),
      lines: block.fold
        ? [foldSize(block.fold), foldChanges(block.fold)].map(plainLine)
        : texts.get(block.uid)!.map(drawnLine),
    })),
    edges: edges.map(drawnEdge),
    spacing: { title: headerHeight / 2, firstLine: headerHeight + (padding + lineHeight) / 2, line: lineHeight },
  };
}
