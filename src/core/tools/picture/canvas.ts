import type { DepthState, Draw } from '../../exec/resources/draw';
import { COMPARISONS } from '../../exec/textures/sampler';
import { srgbToLinear } from '../../exec/textures/srgb';
import type { Texture } from '../../exec/textures/texture';
import { Blender } from './blending';
import { Coverage, type Rectangle, type Tile } from './picture';
import { blankTile } from './tiles';

export const WHOLE_QUAD = 0b1111;

/** Four pixels on their way to the picture: top left, top right, bottom left, bottom right. */
export class Quad {
  x = 0;
  y = 0;
  /** A bit for each lane that is no helper. */
  mask = 0;
  /** A bit for each lane that has a colour. It lacks one if it never computed the value that is shown. */
  coloured = 0;
  readonly colours = new Float64Array(16);
  /** The second source of a blend. */
  readonly seconds = new Float64Array(16);
  readonly depths = new Float64Array(4);
  /** A `Coverage` for each lane. */
  readonly fates = new Uint8Array(4);
}

/** The colour and the depth of a part of the picture, while it is drawn. */
export class Canvas {
  readonly tile: Tile;
  /** Told of each lane that decides the pixel `watched`. */
  onDecided: ((lane: number) => void) | undefined;
  watched = -1;
  private readonly blender: Blender;
  private readonly depth: DepthState;
  private readonly depths: Float32Array;
  /** The bits are those of VkCompareOp: less, equal, greater. */
  private readonly passing: number;
  /** Where a fragment has passed every test. */
  private readonly isTaken: Uint8Array;

  /** A picture of values has no use for the target's colours, format or blending. */
  constructor(
    area: Rectangle,
    draw: Draw,
    private readonly showsValues: boolean,
  ) {
    const { pixels, coverage } = (this.tile = blankTile(area));
    const blender = (this.blender = new Blender(showsValues ? {} : draw));
    const depth = (this.depth = draw.depth ?? {});
    this.isTaken = new Uint8Array(coverage.length);
    this.passing = COMPARISONS.indexOf(depth.compare ?? 'less-or-equal');
    this.depths = new Float32Array(coverage.length).fill(this.storedDepth(depth.clear ?? 1));
    if (depth.before) this.eachTexel(depth.before, (at, [red]) => (this.depths[at] = this.storedDepth(red)));
    if (showsValues || !draw.target) return;
    const { clear = [0, 0, 0, 0], before } = draw.target;
    blender.fill(pixels, 0, clear);
    for (let filled = 4; filled < pixels.length; filled *= 2) pixels.copyWithin(filled, 0, filled);
    const isEncoded = blender.format.kind === 'SRGB' ? before?.levels[0] instanceof Uint8Array : false;
    const linear = (value: number, i: number): number => (isEncoded && i < 3 ? srgbToLinear(value) : value);
    if (before) this.eachTexel(before, (at, texel) => blender.fill(pixels, at * 4, texel.map(linear)));
  }

  /** Whether a colour may simply be written to the tile. */
  get isPlain(): boolean {
    return this.blender.isPlain && !this.onDecided;
  }

  indexOf(x: number, y: number): number {
    const { tile } = this;
    return (y - tile.y) * tile.width + x - tile.x;
  }

  /** Takes the lanes that fail from the quad's mask. */
  testDepth(quad: Quad): void {
    for (let lane = 0; lane < 4; lane++) {
      if (!((quad.mask >> lane) & 1) || quad.fates[lane] === Coverage.Failed) continue;
      const ours = this.storedDepth(quad.depths[lane]);
      const theirs = this.depths[this.indexOf(quad.x + (lane & 1), quad.y + (lane >> 1))];
      if (!(this.passing & (ours < theirs ? 1 : ours === theirs ? 2 : 4))) quad.mask &= ~(1 << lane);
    }
  }

  writeDepth(quad: Quad): void {
    if (this.depth.write === false) return;
    for (let lane = 0; lane < 4; lane++)
      if ((quad.mask >> lane) & 1 && quad.fates[lane] === Coverage.Shaded)
        this.depths[this.indexOf(quad.x + (lane & 1), quad.y + (lane >> 1))] = this.storedDepth(quad.depths[lane]);
  }

  /** A failure stays, whatever is drawn over it, since its depth is not known. */
  merge({ x, y, mask, coloured, colours, seconds, fates }: Quad): void {
    const { blender, isTaken, showsValues } = this;
    const { pixels, coverage, width } = this.tile;
    const corner = this.indexOf(x, y);
    for (let lane = 0; lane < 4; lane++) {
      const at = corner + (lane & 1) + (lane >> 1) * width;
      if (!((mask >> lane) & 1) || coverage[at] === Coverage.Failed) continue;
      const fate: Coverage = fates[lane];
      if (fate === Coverage.Discarded && isTaken[at]) continue;
      if (at === this.watched) this.onDecided!(lane);
      if (fate === Coverage.Shaded) isTaken[at] = 1;
      coverage[at] = fate;
      if (fate === Coverage.Discarded && !showsValues) continue;
      if (fate === Coverage.Failed || !((coloured >> lane) & 1)) {
        pixels.fill(0, at * 4, at * 4 + 4);
        if (fate === Coverage.Shaded) coverage[at] = Coverage.Empty;
      } else if (blender.isPlain) for (let i = 0; i < 4; i++) pixels[at * 4 + i] = colours[lane * 4 + i];
      else blender.write(pixels, at * 4, colours, seconds, lane * 4);
    }
  }

  private storedDepth(depth: number): number {
    const { bits = 32 } = this.depth;
    if (bits === 32) return Math.fround(depth);
    const steps = (1 << bits) - 1;
    return Math.fround(Math.round(Math.min(Math.max(depth, 0), 1) * steps) / steps);
  }

  private eachTexel({ width, height, levels }: Texture, visit: (at: number, texel: number[]) => void): void {
    const { tile } = this;
    const [texels, scale] = [levels[0], levels[0] instanceof Uint8Array ? 255 : 1];
    const texel = [0, 0, 0, 0];
    for (let y = tile.y; y < Math.min(tile.y + tile.height, height); y++) {
      for (let x = tile.x; x < Math.min(tile.x + tile.width, width); x++) {
        for (let i = 0; i < 4; i++) texel[i] = texels[(y * width + x) * 4 + i] / scale;
        visit(this.indexOf(x, y), texel);
      }
    }
  }
}
