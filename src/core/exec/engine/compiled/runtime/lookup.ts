import { QUAD_SIZE } from '../../../interpreter/state/launch';
import { TEXEL } from '../../../textures/image-view';
import type { SampledImage } from '../../../textures/sampled-image';
import { COMPONENTS } from '../../../textures/texture';

/** Where each operand lies in a lane's row. Those that an instruction lacks keep their defaults. */
export const enum Column {
  Point = 0,
  Reference = 4,
  Lod = 5,
  Bias = 6,
  MinLod = 7,
  Offset = 8,
  Component = 11,
  AlongX = 12,
  AlongY = 15,
  Count = 18,
}

interface LookupKind {
  readonly operation: 'sample' | 'gather' | 'fetch';
  readonly compares: boolean;
  readonly hasGradients: boolean;
}

/** An instruction that samples, gathers or fetches from a bound texture. */
export class Lookup {
  readonly rows = new Float64Array(QUAD_SIZE * Column.Count);
  /** Four for each lane of a quad. */
  readonly results = new Float64Array(QUAD_SIZE * COMPONENTS);
  /** For each lane of a quad, the image that it waits with. */
  readonly images = new Array<SampledImage | undefined>(QUAD_SIZE).fill(undefined);
  private readonly points = new Float64Array(QUAD_SIZE * 3);

  constructor(private readonly kind: LookupKind) {
    for (let lane = 0; lane < QUAD_SIZE; lane++) this.rows[lane * Column.Count + Column.MinLod] = -Infinity;
  }

  /** From one row into TEXEL. */
  run(image: SampledImage, start: number): void {
    const { operation, hasGradients } = this.kind;
    if (operation === 'fetch') return this.fetch(image, start);
    if (operation === 'gather') return this.gather(image, start);
    if (hasGradients) this.findLod(image, start);
    this.sample(image, start);
  }

  /** Samples for the lanes that have met, each with the level of detail of their quad. */
  resolve(group: Int32Array, count: number): void {
    const { rows, points, images } = this;
    let present = 0;
    for (let n = 0; n < count; n++) {
      const lane = group[n];
      present |= 1 << lane;
      for (let axis = 0; axis < 3; axis++) points[3 * lane + axis] = rows[lane * Column.Count + axis];
    }
    let last: SampledImage | undefined;
    let lod = 0;
    for (let n = 0; n < count; n++) {
      const lane = group[n];
      const image = images[lane]!;
      if (image !== last || image.isCube) lod = image.quadLod(points, present, lane);
      last = image;
      rows[lane * Column.Count + Column.Lod] = lod;
      this.sample(image, lane * Column.Count);
      this.keep(lane);
    }
  }

  /** Makes TEXEL a lane's result. */
  keep(lane: number): void {
    for (let i = 0; i < COMPONENTS; i++) this.results[lane * COMPONENTS + i] = TEXEL[i];
  }

  private findLod(image: SampledImage, at: number): void {
    const { rows } = this;
    const [x, y] = [at + Column.AlongX, at + Column.AlongY];
    // prettier-ignore
    rows[at + Column.Lod] = image.gradientLod(
      rows[at], rows[at + 1], rows[at + 2], rows[x], rows[x + 1], rows[x + 2], rows[y], rows[y + 1], rows[y + 2],
    );
  }

  private sample(image: SampledImage, at: number): void {
    const { rows } = this;
    const lod = image.lod(rows[at + Column.Lod], rows[at + Column.Bias], rows[at + Column.MinLod]);
    const i = rows[at + Column.Offset] | 0;
    const j = rows[at + Column.Offset + 1] | 0;
    const k = rows[at + Column.Offset + 2] | 0;
    if (!this.kind.compares) return image.sample(rows[at], rows[at + 1], rows[at + 2], rows[at + 3], lod, i, j, k);
    image.sampleDref(rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + Column.Reference], lod, i, j, k);
  }

  private gather(image: SampledImage, at: number): void {
    const { rows } = this;
    const i = rows[at + Column.Offset] | 0;
    const j = rows[at + Column.Offset + 1] | 0;
    if (this.kind.compares)
      image.gatherDref(rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + Column.Reference], i, j);
    else image.gather(rows[at], rows[at + 1], rows[at + 2], rows[at + 3], rows[at + Column.Component] | 0, i, j);
  }

  private fetch(image: SampledImage, at: number): void {
    const { rows } = this;
    image.fetch(
      (rows[at] + rows[at + Column.Offset]) | 0,
      (rows[at + 1] + rows[at + Column.Offset + 1]) | 0,
      (rows[at + 2] + rows[at + Column.Offset + 2]) | 0,
      rows[at + Column.Lod] | 0,
    );
  }
}
