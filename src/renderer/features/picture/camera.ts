import type { Pixel } from '../../session/pixel';
import type { Size } from '../../ui/size';
import type { Camera } from './state';

const MARGIN_PIXELS = 8;
export const SCALE_EXTENT: [number, number] = [1 / 64, 96];

export function limited(scale: number): number {
  return Math.min(Math.max(scale, SCALE_EXTENT[0]), SCALE_EXTENT[1]);
}

export function fitted({ width, height }: Size, pane: Size): Camera {
  const scale = Math.min((pane.width - 2 * MARGIN_PIXELS) / width, (pane.height - 2 * MARGIN_PIXELS) / height);
  return { x: width / 2, y: height / 2, scale: limited(scale) };
}

/** Where the picture's top left corner lies in the pane: on a pixel of the screen, so that edges stay crisp. */
export function cornerOf({ x, y, scale }: Camera, { width, height }: Size): Pixel {
  const snapped = (length: number): number => Math.round(length * devicePixelRatio) / devicePixelRatio;
  return { x: snapped(width / 2 - x * scale), y: snapped(height / 2 - y * scale) };
}

export function isInSight({ x, y }: Pixel, camera: Camera, pane: Size): boolean {
  const reach = (from: number, to: number): number => (2 * Math.abs(from + 0.5 - to) + 1) * camera.scale;
  return reach(x, camera.x) <= pane.width && reach(y, camera.y) <= pane.height;
}

export function centredOn({ x, y }: Pixel, scale: number): Camera {
  return { x: x + 0.5, y: y + 0.5, scale };
}

export function isInside({ x, y }: Pixel, { width, height }: Size): boolean {
  return x >= 0 && y >= 0 && x < width && y < height;
}
