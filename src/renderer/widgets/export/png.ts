import { CHARACTER_WIDTH } from '../graph/parts';
import { printable, type Drawing, type Sheet } from './drawing';
import { FONT_FAMILY, FONT_SIZE, PAPER, shapesOf, type Path, type Text } from './shapes';

/** `scale` is in pixels for each of the graph's units. */
export function toPng(drawing: Drawing, sheet: Sheet, scale: number): Promise<Blob> {
  const { region, hasText } = sheet;
  const [width, height] = [region.width, region.height].map((length) => Math.max(1, Math.floor(length * scale)));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.fillStyle = PAPER;
  context.fillRect(0, 0, width, height);
  context.scale(scale, scale);
  context.translate(-region.x, -region.y);
  context.textBaseline = 'middle';
  for (const shape of shapesOf(drawing, sheet, scale)) {
    if ('runs' in shape) paintText(context, shape);
    else paintPath(context, shape, scale, hasText);
  }
  return canvas.convertToBlob();
}

function paintPath(
  context: OffscreenCanvasRenderingContext2D,
  { data, fill, stroke }: Path,
  scale: number,
  hasDashes: boolean,
): void {
  const path = new Path2D(data);
  if (fill) {
    context.fillStyle = fill;
    context.fill(path);
  }
  if (!stroke) return;
  context.strokeStyle = stroke.colour;
  context.lineWidth = Math.max(stroke.width, 1 / scale);
  context.setLineDash(hasDashes ? [...(stroke.dash ?? [])] : []);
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
