import { axesOf, type ImageType } from './image-type';
import { srgbToLinear } from './srgb';
import { COMPONENTS, CUBE_FACES, sideAt, type Texels, type Texture } from './texture';

/**
 * The result of the last operation on any image, so that none allocates. A float is rounded to 32 bits, and an integer
 * is its value, of which `| 0` gives the word.
 */
export const TEXEL = new Float64Array(COMPONENTS);

/** What `offsetOf` gives for a texel that does not exist. */
export const OUTSIDE = -1;

const byteTable = (valueOf: (byte: number) => number): Float32Array =>
  Float32Array.from({ length: 256 }, (_, byte) => valueOf(byte));
export const UNORM = byteTable((byte) => byte / 255);
const SRGB = byteTable((byte) => srgbToLinear(byte / 255));
const UINT = byteTable((byte) => byte);
const SINT = byteTable((byte) => (byte << 24) >> 24);

export interface Level {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly texels: Texels;
}

/**
 * A texture as a shader declares it. Coordinates are in the instruction's order, so a layer follows the last axis, and
 * those that the type lacks are ignored. Any texture is safe under any type; an 8-bit one gives an integer type its bytes.
 */
export class ImageView {
  readonly levels: readonly Level[];
  /** How many coordinates address a texel within a layer or a face. */
  readonly sides: number;
  readonly isCube: boolean;
  /** Of an array. A cube's six faces are one. */
  readonly elements: number;
  /** What the bytes of an 8-bit texture mean. */
  protected readonly colours: Float32Array | undefined;
  protected readonly alphas: Float32Array;

  constructor(
    readonly texture: Texture,
    readonly type: ImageType,
  ) {
    const { width, height, depth, layers, encoding } = texture;
    this.levels = texture.levels.map((texels, level) => ({
      width: sideAt(width, level),
      height: sideAt(height, level),
      depth: sideAt(depth, level),
      texels,
    }));
    this.isCube = type.dimension === 'cube';
    this.sides = this.isCube ? 2 : axesOf(type);
    this.elements = type.isArrayed ? Math.ceil(layers / (this.isCube ? CUBE_FACES : 1)) : 1;
    this.alphas = { float: UNORM, int: SINT, uint: UINT }[type.numbers];
    const colours = encoding === 'srgb8' && type.numbers === 'float' ? SRGB : this.alphas;
    this.colours = encoding === 'srgb8' || encoding === 'unorm8' ? colours : undefined;
  }

  /** Where a texel starts in its level, or OUTSIDE. The faces of a cube count as layers. */
  offsetOf(x: number, y: number, z: number, level: number): number {
    if (level >>> 0 >= this.levels.length) return OUTSIDE;
    const { sides } = this;
    const { width, height, depth } = this.levels[level];
    const row = sides > 1 ? y : 0;
    const slice = sides > 2 ? z : 0;
    const layer = sides < 3 && (this.isCube || this.type.isArrayed) ? (sides > 1 ? z : y) : 0;
    if (x >>> 0 >= width || row >>> 0 >= height || slice >>> 0 >= depth || layer >>> 0 >= this.texture.layers)
      return OUTSIDE;
    return (((layer * depth + slice) * height + row) * width + x) * COMPONENTS;
  }

  /** OpImageFetch, with any offset added. Out of range it gives zeros and false. */
  fetch(x: number, y: number, z: number, level: number): boolean {
    const offset = this.offsetOf(x, y, z, level);
    for (let i = 0; i < COMPONENTS; i++)
      TEXEL[i] = offset === OUTSIDE ? 0 : this.componentAt(this.levels[level].texels, offset, i);
    return offset !== OUTSIDE;
  }

  /** OpImageQuerySize and OpImageQuerySizeLod. For a level that does not exist it gives zeros and false. */
  querySize(level: number): boolean {
    TEXEL[0] = TEXEL[1] = TEXEL[2] = TEXEL[3] = 0;
    if (level >>> 0 >= this.levels.length) return false;
    const { width, height, depth } = this.levels[level];
    TEXEL[0] = width;
    TEXEL[1] = height;
    TEXEL[2] = depth;
    TEXEL[this.sides] = this.elements;
    return true;
  }

  componentAt(texels: Texels, offset: number, component: number): number {
    const held = texels[offset + component];
    if (this.colours !== undefined) return (component === 3 ? this.alphas : this.colours)[held];
    return this.type.numbers === 'float' ? Math.fround(held) : held;
  }
}
