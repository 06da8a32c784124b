// Turns a primitive into triangles in the picture: clipped, projected, snapped and culled.
import type { StageSlot } from '../../exec';
import { InputError } from '../../base/errors';
import { BuiltIn } from '../../spirv/generated/enums';
import type { Rectangle } from './picture';
import type { PicturePlan } from './plan';
import type { Vertices } from './vertices';

/** Corners lie on a grid with so many steps in a pixel. */
export const SUBPIXELS = 256;
/** Only what reaches past so many times the viewport is cut in x and y. The rest is left to the scissor. */
const GUARD_BAND = 4;
const MAX_POINT_SIZE = 1024;

export interface Corner {
  /** In subpixels. */
  readonly x: number;
  readonly y: number;
  readonly depth: number;
  /** The share of each of the primitive's vertices in it, over its w. */
  readonly shares: readonly [number, number, number];
}

/** Its corners run clockwise in the picture. */
export interface Facet {
  readonly corners: readonly [Corner, Corner, Corner];
  /** Twice its area, in subpixels. */
  readonly area: number;
  readonly isFront: boolean;
}

/** x, y, z and w, the share of each of the primitive's vertices, and the clip distances. */
type ClipVertex = number[];
const FIRST_DISTANCE = 7;

/** Not below 0 on its inner side. */
type Plane = (vertex: ClipVertex) => number;

function slotsOf(outputs: readonly StageSlot[], wanted: BuiltIn): number[] {
  return outputs.flatMap(({ builtIn }, slot) => (builtIn === wanted ? slot : []));
}

function cut(polygon: ClipVertex[], plane: Plane): ClipVertex[] {
  if (!polygon.some((vertex) => plane(vertex) < 0)) return polygon;
  return polygon.flatMap((vertex, i) => {
    const next = polygon[(i + 1) % polygon.length];
    const isOut = plane(vertex) < 0;
    const kept = isOut ? [] : [vertex];
    const isSecondLineEnd = polygon.length === 2 && i === 1;
    if (isOut === plane(next) < 0 || isSecondLineEnd) return kept;
    // Always from the inside, so that two triangles cut their common edge at the very same point.
    const [inner, outer] = isOut ? [next, vertex] : [vertex, next];
    const share = plane(inner) / (plane(inner) - plane(outer));
    return [...kept, inner.map((value, k) => value + share * (outer[k] - value))];
  });
}

export class Clipper {
  /** Of the viewport. */
  readonly area: Rectangle;
  readonly depthRange: readonly [number, number];
  readonly position: readonly number[];
  /** Whether a primitive was dropped for a position that is no finite number. */
  hasMetNaN = false;
  private readonly viewport: readonly number[];
  private readonly planes: readonly Plane[];
  private readonly clipDistances: readonly number[];
  private readonly cullDistances: readonly number[];
  private readonly pointSize: number | undefined;

  constructor(
    private readonly vertices: Vertices,
    private readonly plan: PicturePlan,
  ) {
    const { outputs } = vertices.engine;
    this.position = slotsOf(outputs, BuiltIn.Position);
    if (this.position.length === 0) throw new InputError('the vertex shader writes no position, so it draws nothing');
    this.clipDistances = slotsOf(outputs, BuiltIn.ClipDistance);
    this.cullDistances = slotsOf(outputs, BuiltIn.CullDistance);
    this.pointSize = slotsOf(outputs, BuiltIn.PointSize).at(0);
    const [x, y, width, height, near = 0, far = 1] = plan.draw.viewport ?? [0, 0, plan.width, plan.height];
    this.viewport = [x + width / 2, y + height / 2, width / 2, height / 2, near, far - near];
    this.depthRange = [Math.min(near, far), Math.max(near, far)];
    const [left, right, top, bottom] = [x, x + width, Math.min(y, y + height), Math.max(y, y + height)].map((edge) =>
      Math.ceil(edge - 0.5),
    );
    this.area = { x: left, y: top, width: right - left, height: bottom - top };
    const depthPlanes: Plane[] = plan.draw.depth?.clamp ? [] : [(v) => v[2], (v) => v[3] - v[2]];
    this.planes = [
      ...depthPlanes,
      ...[0, 1].flatMap((axis) => [1, -1].map<Plane>((sign) => (v) => GUARD_BAND * v[3] + sign * v[axis])),
      ...this.clipDistances.map<Plane>((_, i) => (v) => v[FIRST_DISTANCE + i]),
    ];
  }

  /** For one, two or three vertices. */
  facetsOf(primitive: readonly number[]): Facet[] {
    const { floats, stride } = this.vertices;
    if (this.cullDistances.some((slot) => primitive.every((vertex) => floats[vertex * stride + slot] < 0))) return [];
    let polygon = primitive.map((vertex, i): ClipVertex => {
      const at = vertex * stride + this.position[0];
      const clipped = [floats[at], floats[at + 1], floats[at + 2], floats[at + 3], +(i === 0), +(i === 1), +(i === 2)];
      for (const slot of this.clipDistances) clipped.push(floats[vertex * stride + slot]);
      return clipped;
    });
    if (!polygon.every((v) => Number.isFinite(v[0] + v[1] + v[2] + v[3]))) {
      this.hasMetNaN = true;
      return [];
    }
    for (const plane of this.planes) polygon = cut(polygon, plane);
    if (polygon.length < primitive.length || !polygon.every((v) => v[3] > 0)) return [];
    const corners = polygon.map((vertex) => this.project(vertex));
    if (primitive.length === 3) return this.fanOf(corners, true);
    const moved = (corner: Corner, x: number, y: number): Corner => ({ ...corner, x: corner.x + x, y: corner.y + y });
    const [a, b] = corners;
    if (primitive.length === 1) {
      const half = Math.round((this.sizeOfPoint(primitive[0]) * SUBPIXELS) / 2);
      return this.fanOf(
        [moved(a, -half, -half), moved(a, half, -half), moved(a, half, half), moved(a, -half, half)],
        false,
      );
    }
    // Vulkan's line that is not strict: a parallelogram, one pixel wide along the minor axis.
    const [x, y] = Math.abs(b.x - a.x) >= Math.abs(b.y - a.y) ? [0, SUBPIXELS / 2] : [SUBPIXELS / 2, 0];
    return this.fanOf([moved(a, -x, -y), moved(b, -x, -y), moved(b, x, y), moved(a, x, y)], false);
  }

  private sizeOfPoint(vertex: number): number {
    const { floats, stride } = this.vertices;
    const size = this.pointSize === undefined ? 1 : floats[vertex * stride + this.pointSize];
    return size > 1 ? Math.min(size, MAX_POINT_SIZE) : 1;
  }

  private project(vertex: ClipVertex): Corner {
    const { viewport } = this;
    const w = vertex[3];
    return {
      x: Math.round((viewport[0] + (viewport[2] * vertex[0]) / w) * SUBPIXELS),
      y: Math.round((viewport[1] + (viewport[3] * vertex[1]) / w) * SUBPIXELS),
      depth: viewport[4] + (viewport[5] * vertex[2]) / w,
      shares: [vertex[4] / w, vertex[5] / w, vertex[6] / w],
    };
  }

  private fanOf(corners: readonly Corner[], hasSides: boolean): Facet[] {
    const { cull = 'none', frontFace = 'ccw' } = this.plan.draw;
    const facets: Facet[] = [];
    for (let i = 2; i < corners.length; i++) {
      const [a, b, c] = [corners[0], corners[i - 1], corners[i]];
      const area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
      const isFront = !hasSides || area > 0 === (frontFace === 'cw');
      const isCulled = hasSides && (cull === 'both' || cull === (isFront ? 'front' : 'back'));
      if (Math.abs(area) > 0 && !isCulled)
        facets.push({ corners: area > 0 ? [a, b, c] : [a, c, b], area: Math.abs(area), isFront });
    }
    return facets;
  }
}
