import { InputError } from '../../core/base/errors';
import { whyNotRunnable } from '../../core/exec';
import { parseModule } from '../../core/ir/parse';
import { createPainter, type Painter, type PixelInvocation } from '../../core/tools/picture';
import type { TaskContext } from '../platform/jobs/task';
import { isOver, piecesOf, takeAll, takeNext, type DrawnTile, type PictureOrder, type SharedOrder } from './pieces';

function painterOf({ words, plan, subject, prefers, maxSteps }: PictureOrder): Painter {
  // The bound was checked against the user's limit when the module was first read.
  const ir = parseModule(words, { maxIdBound: Infinity });
  const reason = whyNotRunnable({ ir });
  if (reason) throw new InputError(reason);
  return createPainter(ir, plan, { subject, prefers, maxSteps });
}

/** This thread's part of a picture. One painter, and so one compiled engine, serves all of it. */
export function* tilesOf(order: SharedOrder): Generator<DrawnTile> {
  if (isOver(order)) return;
  const painter = painterOf(order);
  const { width, height } = order.plan;
  if (painter.isWhole && takeAll(order)) yield { tile: painter.draw({ x: 0, y: 0, width, height }), isCoarse: false };
  const pieces = piecesOf(order);
  for (let next; (next = takeNext(order)) < pieces.length;) {
    const { area, step } = pieces[next];
    yield { tile: painter.draw(area, step), isCoarse: step > 1 };
  }
}

export function paintPieces(order: SharedOrder, { report }: TaskContext<DrawnTile>): void {
  for (const drawn of tilesOf(order)) report(drawn);
}

export function findPixelInvocation(order: PictureOrder & { x: number; y: number }): PixelInvocation | undefined {
  const { x, y, plan } = order;
  if (!(x >= 0 && y >= 0 && x < plan.width && y < plan.height))
    throw new InputError(`the pixel ${x}, ${y} lies outside the picture of ${plan.width}×${plan.height}`);
  return painterOf(order).invocationAt(x, y);
}
