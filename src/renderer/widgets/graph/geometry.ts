import type { Box, Change } from '../../../core/session/models';

export type Point = readonly [x: number, y: number];

export interface SceneNode extends Box {
  /** One that is not positive cannot be selected. */
  readonly uid: number;
  readonly change?: Change;
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

export function centreOf({ x, y, width, height }: Box): Point {
  return [x + width / 2, y + height / 2];
}

/** 0 inside the box. */
export function distanceTo({ x, y, width, height }: Box, [px, py]: Point): number {
  return Math.hypot(Math.max(x - px, 0, px - x - width), Math.max(y - py, 0, py - y - height));
}

export function boundsOfPoints(points: readonly Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function boundsOf(boxes: readonly Box[]): Box {
  return boundsOfPoints(
    boxes.flatMap(({ x, y, width, height }): Point[] => [
      [x, y],
      [x + width, y + height],
    ]),
  );
}

export function grown({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** Any number of boxes as the data of one path. */
export function boxesPath(boxes: readonly Box[]): string {
  return boxes.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`).join('');
}

/**
 * An orthogonal polyline as path data, cut to `region`: the browser works out every dash of a line, in sight or not,
 * and lines can be a million units long.
 */
export function polylinePath(points: readonly Point[], region: Box, cornerRadius: number): string {
  const pressed = ([x, y]: Point): Point => [
    clamp(x, region.x, region.x + region.width),
    clamp(y, region.y, region.y + region.height),
  ];
  const runs: Point[][] = [[]];
  points.forEach((point, index) => {
    if (index > 0 && !overlaps(boundsOfPoints([points[index - 1], point]), region)) runs.push([]);
    runs.at(-1)!.push(pressed(point));
  });
  return runs.map((run) => (run.length > 1 ? roundedPath(run, cornerRadius) : '')).join('');
}

function roundedPath(points: readonly Point[], cornerRadius: number): string {
  return points
    .map((point, index) => {
      if (index === 0) return `M${point.join(' ')}`;
      if (index === points.length - 1 || cornerRadius === 0) return `L${point.join(' ')}`;
      const [from, to] = [points[index - 1], points[index + 1]].map((other) =>
        towards(point, other, cornerRadius).join(' '),
      );
      return `L${from}Q${point.join(' ')} ${to}`;
    })
    .join('');
}

/** At most halfway. */
function towards([x, y]: Point, [otherX, otherY]: Point, distance: number): Point {
  return [x + clamp((otherX - x) / 2, -distance, distance), y + clamp((otherY - y) / 2, -distance, distance)];
}

/** A triangle with its tip at `tip`, for a line that comes straight across or down from `from`. */
export function arrowheadPath(from: Point, [x, y]: Point, length: number): string {
  const [dx, dy] = [Math.sign(x - from[0]) * length, Math.sign(y - from[1]) * length];
  return `M${x} ${y}l${-dx - dy / 2} ${-dy - dx / 2}l${dy} ${dx}z`;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
