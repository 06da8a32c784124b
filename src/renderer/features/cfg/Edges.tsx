import { group } from 'd3';
import { memo, type ReactNode } from 'react';
import type { Box, FlowEdge } from '../../../core/session/models';
import type { Viewport } from '../../widgets/graph/camera';
import {
  arrowheadPath,
  boundsOfPoints,
  distanceTo,
  overlaps,
  polylinePath,
  type Point,
} from '../../widgets/graph/geometry';
import { useIsPair } from '../../session/store';

export const CORNER_RADIUS = 6;
const ARROW_LENGTH = 7;

interface Props {
  readonly edges: readonly FlowEdge[];
  readonly viewport: Viewport;
  /** The index of the block whose edges stand out. */
  readonly selected: number;
  /** Without detail there are only the branches, as bare lines. */
  readonly isDetailed: boolean;
}

/** One path for all the edges of a kind. */
export const Edges = memo(function Edges({ edges, viewport: { region }, selected, isDetailed }: Props): ReactNode {
  const visible = edges.filter(
    ({ kind, points }) =>
      (isDetailed || (kind !== 'merge' && kind !== 'continue')) && overlaps(boundsOfPoints(points), region),
  );
  const classOf = ({ kind, from, to }: FlowEdge): string =>
    `edges edge-${kind}${from === selected || to === selected ? ' emphasized' : ''}`;
  return (
    <g className={isDetailed ? undefined : 'far-edges'}>
      {[...group(visible, classOf)].map(([className, ofKind]) => (
        <g key={className} className={className}>
          <path
            className="edge-line"
            d={ofKind.map(({ points }) => polylinePath(points, region, isDetailed ? CORNER_RADIUS : 0)).join('')}
          />
          {isDetailed && <path className="edge-head" d={ofKind.map(arrowheadOf).join('')} />}
          {isDetailed &&
            ofKind.map((edge) => edge.label && <Label key={`${edge.from}-${edge.to}`} edge={edge} region={region} />)}
        </g>
      ))}
    </g>
  );
});

export function arrowheadOf({ points }: FlowEdge): string {
  return arrowheadPath(points.at(-2)!, points.at(-1)!, ARROW_LENGTH);
}

/** True and false are written where they leave their block. The cases of a switch would crowd there. */
export function labelPlaceOf({ label = '', points }: FlowEdge): Point {
  const isCase = !/^[TF]/.test(label);
  const [x, y] = isCase ? points.at(-1)! : points[0];
  return [x + 6, y + (isCase ? -9 : 8)];
}

function Label({ edge, region }: { edge: FlowEdge; region: Box }): ReactNode {
  const [x, y] = labelPlaceOf(edge);
  if (distanceTo(region, [x, y]) > 0) return null;
  return (
    <text className="edge-label" x={x} y={y}>
      {edge.label}
    </text>
  );
}

const LEGEND: readonly [FlowEdge['kind'], string][] = [
  ['true', 'true (T)'],
  ['false', 'false (F)'],
  ['back', 'back'],
  ['merge', 'merge'],
  ['continue', 'continue'],
];

const LEGEND_OF_PAIR: typeof LEGEND = [
  ['branch', 'in both'],
  ['removed', '− only in A'],
  ['added', '+ only in B'],
  ...LEGEND.slice(2),
];

export function Legend(): ReactNode {
  const entries = useIsPair() ? LEGEND_OF_PAIR : LEGEND;
  return (
    <>
      {entries.map(([kind, text]) => (
        <span key={kind}>
          <svg className={`edges edge-${kind}`} width={16} height={8} aria-hidden>
            <path className="edge-line" d="M0 4h16" />
          </svg>
          {text}
        </span>
      ))}
      <span>
        <span className="loop-swatch" />
        loop
      </span>
    </>
  );
}
