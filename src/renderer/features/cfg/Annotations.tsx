import { greatest, rollup } from 'd3';
import type { CSSProperties, ReactNode } from 'react';
import type { FlowBlock, FlowGraph } from '../../../core/session/models';
import type { Viewport } from '../../widgets/graph/camera';
import { boundsOfPoints, boxesPath, overlaps, polylinePath } from '../../widgets/graph/geometry';
import { heatStyle, useOverlay, type Annotation } from '../../session/overlay';
import { CORNER_RADIUS } from './Edges';

/** Blocks of about the same heat share a path, so that ten thousand of them stay cheap to draw. */
const HEAT_LEVELS = 8;
const TEXT_PIXELS = 11;
const LARGEST_TEXT = 26;

interface BlockProps {
  readonly blocks: readonly FlowBlock[];
  readonly scale: number;
  readonly hasText: boolean;
}

/** The overlay's tint on each block, and its text above it. A folded construct shows its hottest block. */
export function BlockAnnotations({ blocks, scale, hasText }: BlockProps): ReactNode {
  const ofBlock = useOverlay()?.ofBlock;
  if (!ofBlock) return null;
  const annotationOf = ({ uid, fold }: FlowBlock): Annotation | undefined =>
    greatest(
      [uid, ...(fold?.hidden ?? [])].flatMap((each) => ofBlock(each) ?? []),
      ({ heat = 0 }) => heat,
    );
  const annotated = blocks.flatMap((block) => {
    const annotation = annotationOf(block);
    return annotation ? { block, ...annotation } : [];
  });
  const paths = rollup(
    annotated,
    (alike) => boxesPath(alike.map(({ block }) => block)),
    ({ heat = 0 }) => Math.ceil(heat * HEAT_LEVELS) / HEAT_LEVELS,
  );
  const fontSize = Math.min(LARGEST_TEXT, TEXT_PIXELS / Math.min(1, scale));
  return (
    <g className="block-annotations" style={{ '--heat-strength': hasText ? 0.2 : 0.9 } as CSSProperties}>
      {[...paths].map(([heat, path]) => (
        <path key={heat} className="block-heat" d={path} style={heatStyle({ heat })} />
      ))}
      {hasText &&
        annotated.map(({ block: { uid, x, y }, text }) => (
          <text key={uid} className="annotation" x={x + 2} y={y - fontSize} fontSize={fontSize}>
            {text}
          </text>
        ))}
    </g>
  );
}

interface EdgeProps {
  readonly graph: FlowGraph;
  readonly viewport: Viewport;
  readonly hasText: boolean;
}

/** The edges that the overlay has a word for, drawn heavier. */
export function EdgeAnnotations({ graph: { blocks, edges }, viewport: { region }, hasText }: EdgeProps): ReactNode {
  const ofEdge = useOverlay()?.ofEdge;
  if (!ofEdge) return null;
  const annotated = edges.flatMap(({ kind, from, to, points }) => {
    if (kind === 'merge' || kind === 'continue' || !overlaps(boundsOfPoints(points), region)) return [];
    const sources = [blocks[from].uid, ...(blocks[from].fold?.hidden ?? [])];
    const text = sources.map((uid) => ofEdge(uid, blocks[to].uid)).find((found) => found !== undefined);
    return text === undefined ? [] : { key: `${from}-${to}`, points, text };
  });
  return (
    <>
      <path
        className="annotated-edges"
        d={annotated.map(({ points }) => polylinePath(points, region, CORNER_RADIUS)).join('')}
      />
      {hasText &&
        annotated.map(({ key, points: [[x, y]], text }) => (
          <text key={key} className="annotation" x={x - 7} y={y + 12} fontSize={TEXT_PIXELS} textAnchor="end">
            {text}
          </text>
        ))}
    </>
  );
}
