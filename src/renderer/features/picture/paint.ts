// Turns the numbers of a frame into the colours of the screen.
import { interpolateInferno, interpolateViridis, interpolateYlOrRd, range, rgb } from 'd3';
import { linearToSrgb } from '../../../core/exec/textures/srgb';
import { distanceOf } from '../../../core/tools/picture/difference';
import { fateAt, type Frame } from '../../../core/tools/picture/frame';
import { Coverage } from '../../../core/tools/picture/picture';
import type { PictureSet } from '../../../main/features/picture/models';
import { MARK_COLOURS, markAt, type Mark } from './marks';
import type { Display } from './state';

const LEVELS = 255;
const SRGB_STEPS = 4095;
/** Of the stripes on discarded pixels. */
const STRIPE_PIXELS = 4;
/** Of an unchanged pixel in a difference. */
const FAINTNESS = 0.35;

export const RAMPS = {
  grey: (t: number): string => String(rgb(LEVELS * t, LEVELS * t, LEVELS * t)),
  value: interpolateViridis,
  steps: interpolateInferno,
  // Even the least difference must stand out from the grey around it.
  difference: (t: number): string => interpolateYlOrRd(0.25 + 0.55 * t),
};

/** The numbers at the two ends of a ramp. With `grey`, each channel has it. */
export interface Scale {
  readonly ramp: keyof typeof RAMPS;
  readonly low: number;
  readonly high: number;
}

export interface Painted {
  /** RGBA. */
  readonly colours: Uint8ClampedArray<ArrayBuffer>;
  /** None for plain colours, and where no pixel has a finite number. */
  readonly scale?: Scale;
}

type Look = Pick<PictureSet, 'subject' | 'value'>;

/** Every host of Electron and Chromium is little-endian. */
function packed(red: number, green: number, blue: number, alpha = LEVELS): number {
  return red | (green << 8) | (blue << 16) | (alpha << 24);
}

function packedColour(colour: string): number {
  const { r, g, b, opacity } = rgb(colour);
  return packed(r, g, b, opacity * LEVELS);
}

function tableOf(ramp: Scale['ramp']): Int32Array {
  return Int32Array.from(range(LEVELS + 1), (level) => packedColour(RAMPS[ramp](level / LEVELS)));
}

const SRGB = Uint8Array.from(range(SRGB_STEPS + 1), (step) => Math.round(LEVELS * linearToSrgb(step / SRGB_STEPS)));
const MARKS = Object.fromEntries(Object.entries(MARK_COLOURS).map(([mark, colour]) => [mark, packedColour(colour)]));

/** From 0 to `steps`. NaN gives 0, as it does in a UNORM target. */
function quantized(t: number, steps: number): number {
  return t > 0 ? (t < 1 ? (t * steps + 0.5) | 0 : steps) : 0;
}

/** The channels on screen. */
function channelsOf({ subject, value }: Look, { channel }: Display): number[] {
  const count = subject.kind === 'steps' ? 1 : subject.kind === 'value' ? value!.components : 4;
  const index = 'rgba'.indexOf(channel);
  return channel === 'rgb' || index >= count ? range(Math.min(count, 3)) : [index];
}

/** It spans the finite numbers of all frames, so that two sides can be compared by eye. */
function scaleOf(frames: readonly Frame[], look: Look, display: Display): Scale | undefined {
  const channels = channelsOf(look, display);
  let [low, high] = [Infinity, -Infinity];
  for (const frame of frames) {
    const { pixels, coverage } = frame;
    for (let at = 0; at < coverage.length; at++) {
      if (fateAt(frame, at) !== Coverage.Shaded) continue;
      for (const channel of channels) {
        const number = pixels[at * 4 + channel];
        if (number < low && number > -Infinity) low = number;
        if (number > high && number < Infinity) high = number;
      }
    }
  }
  if (low > high) return undefined;
  const ramp = look.subject.kind === 'steps' ? 'steps' : channels.length > 1 ? 'grey' : 'value';
  return { ramp, low, high: display.exposure ? low + (high - low) / 2 ** display.exposure : high };
}

/** The colour of each pixel's numbers, whatever became of it. */
function colourer(
  { pixels }: Frame,
  channels: readonly number[],
  scale: Scale | undefined,
  display: Display,
): (at: number) => number {
  const low = scale?.low ?? 0;
  const gain = scale ? 1 / (scale.high - low) : 2 ** display.exposure;
  // A value that is the same everywhere lies in the middle of its ramp.
  const base = gain === Infinity ? 0.5 : 0;
  const factor = base ? 0 : gain;
  const isEncoded = !scale && display.isSrgb && channels[0] < 3;
  const levelOf = (i: number): number => {
    const t = base + (pixels[i] - low) * factor;
    return isEncoded ? SRGB[quantized(t, SRGB_STEPS)] : quantized(t, LEVELS);
  };
  const [first] = channels;
  const table = tableOf(scale?.ramp ?? 'grey');
  if (channels.length === 1) return (at) => table[levelOf(at * 4 + first)];
  const hasBlue = channels.length > 2;
  return (at) => packed(levelOf(at * 4), levelOf(at * 4 + 1), hasBlue ? levelOf(at * 4 + 2) : 0);
}

function markColour(mark: Mark, at: number, width: number): number {
  const isGap = mark === 'discarded' && Math.floor(((at % width) + Math.floor(at / width)) / STRIPE_PIXELS) % 2;
  return isGap ? MARKS[mark] & packed(LEVELS, LEVELS, LEVELS, 0x7f) : MARKS[mark];
}

/** `peers` are the other frames that its scale must span. */
export function paintFrame(frame: Frame, peers: readonly Frame[], look: Look, display: Display): Painted {
  const isOutput = look.subject.kind === 'output';
  const scale = isOutput ? undefined : scaleOf([frame, ...peers], look, display);
  const colourAt = colourer(frame, channelsOf(look, display), scale, display);
  const { pixels, width } = frame;
  const words = new Int32Array(frame.coverage.length);
  for (let at = 0; at < words.length; at++) {
    const mark = markAt(frame, at);
    if (mark && mark !== 'empty' && display.hasMarks) words[at] = markColour(mark, at, width);
    else if (mark !== 'empty' && mark !== 'discarded') words[at] = colourAt(at);
    // The target's earlier content shows where nothing was drawn over it.
    else if (isOutput && (pixels[at * 4] || pixels[at * 4 + 1] || pixels[at * 4 + 2] || pixels[at * 4 + 3]))
      words[at] = colourAt(at);
  }
  return { colours: new Uint8ClampedArray(words.buffer), scale };
}

/**
 * Pixels that agree are faint and grey, but for their marks. Others lie on a ramp up to the largest difference in any channel, or in the chosen one. One that
 * only one side marks has that mark.
 */
export function paintDifference(frame: Frame, other: Frame, look: Look, display: Display): Painted {
  const { colours } = paintFrame(frame, [], look, { ...display, exposure: 0 });
  const words = new Int32Array(colours.buffer);
  const distances = new Float64Array(words.length);
  const [channel] = channelsOf(look, display);
  let largest = 0;
  for (let at = 0; at < words.length; at++) {
    const inAny = frame.exact[at] & other.exact[at] ? distanceOf(frame, other, at, false) : 0;
    const i = at * 4 + channel;
    const isPlain = display.channel !== 'rgb' && inAny < Infinity;
    // Both may have the same NaN or infinity there.
    const distance = (distances[at] = inAny && isPlain ? Math.abs(frame.pixels[i] - other.pixels[i]) || 0 : inAny);
    if (distance > largest && distance < Infinity) largest = distance;
  }
  const high = largest / 2 ** display.exposure;
  const table = tableOf('difference');
  for (let at = 0; at < words.length; at++) {
    if (distances[at] === 0) {
      const grey = (colours[at * 4] + colours[at * 4 + 1] + colours[at * 4 + 2]) / 3;
      const keepsHue = display.hasMarks && markAt(frame, at);
      for (let i = at * 4; i < at * 4 + 3; i++) colours[i] = (keepsHue ? colours[i] : grey) * FAINTNESS;
    } else {
      const mark = distances[at] === Infinity ? (markAt(frame, at) ?? markAt(other, at)) : undefined;
      words[at] =
        mark && mark !== 'empty' ? MARKS[mark] : table[mark ? LEVELS : quantized(distances[at] / high, LEVELS)];
    }
  }
  return { colours, scale: largest > 0 ? { ramp: 'difference', low: 0, high } : undefined };
}
