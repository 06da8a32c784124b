import type { BlendEquation, BlendFactor, Draw } from '../../exec/resources/draw';
import { srgbToLinear } from '../../exec/textures/srgb';
import { parseFormat, storing, type Format } from './formats';

const FLOATS = 'R32G32B32A32_SFLOAT';

/** Writes colours as a colour attachment takes them: blended, masked, and in its format. */
export class Blender {
  readonly format: Format;
  /** Whether a colour is simply copied. */
  readonly isPlain: boolean;
  private readonly channels: readonly { index: number; store: (value: number) => number }[];
  private readonly written: Blender['channels'];
  private readonly blend: Draw['blend'];
  private readonly range: readonly [number, number];
  private readonly source = new Float64Array(4);
  private readonly second = new Float64Array(4);
  private readonly destination = new Float64Array(4);
  private readonly constant: Float64Array;

  constructor({ blend, writeMask = 'rgba', target: { format = FLOATS } = {} }: Draw) {
    this.format = parseFormat(format)!;
    const { kind, channels } = this.format;
    this.isPlain = !blend && writeMask === 'rgba' && format === FLOATS;
    this.channels = channels.map((channel) => ({ index: channel.index, store: storing(this.format, channel) }));
    this.written = this.channels.filter(({ index }) => writeMask.includes('rgba'[index]));
    this.blend = kind.endsWith('INT') ? undefined : blend;
    this.range = kind === 'SNORM' ? [-1, 1] : kind === 'UNORM' || kind === 'SRGB' ? [0, 1] : [-Infinity, Infinity];
    this.constant = Float64Array.from(blend?.constant ?? [0, 0, 0, 0], (value) => this.clamped(value));
  }

  /** Sets a pixel to a linear colour, whatever the mask and the blending. */
  fill(pixels: Float32Array, at: number, colour: ArrayLike<number>): void {
    pixels.fill(0, at, at + 3)[at + 3] = 1;
    for (const { index, store } of this.channels) pixels[at + index] = store(colour[index]);
  }

  write(pixels: Float32Array, at: number, colours: Float64Array, seconds: Float64Array, from: number): void {
    const { blend, format, source, second, destination } = this;
    for (let i = 0; blend && i < 4; i++) {
      source[i] = this.clamped(colours[from + i]);
      second[i] = this.clamped(seconds[from + i]);
      destination[i] = format.kind === 'SRGB' && i < 3 ? srgbToLinear(pixels[at + i]) : pixels[at + i];
    }
    for (const { index: i, store } of this.written) {
      const value = blend ? this.blended((i === 3 && blend.alpha) || blend.color, i) : colours[from + i];
      pixels[at + i] = store(value);
    }
  }

  private clamped(value: number): number {
    const [least, most] = this.range;
    return most === Infinity ? value : Math.min(Math.max(value || 0, least), most);
  }

  private blended({ src, dst, op }: BlendEquation, i: number): number {
    const source = this.source[i];
    const destination = this.destination[i];
    if (op === 'min') return Math.min(source, destination);
    if (op === 'max') return Math.max(source, destination);
    const ours = src === 'zero' ? 0 : source * this.factor(src, i);
    const theirs = dst === 'zero' ? 0 : destination * this.factor(dst, i);
    return op === 'add' ? ours + theirs : op === 'subtract' ? ours - theirs : theirs - ours;
  }

  private factor(name: BlendFactor, i: number): number {
    if (name === 'one') return 1;
    if (name === 'src-alpha-saturate') return i === 3 ? 1 : Math.min(this.source[3], 1 - this.destination[3]);
    const { source, second, destination, constant } = this;
    const of = name.includes('src1')
      ? second
      : name.includes('src')
        ? source
        : name.includes('dst')
          ? destination
          : constant;
    const value = of[name.endsWith('alpha') ? 3 : i];
    return name.startsWith('one-minus') ? 1 - value : value;
  }
}
