import type { Box } from '../../../core/session/models';
import type { Size } from '../graph/camera';
import { grown } from '../graph/geometry';
import type { Sheet } from './drawing';

const MARGIN = 16;
/** Within what every browser's canvas allows, and what viewers of images open. */
const MAX_SIDE = 32_767;
const MAX_PIXELS = 2 ** 26;
const SHARP_SCALE = 2;
/** Below this, text cannot be read. */
const LEGIBLE_SCALE = 0.7;

/** With the scale of its PNG. */
export interface Raster extends Sheet {
  readonly scale: number;
}

function greatestScale({ width, height }: Size): number {
  return Math.min(SHARP_SCALE, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
}

export function wholeSheet(bounds: Box): Sheet {
  return { region: grown(bounds, MARGIN), hasText: true };
}

/** `screen` is what is in sight, in the graph's units. The empty space around the graph is left out. */
export function screenSheet(bounds: Box, screen: Box): Sheet {
  const whole = wholeSheet(bounds).region;
  const [x, y] = [Math.floor(Math.max(whole.x, screen.x)), Math.floor(Math.max(whole.y, screen.y))];
  const width = Math.ceil(Math.min(whole.x + whole.width, screen.x + screen.width)) - x;
  const height = Math.ceil(Math.min(whole.y + whole.height, screen.y + screen.height)) - y;
  if (width <= 0 || height <= 0) throw new Error('No part of the graph is on screen.');
  return { region: { x, y, width, height }, hasText: true };
}

export function wholeRaster(bounds: Box): Raster {
  const sheet = wholeSheet(bounds);
  const scale = greatestScale(sheet.region);
  if (scale >= LEGIBLE_SCALE) return { ...sheet, scale };
  throw new Error('The whole graph is too large for a PNG that can be read. Export it as SVG, or fold more of it.');
}

/** It has text even where the screen is too far out for that, if a PNG can hold it. If not, it is as the screen is. */
export function screenRaster(bounds: Box, screen: Box, zoom: number): Raster {
  const sheet = screenSheet(bounds, screen);
  const scale = Math.min(greatestScale(sheet.region), Math.max(1, 2 * SHARP_SCALE * zoom));
  if (scale >= LEGIBLE_SCALE) return { ...sheet, scale };
  return { region: screen, hasText: false, scale: SHARP_SCALE * zoom };
}
