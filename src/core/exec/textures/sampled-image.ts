// Sampling, by the chapter "Image Operations" of the Vulkan specification, in doubles with one rounding at the end.
// V8 boxes a fraction that it passes to a function it did not inline. So the public methods are small enough to inline,
// and the large ones take their fractions from typed arrays.
import { addBilinear } from './bilinear';
import { faceOf, majorOn, sOn, tOn } from './cube';
import { Footprint, SHIFT, TAPS, WEIGHTS } from './footprint';
import { axesOf, type ImageType } from './image-type';
import { ImageView, OUTSIDE, TEXEL, type Level } from './image-view';
import { COMPARISONS, DEFAULT_SAMPLER, type Sampler } from './sampler';
import { COMPONENTS, type Texture } from './texture';

/** The device limit maxSamplerLodBias. */
const MAX_BIAS = 16;

/** The bits of a VkCompareOp. */
const [LESS, EQUAL, GREATER] = [1, 2, 4];
const NOT_EQUAL = LESS | GREATER;

/** The coordinate as given, then the other operands. */
const given = new Float64Array(7);
const LOD = 4;
const REFERENCE = 5;
const SHARE_OF_LEVEL = 6;
const [alongX, alongY] = [new Float64Array(3), new Float64Array(3)];

const gathered = new Float64Array(COMPONENTS);

/**
 * A texture with a sampler. Results go to TEXEL. `a` to `d` are the components of the instruction's coordinate, with
 * anything for those that it lacks; for a projection, divide them and the reference in 32 bits first. `i`, `j` and `k`
 * are the offset, and `lod` comes from `lod()`.
 */
export class SampledImage extends ImageView {
  /** False where every level of detail gives the same. */
  readonly dependsOnLod: boolean;
  private readonly axes: number;
  private readonly footprint: Footprint;
  /** Whether `addBilinear` serves. */
  private readonly isPlain: boolean;
  private readonly border: Float64Array;
  private readonly comparison: number;
  private readonly magnifiesLinearly: boolean;
  private readonly minifiesLinearly: boolean;
  private readonly blendsLevels: boolean;
  private readonly isFloat: boolean;

  constructor(
    texture: Texture,
    type: ImageType,
    readonly sampler: Sampler = DEFAULT_SAMPLER,
  ) {
    super(texture, type);
    this.axes = axesOf(type);
    this.footprint = new Footprint(this, sampler);
    this.isPlain =
      type.dimension === '2d' && !type.isArrayed && !sampler.unnormalized && !sampler.address.includes('border');
    this.border = Float64Array.from(sampler.border, Math.fround);
    this.comparison = COMPARISONS.indexOf(sampler.compare);
    // No device filters integers.
    this.isFloat = type.numbers === 'float';
    this.magnifiesLinearly = this.isFloat && sampler.magFilter === 'linear';
    this.minifiesLinearly = this.isFloat && sampler.minFilter === 'linear';
    this.blendsLevels = this.isFloat && sampler.mipFilter === 'linear';
    const hasChoice = this.levels.length > 1 || this.magnifiesLinearly !== this.minifiesLinearly;
    this.dependsOnLod = hasChoice && sampler.minLod < sampler.maxLod && !sampler.unnormalized;
  }

  /** The level of detail, from a Lod operand, `gradientLod` or `quadLod`, and the Bias and MinLod operands. */
  lod(base: number, bias = 0, minLod = -Infinity): number {
    const { sampler } = this;
    const lod = base + Math.min(Math.max(sampler.lodBias + bias, -MAX_BIAS), MAX_BIAS);
    const lowest = minLod > sampler.minLod ? minLod : sampler.minLod;
    return Math.min(lod > lowest ? lod : lowest, sampler.maxLod);
  }

  /** From the coordinate, which only a cube needs, and its derivatives along x and y. */
  // prettier-ignore
  gradientLod(a: number, b: number, c: number, ax: number, bx: number, cx: number, ay: number, by: number, cy: number): number {
    given[0] = a;
    given[1] = b;
    given[2] = c;
    alongX[0] = ax;
    alongX[1] = bx;
    alongX[2] = cx;
    alongY[0] = ay;
    alongY[1] = by;
    alongY[2] = cy;
    this.findBaseLod();
    return given[LOD];
  }

  /**
   * The implicit one. `quad` has three coordinates for each lane, and `present` a bit for each lane that is here. The
   * derivatives are the coarse ones, so only a cube's result depends on `lane`. Where a lane is missing, which Vulkan
   * leaves undefined, the other row or column serves, or else 0.
   */
  quadLod(quad: Float64Array, present: number, lane: number): number {
    this.differentiate(quad, present, lane);
    this.findBaseLod();
    return given[LOD];
  }

  /** OpImageQueryLod: the level that would be read, and the level of detail before it is clamped. */
  queryLod(base: number): void {
    const level = Math.min(Math.max(this.lod(base), 0), this.levels.length - 1);
    TEXEL[0] = this.blendsLevels ? Math.fround(level) : Math.ceil(level + 0.5) - 1;
    TEXEL[1] = Math.fround(base + Math.min(Math.max(this.sampler.lodBias, -MAX_BIAS), MAX_BIAS));
  }

  sample(a: number, b: number, c: number, d: number, lod: number, i = 0, j = 0, k = 0): void {
    give(a, b, c, d, i, j, k);
    given[LOD] = lod;
    this.filter(false);
  }

  /** The share of the texels that pass the sampler's comparison, in TEXEL[0]. */
  sampleDref(a: number, b: number, c: number, d: number, reference: number, lod: number, i = 0, j = 0, k = 0): void {
    give(a, b, c, d, i, j, k);
    given[LOD] = lod;
    given[REFERENCE] = reference;
    this.filter(true);
  }

  /** With ConstOffsets, call it for each offset and take TEXEL[3]. */
  gather(a: number, b: number, c: number, d: number, component: number, i = 0, j = 0): void {
    give(a, b, c, d, i, j, 0);
    this.gatherFour(component & 3, false);
  }

  gatherDref(a: number, b: number, c: number, d: number, reference: number, i = 0, j = 0): void {
    give(a, b, c, d, i, j, 0);
    given[REFERENCE] = reference;
    this.gatherFour(0, true);
  }

  private differentiate(quad: Float64Array, present: number, lane: number): void {
    const row = (present & 0b0011) === 0b0011 ? 0 : (present & 0b1100) === 0b1100 ? 6 : -1;
    const column = (present & 0b0101) === 0b0101 ? 0 : (present & 0b1010) === 0b1010 ? 3 : -1;
    for (let axis = 0; axis < this.axes; axis++) {
      given[axis] = quad[3 * lane + axis];
      alongX[axis] = row < 0 ? 0 : Math.fround(quad[row + 3 + axis] - quad[row + axis]);
      alongY[axis] = column < 0 ? 0 : Math.fround(quad[column + 6 + axis] - quad[column + axis]);
    }
  }

  private findBaseLod(): void {
    if (this.isCube) {
      const face = faceOf(given);
      projectSlope(face, alongX);
      projectSlope(face, alongY);
    }
    const { width, height, depth } = this.levels[0];
    let x = 0;
    let y = 0;
    for (let axis = 0; axis < this.sides; axis++) {
      const side = axis === 0 ? width : axis === 1 ? height : depth;
      x += alongX[axis] * side * (alongX[axis] * side);
      y += alongY[axis] * side * (alongY[axis] * side);
    }
    given[LOD] = Math.log2(Math.max(x, y)) / 2;
  }

  private filter(compares: boolean): void {
    const lod = this.sampler.unnormalized ? 0 : given[LOD];
    const isLinear = lod > 0 ? this.minifiesLinearly : this.magnifiesLinearly;
    const exact = lod > 0 ? Math.min(lod, this.levels.length - 1) : 0;
    const level = (this.blendsLevels ? exact : Math.ceil(exact + 0.5) - 1) | 0;
    const share = this.blendsLevels ? exact - level : 0;
    // Adding to -0 changes no number, not even a zero.
    TEXEL[0] = TEXEL[1] = TEXEL[2] = TEXEL[3] = -0;
    const isShort = this.isPlain && isLinear && !compares;
    if (!isShort) this.footprint.locate(given);
    for (let next = 0; next <= (share > 0 ? 1 : 0); next++) {
      given[SHARE_OF_LEVEL] = next ? share : 1 - share;
      if (isShort) addBilinear(this.levels[level + next], this.footprint.modes, this.colours, given, SHARE_OF_LEVEL);
      else this.addLevel(this.levels[level + next], isLinear, compares);
    }
    if (this.isFloat) for (let i = 0; i < COMPONENTS; i++) TEXEL[i] = Math.fround(TEXEL[i]);
  }

  private addLevel(level: Level, isLinear: boolean, compares: boolean): void {
    this.footprint.find(level, isLinear);
    const { texels } = level;
    const { colours, alphas, border } = this;
    let red = TEXEL[0];
    let green = TEXEL[1];
    let blue = TEXEL[2];
    let alpha = TEXEL[3];
    for (let tap = 0; tap < this.footprint.count; tap++) {
      const at = TAPS[tap];
      const weight = WEIGHTS[tap] * given[SHARE_OF_LEVEL];
      // A texel without weight is not read, so that an infinity beside the point does not spoil it.
      if (weight === 0) continue;
      if (compares) {
        red += weight * this.tapValue(level, tap, 0, true);
      } else if (at === OUTSIDE) {
        red += weight * border[0];
        green += weight * border[1];
        blue += weight * border[2];
        alpha += weight * border[3];
      } else if (colours !== undefined) {
        red += weight * colours[texels[at]];
        green += weight * colours[texels[at + 1]];
        blue += weight * colours[texels[at + 2]];
        alpha += weight * alphas[texels[at + 3]];
      } else {
        red += weight * texels[at];
        green += weight * texels[at + 1];
        blue += weight * texels[at + 2];
        alpha += weight * texels[at + 3];
      }
    }
    TEXEL[0] = red;
    TEXEL[1] = green;
    TEXEL[2] = blue;
    TEXEL[3] = alpha;
  }

  private gatherFour(component: number, compares: boolean): void {
    this.footprint.locate(given);
    const level = this.levels[0];
    this.footprint.find(level, true);
    for (let tap = 0; tap < 4; tap++)
      gathered[tap] = this.tapValue(level, Math.min(tap, this.footprint.count - 1), component, compares);
    if (this.isCube && this.footprint.count > 4 && this.isFloat) {
      const others = this.tapValue(level, 4, component, compares) + this.tapValue(level, 5, component, compares);
      gathered[this.footprint.corner] = Math.fround((gathered[this.footprint.corner] + others) / 3);
    }
    TEXEL[0] = gathered[2];
    TEXEL[1] = gathered[3];
    TEXEL[2] = gathered[1];
    TEXEL[3] = gathered[0];
  }

  private tapValue({ texels }: Level, tap: number, component: number, compares: boolean): number {
    const value = TAPS[tap] === OUTSIDE ? this.border[component] : this.componentAt(texels, TAPS[tap], component);
    if (!compares) return value;
    const reference = this.colours ? Math.min(Math.max(given[REFERENCE], 0), 1) : given[REFERENCE];
    const order = reference < value ? LESS : reference > value ? GREATER : reference === value ? EQUAL : NOT_EQUAL;
    return (this.comparison & order) === order ? 1 : 0;
  }
}

function give(a: number, b: number, c: number, d: number, i: number, j: number, k: number): void {
  given[0] = a;
  given[1] = b;
  given[2] = c;
  given[3] = d;
  SHIFT[0] = i;
  SHIFT[1] = j;
  SHIFT[2] = k;
}

/** Turns the derivative of the given direction into that of the point on its face. */
function projectSlope(face: number, slope: Float64Array): void {
  const major = majorOn(face, given);
  const growth = majorOn(face, slope) / major;
  const s = (sOn(face, slope) - sOn(face, given) * growth) / (2 * major);
  const t = (tOn(face, slope) - tOn(face, given) * growth) / (2 * major);
  slope[0] = s;
  slope[1] = t;
}
