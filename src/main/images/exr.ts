// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- Each project that reaches this file needs it.
/// <reference path="./three.d.ts" />
import { runInNewContext } from 'node:vm';
import { FloatType, RGBAFormat } from 'three/src/constants.js';
import { InputError } from '../../core/base/errors';
import { type ExrChannel, type ExrImage, readExrImage, UINT } from './exr-file';
import { allocateLevel, type Decoded } from './texels/shape';

const SPARE_MILLISECONDS = 10_000;
const SLOWEST_SAMPLES_PER_MILLISECOND = 200;

/** three.js has the bottom row first. */
function flipped(pixels: Float32Array, width: number): Float32Array {
  const result = new Float32Array(pixels.length);
  const row = width * 4;
  for (let at = 0; at < pixels.length; at += row) result.set(pixels.subarray(at, at + row), pixels.length - row - at);
  return result;
}

export async function encodeExr(width: number, height: number, pixels: Float32Array): Promise<Uint8Array> {
  // Not at the top: the desktop app is one bundle, and would load three.js at its start.
  const { EXRExporter } = await import('three/examples/jsm/exporters/EXRExporter.js');
  const image = { width, height, data: flipped(pixels, width) };
  return new EXRExporter().parse(
    { isDataTexture: true, type: FloatType, format: RGBAFormat, image },
    { type: FloatType },
  );
}

/** The channels that give R, G, B and A. Luminance is grey, and a channel that stands alone, such as depth, is R. */
function chooseChannels(channels: readonly ExrChannel[]): (ExrChannel | undefined)[] {
  const layers = new Set(channels.flatMap(({ name }) => /^(.*\.|)[RGBY]$/i.exec(name)?.[1] ?? []));
  if (layers.size === 0 && channels.length === 1) return [channels[0]];
  const names = channels.map(({ name }) => name);
  if ((layers.size !== 1 && !layers.has('')) || names.includes('RY')) {
    throw new InputError(`it is not clear which channels are the image's RGB: ${names.slice(0, 12).join(', ')}`);
  }
  const [layer] = layers.has('') ? [''] : layers;
  const named = (letter: string): ExrChannel | undefined =>
    channels.find(({ name }) => name === layer + letter || name === layer + letter.toLowerCase());
  const colours = Array.from('RGB', named);
  return [...(colours.some(Boolean) ? colours : Array.from('YYY', named)), named('A')];
}

/** RGBA from the chosen channels, which are one or else of one type. */
async function readChannels(image: ExrImage, chosen: readonly (ExrChannel | undefined)[]): Promise<Float32Array> {
  const { EXRLoader } = await import('three/examples/jsm/loaders/EXRLoader.js');
  const letters = chosen.length === 1 ? 'Y' : 'RGBA';
  const names = image.channels.map((channel) => letters[chosen.indexOf(channel)] ?? '-');
  const { width, height } = image.shape;
  const parse = (): Float32Array => new EXRLoader().setDataType(FloatType).parse(image.fileWith(names)).data;
  // On a damaged PIZ or DWA chunk, three.js may never end.
  const timeout = SPARE_MILLISECONDS + Math.ceil((width * height * names.length) / SLOWEST_SAMPLES_PER_MILLISECOND);
  return flipped(runInNewContext('parse()', { parse }, { timeout }) as Float32Array, width);
}

export async function decodeExr(file: Buffer): Promise<Decoded> {
  const image = readExrImage(file);
  const chosen = chooseChannels(image.channels);
  const distinct = new Set(chosen.filter((channel) => channel !== undefined));
  const types = new Set([...distinct].map(({ type }) => type));
  if (types.has(UINT)) throw new InputError('an EXR file of integers cannot be read; save it as KTX2 or DDS');

  const texels = allocateLevel(image.shape, 0);
  if (types.size === 1 && distinct.size === (chosen[3] ? 4 : 3)) {
    texels.set(await readChannels(image, chosen));
  } else {
    for (let at = 3; at < texels.length; at += 4) texels[at] = 1;
    for (const channel of distinct) {
      const grey = await readChannels(image, [channel]);
      for (let at = 0; at < texels.length; at++) if (chosen[at % 4] === channel) texels[at] = grey[at - (at % 4)];
    }
  }
  return { shape: image.shape, levels: [texels] };
}
