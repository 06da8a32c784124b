import { ImageOperands, Op } from '../../../../spirv/generated/enums';
import { componentOf, type DataType } from '../../../shader/types';
import { axesOf } from '../../../textures/image-type';
import { TEXEL } from '../../../textures/image-view';
import { SampledImage } from '../../../textures/sampled-image';
import type { Invocation } from '../../state/invocation';
import { filled } from '../../state/program';
import { firstOfQuad, quadOf } from '../../state/quads';
import type { Site } from '../../state/site';
import { Cause, firstUndefined, leavesOf, typedLeavesOf, Undefined } from '../../state/values';
import type { Datum, Estimate, Handle, Plain, Scalar } from '../../state/values';
import { lastTexel, outOfRange, viewFinder } from './bound';
import { errorOf, quotientOf, spanAround, spanOf, withDrift, type Span } from './drift';
import { lodInQuad, lodOfGradients } from './levels';
import { imageOperandsOf, SCOPE, shapeOf, texelTypeOf } from './operands';

const [COORDINATE, REFERENCE_OR_COMPONENT] = [1, 2];
const ZERO = spanAround(0);

/** In texels, layers or levels. An operand that may move further could pass over a whole one. */
const LARGEST_MOVE = 0.25;

/** An instruction that samples, gathers, fetches or asks for the level of detail, on a bound texture. */
export class Lookup {
  private readonly type: DataType;
  private readonly positions: ReadonlyMap<number, number>;
  private readonly find: (handle: Datum, at: Invocation) => SampledImage | undefined;
  private readonly kind: 'sample' | 'gather' | 'fetch' | 'query';
  private readonly compares: boolean;
  private readonly projects: boolean;
  /** With the layer, and without a divisor. */
  private readonly coordinates: number;
  private readonly operands: readonly number[];

  constructor(private readonly site: Site) {
    const { name, op } = site;
    this.type = texelTypeOf(site);
    this.positions = imageOperandsOf(site).positions;
    this.find = viewFinder(site, site.typeAt(0), (...parts) => new SampledImage(...parts));
    this.kind =
      op === Op.ImageQueryLod
        ? 'query'
        : name.endsWith('Gather')
          ? 'gather'
          : name.endsWith('Fetch')
            ? 'fetch'
            : 'sample';
    this.compares = name.includes('Dref');
    this.projects = name.includes('Proj');
    const { coordinates, isArrayed } = shapeOf(site, site.typeAt(0));
    this.coordinates = coordinates - Number(isArrayed && this.kind === 'query');
    this.operands = site.operands(COORDINATE).filter((position) => position !== this.positions.get(SCOPE));
  }

  needsQuad(at: Invocation): boolean {
    return this.kind === 'query' || this.imageOf(at).dependsOnLod;
  }

  /** For an implicit level of detail that matters, `group` has the invocations that came here together. */
  run(at: Invocation, group?: readonly Invocation[]): Datum {
    const image = this.imageOf(at);
    const { sampler = false } = at.registers[this.site.slot(0)] as Handle;
    const missing = firstUndefined([sampler, this.operands.map((position) => this.leaves(position, at))]);
    if (missing) return filled(this.type, () => missing);
    if (this.kind === 'fetch') return this.fetch(image, at);
    const point = this.pointOf(at);
    const base = this.baseLod(image, point, at, group);
    if (base instanceof Undefined) return filled(this.type, () => base);
    if (this.kind !== 'query') return this.filter(image, point, base, at);
    const drift = { isNarrow: () => errorOf(base) <= LARGEST_MOVE, slides: true };
    return withDrift(this.type, [base], ([lod]) => image.queryLod(lod), drift, at);
  }

  private imageOf(at: Invocation): SampledImage {
    return this.find(at.registers[this.site.slot(0)], at)!;
  }

  /** A coordinate may have more components than are used. */
  private leaves(position: number | undefined, { registers }: Invocation): Scalar[] {
    const leaves = position === undefined ? [] : leavesOf(registers[this.site.slot(position)]);
    return position === COORDINATE ? leaves.slice(0, this.coordinates + Number(this.projects)) : leaves;
  }

  private floats(position: number | undefined, at: Invocation): Span[] {
    return this.leaves(position, at).map((leaf) =>
      spanOf(leaf as Plain | Estimate, componentOf(this.site.typeAt(position!)).width),
    );
  }

  private integers(position: number | undefined, at: Invocation): number[] {
    if (position === undefined) return [];
    const { width } = typedLeavesOf(this.site.typeAt(position), at.registers[this.site.slot(position)])[0].type;
    return this.leaves(position, at).map((leaf) =>
      Number(BigInt.asIntN(Math.min(width, 32), at.settle(leaf) as bigint)),
    );
  }

  /** The coordinate's first components as four, each divided by any divisor. */
  private pointOf(at: Invocation, count = this.coordinates): Span[] {
    const { width } = componentOf(this.site.typeAt(COORDINATE));
    const leaves = this.leaves(COORDINATE, at) as (Plain | Estimate)[];
    return padded(
      leaves.slice(0, count).map((leaf) => this.projected(spanOf(leaf, width), at)),
      4,
    );
  }

  private projected(span: Span, at: Invocation): Span {
    return this.projects ? quotientOf(span, this.floats(COORDINATE, at)[this.coordinates]) : span;
  }

  private baseLod(image: SampledImage, point: Span[], at: Invocation, group?: readonly Invocation[]): Span | Undefined {
    const { positions } = this;
    if (positions.has(ImageOperands.Grad)) {
      const [x, y] = [0, 1].map((axis) => padded(this.floats(positions.get(ImageOperands.Grad + axis), at), 3));
      return lodOfGradients(image, point, x, y);
    }
    if (!group) return this.floats(positions.get(ImageOperands.Lod), at).at(0) ?? ZERO;
    const [first, { corner, strides }] = [firstOfQuad(at), quadOf(at)];
    const quad = [0, 1, strides[1], strides[1] + 1].map((step) => group.find(({ index }) => index === first + step));
    const axes = axesOf(image.type) + Number(this.projects);
    const missing = firstUndefined(quad.map((peer) => (peer ? this.leaves(COORDINATE, peer).slice(0, axes) : [])));
    if (missing) return missing;
    if (quad.includes(undefined)) {
      if (!at.noteStandIn) return new Undefined(Cause.Inactive, at.inst);
      at.noteStandIn(() => 'with part of its quad missing, the level of detail is undefined, and taken from the rest');
    }
    return lodInQuad(
      image,
      quad.map((peer) => peer && this.pointOf(peer, axesOf(image.type))),
      corner[0] + 2 * corner[1],
    );
  }

  private fetch(image: SampledImage, at: Invocation): Datum {
    const offset = this.integers(this.positions.get(ImageOperands.Offset), at);
    const [x, y = 0, z = 0] = this.integers(COORDINATE, at).map((index, axis) => (index + (offset.at(axis) ?? 0)) | 0);
    const [level = 0] = this.integers(this.positions.get(ImageOperands.Lod), at);
    return image.fetch(x, y, z, level) ? lastTexel(this.type) : outOfRange(this.type, at);
  }

  private filter(image: SampledImage, point: readonly Span[], base: Span, at: Invocation): Datum {
    const { positions, compares } = this;
    const [bias, minLod] = [ImageOperands.Bias, ImageOperands.MinLod].map((role) =>
      this.floats(positions.get(role), at).at(0),
    );
    const lodAt = (end: keyof Span): number =>
      Math.min(Math.max(image.lod(base[end], bias?.[end], minLod?.[end]), 0), image.levels.length);
    const lod = { value: lodAt('value'), low: lodAt('low'), high: lodAt('high') };
    const [i, j, k] = this.integers(positions.get(ImageOperands.Offset), at);
    const offsets = this.integers(positions.get(ImageOperands.Offsets), at);
    const [component] = this.kind === 'gather' && !compares ? this.integers(REFERENCE_OR_COMPONENT, at) : [];
    const gather = ([a, b, c, d, reference]: readonly number[], right = i, down = j): number => {
      if (compares) image.gatherDref(a, b, c, d, reference, right, down);
      else image.gather(a, b, c, d, component, right, down);
      return TEXEL[3];
    };
    const operate = (numbers: readonly number[]): void => {
      const [a, b, c, d, reference, level] = numbers;
      if (offsets.length > 0) TEXEL.set([0, 2, 4, 6].map((n) => gather(numbers, offsets[n], offsets[n + 1])));
      else if (this.kind === 'gather') gather(numbers);
      else if (compares) image.sampleDref(a, b, c, d, reference, level, i, j, k);
      else image.sample(a, b, c, d, level, i, j, k);
    };
    const { magFilter, minFilter, mipFilter } = image.sampler;
    const slides = this.kind === 'sample' && [magFilter, minFilter, mipFilter].includes('linear');
    const reference = compares ? this.projected(this.floats(REFERENCE_OR_COMPONENT, at)[0], at) : ZERO;
    const drift = { isNarrow: () => isNarrow(image, point, reference, lod), slides };
    return withDrift(this.type, [...point, reference, lod], operate, drift, at);
  }
}

function padded(spans: readonly Span[], length: number): Span[] {
  return Array.from({ length }, (_, i) => spans.at(i) ?? ZERO);
}

function isNarrow(image: SampledImage, point: readonly Span[], reference: Span, lod: Span): boolean {
  const { sampler, levels, isCube, type } = image;
  const { width, height, depth } = levels[Math.min(Math.max(Math.floor(lod.low), 0), levels.length - 1)];
  const major = Math.max(...point.slice(0, 3).map(({ value }) => Math.abs(value)));
  const sides = isCube ? Array<number>(3).fill(width / major) : sampler.unnormalized ? [] : [width, height, depth];
  const scales = sides.slice(0, axesOf(type));
  // Equality holds at one point, which may lie between the ends.
  const asksEquality = sampler.compare === 'equal' || sampler.compare === 'not-equal';
  return (
    errorOf(lod) <= LARGEST_MOVE &&
    point.every((span, axis) => errorOf(span) * (scales.at(axis) ?? 1) <= LARGEST_MOVE) &&
    (asksEquality ? errorOf(reference) === 0 : errorOf(reference) < Infinity)
  );
}
