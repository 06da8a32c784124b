import type { Size } from '../graph/camera';
import { grown } from '../graph/geometry';
import { CHARACTER_WIDTH } from '../graph/parts';
import { printable, type Drawing } from './drawing';
import { FONT_FAMILY, FONT_SIZE, MARGIN, PAPER, shapesOf, type Path, type Text } from './shapes';

/** Within what every browser's canvas allows, and what viewers of images open. */
const MAX_SIDE = 32_767;
const MAX_PIXELS = 2 ** 26;
const SHARP_SCALE = 2;
/** Below this, text is left out. */
export const LEGIBLE_SCALE = 0.4;

export function rasterOf({ width, height }: Size): Size & { scale: number } {
  const scale = Math.min(SHARP_SCALE, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
  return { width: Math.max(1, Math.floor(width * scale)), height: Math.max(1, Math.floor(height * scale)), scale };
}

export async function toPng(drawing: Drawing): Promise<{ blob: Blob; scale: number }> {
  const page = grown(drawing.bounds, MARGIN);
  const { width, height, scale } = rasterOf(page);
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.fillStyle = PAPER;
  context.fillRect(0, 0, width, height);
  context.scale(scale, scale);
  context.translate(-page.x, -page.y);
  context.textBaseline = 'middle';
  for (const shape of shapesOf(drawing)) {
    if (!('runs' in shape)) paintPath(context, shape, scale);
    else if (scale >= LEGIBLE_SCALE) paintText(context, shape);
  }
  return { blob: await canvas.convertToBlob(), scale };
}

function paintPath(context: OffscreenCanvasRenderingContext2D, { data, fill, stroke }: Path, scale: number): void {
  const path = new Path2D(data);
  if (fill) {
    context.fillStyle = fill;
    context.fill(path);
  }
  if (!stroke) return;
  context.strokeStyle = stroke.colour;
  context.lineWidth = Math.max(stroke.width, 0.5 / scale);
  context.setLineDash(scale >= LEGIBLE_SCALE ? [...(stroke.dash ?? [])] : []);
  context.stroke(path);
}

function paintText(context: OffscreenCanvasRenderingContext2D, { x, y, isBold, runs }: Text): void {
  context.font = `${isBold ? 'bold ' : ''}${FONT_SIZE}px ${FONT_FAMILY}`;
  let left = x;
  for (const { text, colour } of runs) {
    context.fillStyle = colour;
    context.fillText(printable(text), left, y);
    left += text.length * CHARACTER_WIDTH;
  }
}
