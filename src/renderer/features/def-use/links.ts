import { least } from 'd3';
import type { Box } from '../../../core/session/models';
import { arrowheadPath, boundsOfPoints, centreOf, polylinePath, type Point } from '../../widgets/graph/geometry';
import { COLUMN_GAP, ROW_GAP } from './value-layout';

/** Edges end short of a node, at the button on its side. */
const PORT_GAP = 9;
const ARROW_LENGTH = 7;
/** How far into the gap between two columns an edge runs up or down. */
const LANE_INSET = 20;
const CORNER_RADIUS = 5;

export interface Link {
  readonly bounds: Box;
  /** Path data. */
  readonly line: string;
  readonly head: string;
}

/** To the next column, a curve. Any other edge keeps to the gaps between the boxes. */
export function linkBetween(from: Box, to: Box, boxes: readonly Box[]): Link {
  const [x1, y1, x2, y2] = [from.x + from.width, centreOf(from)[1], to.x - PORT_GAP, centreOf(to)[1]];
  const head = arrowheadPath([x2 - 1, y2], [x2, y2], ARROW_LENGTH);
  if (to.x - x1 === COLUMN_GAP) {
    const [middle, end] = [(x1 + x2) / 2, x2 - ARROW_LENGTH + 1];
    // prettier-ignore
    return { bounds: boundsOfPoints([[x1, y1], [x2, y2]]), line: `M${x1} ${y1}C${middle} ${y1} ${middle - 6} ${y2} ${end} ${y2}`, head };
  }
  const points = detour(from, to, boxes);
  const bounds = boundsOfPoints(points);
  return { bounds, line: polylinePath(points, bounds, CORNER_RADIUS), head };
}

/** It crosses the columns in between at the nearest height where all of them have room. */
export function detour(from: Box, to: Box, boxes: readonly Box[]): Point[] {
  const [y1, y2] = [centreOf(from)[1], centreOf(to)[1]];
  const [out, back] = [from.x + from.width + LANE_INSET, to.x - LANE_INSET];
  const inTheWay = boxes
    .filter(({ x }) => x > Math.min(out, back) && x < Math.max(out, back))
    .sort((a, b) => a.y - b.y);
  const free: number[] = [];
  let bottom = -Infinity;
  for (const { y, height } of inTheWay) {
    if (y - bottom > ROW_GAP - 1) free.push(bottom + ROW_GAP / 2, y - ROW_GAP / 2);
    bottom = Math.max(bottom, y + height);
  }
  const lane = least([...free, bottom + ROW_GAP / 2].filter(Number.isFinite), (y) => Math.abs(y - (y1 + y2) / 2)) ?? y1;
  // prettier-ignore
  return [[from.x + from.width, y1], [out, y1], [out, lane], [back, lane], [back, y2], [to.x - PORT_GAP, y2]];
}
