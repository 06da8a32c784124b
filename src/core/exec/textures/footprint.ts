import { roundHalfToEven } from '../../semantics/values/floats';
import { CLAMP, tamed, wrap } from './addressing';
import { cubeTexel, faceOf, majorOn, sOn, tOn } from './cube';
import { axesOf } from './image-type';
import { OUTSIDE, type ImageView, type Level } from './image-view';
import { ADDRESS_MODES, type Sampler } from './sampler';
import { COMPONENTS, CUBE_FACES } from './texture';

const MAX_UNNORMALIZED = 2 ** 30;

/** The texels that the last footprint reads, in the order of rows: their offsets, or OUTSIDE for the border. */
export const TAPS = new Int32Array(8);
export const WEIGHTS = new Float64Array(8);
/** The instruction's offset, in texels. */
export const SHIFT = new Int32Array(3);

/** Within a layer or a face. */
const point = new Float64Array(3);

/** Finds the texels that a filter reads around a coordinate. */
export class Footprint {
  readonly modes: Int32Array;
  count = 0;
  /** Which of the first four taps fell beyond a cube's corner, if there are six. The last two then stand in too. */
  corner = 0;
  private element = 0;
  private face = 0;
  private readonly axes: number;
  private readonly isUnnormalized: boolean;

  constructor(
    private readonly view: ImageView,
    { address, unnormalized }: Sampler,
  ) {
    this.axes = axesOf(view.type);
    this.modes = Int32Array.from(address, (mode) => (view.isCube ? CLAMP : ADDRESS_MODES.indexOf(mode)));
    this.isUnnormalized = unnormalized && !view.isCube;
  }

  /** Finds the layer, the face and the point on it, for all levels. */
  locate(coordinate: Float64Array): void {
    const { view } = this;
    const element = view.type.isArrayed ? roundHalfToEven(coordinate[this.axes]) : 0;
    this.element = element > 0 ? Math.min(element, view.elements - 1) | 0 : 0;
    if (view.isCube) {
      const face = (this.face = faceOf(coordinate));
      const major = majorOn(face, coordinate);
      point[0] = 0.5 + 0.5 * Math.min(Math.max(sOn(face, coordinate) / major || 0, -1), 1);
      point[1] = 0.5 + 0.5 * Math.min(Math.max(tOn(face, coordinate) / major || 0, -1), 1);
      SHIFT[0] = SHIFT[1] = 0;
    } else if (this.isUnnormalized) {
      for (let axis = 0; axis < view.sides; axis++)
        point[axis] = Math.min(Math.max(coordinate[axis] || 0, -MAX_UNNORMALIZED), MAX_UNNORMALIZED);
    } else {
      for (let axis = 0; axis < view.sides; axis++) point[axis] = tamed(coordinate[axis]);
    }
  }

  find({ width, height, depth }: Level, isLinear: boolean): void {
    const { view, modes, isUnnormalized } = this;
    const { sides, texture } = view;
    const half = isLinear ? 0.5 : 0;
    const u = (isUnnormalized ? point[0] : point[0] * width) - half;
    const v = sides < 2 ? 0 : (isUnnormalized ? point[1] : point[1] * height) - half;
    const w = sides < 3 ? 0 : (isUnnormalized ? point[2] : point[2] * depth) - half;
    const i = (Math.floor(u) + SHIFT[0]) | 0;
    const j = sides < 2 ? 0 : (Math.floor(v) + SHIFT[1]) | 0;
    const k = sides < 3 ? 0 : (Math.floor(w) + SHIFT[2]) | 0;
    if (isLinear) {
      const right = u - Math.floor(u);
      const below = v - Math.floor(v);
      WEIGHTS[0] = (1 - right) * (1 - below);
      WEIGHTS[1] = right * (1 - below);
      WEIGHTS[2] = (1 - right) * below;
      WEIGHTS[3] = right * below;
    } else WEIGHTS[0] = 1;
    this.count = isLinear ? 1 << sides : 1;
    let layer = this.element;
    if (view.isCube) {
      layer = layer * CUBE_FACES + this.face;
      const isWhole = width === height && (this.element + 1) * CUBE_FACES <= texture.layers;
      if (isLinear && isWhole && (i < 0 || j < 0 || i + 1 >= width || j + 1 >= width))
        return this.findAcrossFaces(i, j, width);
      layer = Math.min(layer, texture.layers - 1);
    }
    const left = wrap(i, width, modes[0]);
    const top = wrap(j, height, modes[1]);
    const right = isLinear ? wrap((i + 1) | 0, width, modes[0]) : left;
    const bottom = isLinear ? wrap((j + 1) | 0, height, modes[1]) : top;
    for (let tap = 0; tap < this.count; tap += 4) {
      const slice = wrap((k + (tap >> 2)) | 0, depth, modes[2]);
      const upper = ((layer * depth + slice) * height + top) * width;
      const lower = upper + (bottom - top) * width;
      TAPS[tap] = (left | top | slice) < 0 ? OUTSIDE : (upper + left) * COMPONENTS;
      TAPS[tap + 1] = (right | top | slice) < 0 ? OUTSIDE : (upper + right) * COMPONENTS;
      TAPS[tap + 2] = (left | bottom | slice) < 0 ? OUTSIDE : (lower + left) * COMPONENTS;
      TAPS[tap + 3] = (right | bottom | slice) < 0 ? OUTSIDE : (lower + right) * COMPONENTS;
    }
    for (let tap = 4; tap < this.count; tap++) {
      WEIGHTS[tap] = WEIGHTS[tap - 4] * (w - Math.floor(w));
      WEIGHTS[tap - 4] *= 1 - (w - Math.floor(w));
    }
  }

  /** The texel beyond a corner does not exist. The three that meet there share its weight. */
  private findAcrossFaces(left: number, top: number, size: number): void {
    const { face } = this;
    const first = this.element * CUBE_FACES * size * size;
    for (let tap = 0; tap < 4; tap++) {
      const i = left + (tap & 1);
      const j = top + (tap >> 1);
      const column = wrap(i, size, CLAMP);
      const row = wrap(j, size, CLAMP);
      if (column === i || row === j) {
        TAPS[tap] = (first + cubeTexel(face, i, j, size)) * COMPONENTS;
        continue;
      }
      TAPS[tap] = (first + cubeTexel(face, column, row, size)) * COMPONENTS;
      TAPS[4] = (first + cubeTexel(face, i, row, size)) * COMPONENTS;
      TAPS[5] = (first + cubeTexel(face, column, j, size)) * COMPONENTS;
      WEIGHTS[4] = WEIGHTS[5] = WEIGHTS[tap] /= 3;
      this.corner = tap;
      this.count = 6;
    }
  }
}
