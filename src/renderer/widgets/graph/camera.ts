import { greatest, group, least, zoomIdentity, type ZoomTransform } from 'd3';
import type { Box } from '../../../core/session/models';
import { centreOf, clamp, distanceTo, overlaps, type Point, type SceneNode } from './geometry';

export interface Scene {
  /** What the graph is of. While this stays the same, a new scene is lined up with the old one. */
  readonly subject: string;
  readonly bounds: Box;
  /** The graph is read from the first. */
  readonly nodes: readonly SceneNode[];
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What is worth drawing. It changes in coarse steps, so that most frames of a pan or a zoom redraw nothing. */
export interface Viewport {
  /** In the scene's units. It covers the screen and somewhat more. */
  readonly region: Box;
  readonly scale: number;
}

const MARGIN = 24;
/** The least scale at which code can be read. */
const READABLE_SCALE = 0.7;
const OPENING_SCALE = 0.85;
const CELL_PIXELS = 160;

function placing([x, y]: Point, [screenX, screenY]: Point, scale: number): ZoomTransform {
  return zoomIdentity.translate(screenX - x * scale, screenY - y * scale).scale(scale);
}

export function screenOf({ x, y, k }: ZoomTransform, { width, height }: Size): Box {
  return { x: -x / k, y: -y / k, width: width / k, height: height / k };
}

export function isInSight(box: Box | undefined, transform: ZoomTransform, size: Size): boolean {
  return box !== undefined && overlaps(box, screenOf(transform, size));
}

export function viewportOf(transform: ZoomTransform, size: Size): Viewport {
  const scale = 2 ** (Math.round(Math.log2(transform.k) * 4) / 4);
  const cell = CELL_PIXELS / scale;
  const screen = screenOf(transform, size);
  const [x, y] = [screen.x, screen.y].map((start) => Math.floor(start / cell - 0.1) * cell);
  const [width, height] = [size.width, size.height].map(
    (pixels) => Math.ceil((pixels * 1.1) / CELL_PIXELS + 1.2) * cell,
  );
  return { region: { x, y, width, height }, scale };
}

export function fitted(bounds: Box, { width, height }: Size): ZoomTransform {
  const scale = Math.min(
    1,
    Math.max(1, width - 2 * MARGIN) / bounds.width,
    Math.max(1, height - 2 * MARGIN) / bounds.height,
  );
  return placing(centreOf(bounds), [width / 2, height / 2], scale);
}

/** The first look at a scene: all of it if that can be read, otherwise the part around a node. */
export function opening({ bounds, nodes }: Scene, focus: Box | undefined, size: Size): ZoomTransform {
  const whole = fitted(bounds, size);
  if (whole.k >= READABLE_SCALE) return whole;
  const scale = clamp((size.width - 2 * MARGIN) / bounds.width, READABLE_SCALE, OPENING_SCALE);
  const [x, y] = centreOf(focus ?? nodes[0]);
  // No more of the screen is spent on empty space than must be.
  const within = (centre: number, start: number, length: number, pixels: number): number => {
    const half = (pixels / 2 - MARGIN) / scale;
    return length < 2 * half ? start + length / 2 : clamp(centre, start + half, start + length - half);
  };
  const centre: Point = [
    within(x, bounds.x, bounds.width, size.width),
    within(y, bounds.y, bounds.height, size.height),
  ];
  return placing(centre, [size.width / 2, size.height / 2], scale);
}

/**
 * Keeps one node still on the screen as `old` gives way to `scene`: the first of `preferred` that is in sight, or else
 * one with which the most others stay still too, or else the one nearest to the middle. Undefined if the scenes have no node in common.
 */
export function anchored(
  old: Scene,
  scene: Scene,
  preferred: readonly (number | undefined)[],
  transform: ZoomTransform,
  size: Size,
): ZoomTransform | undefined {
  const screen = screenOf(transform, size);
  const middle = centreOf(screen);
  const successors = new Map(scene.nodes.map((node) => [node.uid, node]));
  const survivors = old.nodes.filter(({ uid }) => successors.has(uid));
  const topOf = ({ x, y, width }: Box): Point => [x + width / 2, y];
  const shiftOf = (node: SceneNode): string => {
    const [[oldX, oldY], [x, y]] = [topOf(node), topOf(successors.get(node.uid)!)];
    return `${x - oldX} ${y - oldY}`;
  };
  const inSight = survivors.filter((node) => overlaps(node, screen));
  inSight.sort((a, b) => distanceTo(a, middle) - distanceTo(b, middle));
  const anchor =
    preferred.map((uid) => inSight.find((node) => node.uid === uid)).find(Boolean) ??
    greatest(group(inSight, shiftOf).values(), ({ length }) => length)?.[0] ??
    least(survivors, (node) => distanceTo(node, middle));
  if (!anchor) return undefined;
  const successor = successors.get(anchor.uid)!;
  const kept = placing(topOf(successor), transform.apply([...topOf(anchor)]), transform.k);
  // Where all that was in sight is gone, an empty screen would be of no use.
  const newScreen = screenOf(kept, size);
  return scene.nodes.some((node) => overlaps(node, newScreen)) ? kept : revealing(successor, kept, size);
}

/** All of a node if the screen has room for it, and otherwise its spot. */
export function partToShow(node: Box, spot: Box | undefined, { k }: ZoomTransform, { height }: Size): Box {
  return spot && node.height * k + 2 * MARGIN > height ? spot : node;
}

/** Pans no further than it takes to show a box that is near. One that is far off goes to the middle. */
export function revealing(box: Box, transform: ZoomTransform, size: Size): ZoomTransform {
  const screen = screenOf(transform, size);
  const margin = MARGIN / transform.k;
  const shift = (start: number, length: number, screenStart: number, screenLength: number): number => {
    const [toStart, toEnd] = [start - margin - screenStart, start + length + margin - screenStart - screenLength];
    if (toStart >= -margin && toEnd <= margin) return 0;
    if (toEnd > toStart) return toStart <= 0 && toEnd >= 0 ? 0 : toStart;
    const nearest = toStart < 0 ? toStart : toEnd;
    return Math.abs(nearest) > screenLength / 2 ? (toStart + toEnd) / 2 : nearest;
  };
  return transform.translate(
    -shift(box.x, box.width, screen.x, screen.width),
    -shift(box.y, box.height, screen.y, screen.height),
  );
}
