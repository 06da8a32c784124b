import type { Draw } from '../../exec/resources/draw';
import { Canvas } from './canvas';
import type { Painter, PixelInvocation, Rectangle, Tile } from './picture';
import type { PicturePlan } from './plan';
import type { StageRun } from './stage-run';
import { blankTile, overlapOf, pasted, spread } from './tiles';

/** Shades the quads of a draw. */
export interface Rasterizer {
  /** The fragment shader's, if there is one. */
  readonly runs: readonly StageRun[];
  readonly notes: readonly string[];
  /** Of the vertices. */
  readonly fault?: string;
  readonly showsValues: boolean;
  /** Only the quads whose x and y are multiples of `step`. */
  fill(canvas: Canvas, area: Rectangle, step: number): void;
  /** Of the quad that is being merged. */
  invocationOf(lane: number): PixelInvocation;
}

/** A bit for each lane of the quad at x and y that lies in the area. */
export function laneMaskIn(area: Rectangle, x: number, y: number): number {
  const right = area.x + area.width;
  const bottom = area.y + area.height;
  const columns = (x >= area.x && x < right ? 5 : 0) | (x + 1 >= area.x && x + 1 < right ? 10 : 0);
  const rows = (y >= area.y && y < bottom ? 3 : 0) | (y + 1 >= area.y && y + 1 < bottom ? 12 : 0);
  return columns & rows;
}

/** A quad is never split, so that a pixel does not depend on the tile that it is drawn in. */
function inWholeQuads({ x, y, width, height }: Rectangle): Rectangle {
  return { x: x & ~1, y: y & ~1, width: (width + (x & 1) + 1) & ~1, height: (height + (y & 1) + 1) & ~1 };
}

export class DrawPainter implements Painter {
  readonly isWhole = false;
  private readonly state: Draw;
  private readonly scissor: Rectangle;

  constructor(
    private readonly rasterizer: Rasterizer,
    plan: PicturePlan,
  ) {
    const [x, y, width, height] = plan.draw.scissor ?? [0, 0, plan.width, plan.height];
    this.state = plan.draw;
    this.scissor = overlapOf({ x, y, width, height }, { x: 0, y: 0, width: plan.width, height: plan.height });
  }

  draw(area: Rectangle, step = 1): Tile {
    const { rasterizer } = this;
    const canvas = this.canvasFor(area);
    this.fill(canvas, Math.max(step, 2));
    if (step > 1) spread(canvas.tile, step);
    const notes = [...rasterizer.notes, ...rasterizer.runs.flatMap((run) => run.notes)];
    const tile = { ...canvas.tile, notes, fault: rasterizer.fault ?? rasterizer.runs.at(0)?.fault };
    return tile.width === area.width && tile.height === area.height ? tile : pasted(blankTile(area), tile);
  }

  invocationAt(x: number, y: number): PixelInvocation | undefined {
    const canvas = this.canvasFor({ x, y, width: 1, height: 1 });
    let found: PixelInvocation | undefined;
    canvas.watched = canvas.indexOf(x, y);
    canvas.onDecided = (lane) => (found = this.rasterizer.invocationOf(lane));
    this.fill(canvas, 2);
    return found;
  }

  private canvasFor(area: Rectangle): Canvas {
    return new Canvas(inWholeQuads(area), this.state, this.rasterizer.showsValues);
  }

  private fill(canvas: Canvas, step: number): void {
    for (const run of this.rasterizer.runs) run.restart();
    this.rasterizer.fill(canvas, overlapOf(canvas.tile, this.scissor), step);
  }
}
