// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- Each project that reaches this file needs it.
/// <reference path="./three.d.ts" />
import { FloatType, RGBAFormat } from 'three/src/constants.js';
import { EXRExporter } from 'three/examples/jsm/exporters/EXRExporter.js';

/** three.js has the bottom row first. */
function flipped(pixels: Float32Array, width: number): Float32Array {
  const result = new Float32Array(pixels.length);
  const row = width * 4;
  for (let at = 0; at < pixels.length; at += row) result.set(pixels.subarray(at, at + row), pixels.length - row - at);
  return result;
}

export function encodeExr(width: number, height: number, pixels: Float32Array): Promise<Uint8Array> {
  const image = { width, height, data: flipped(pixels, width) };
  return new EXRExporter().parse(
    { isDataTexture: true, type: FloatType, format: RGBAFormat, image },
    { type: FloatType },
  );
}
