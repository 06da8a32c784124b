// Threads share a picture through one counter: each takes the next piece until none is left.
import type { PaintOptions, PicturePlan, Rectangle, Tile } from '../../core/tools/picture';

const LEAST_TILE = 64;
const MOST_TILES_ACROSS = 32;
/** A coarse picture has about so many squares along its longer side. */
const COARSE_SQUARES = 64;
/** Past any piece, with room for each thread to count on. */
const NONE_LEFT = 2 ** 30;

/** What to draw, as plain data. */
export interface PictureOrder extends PaintOptions {
  /** The module that the plan was made for, or one that passes made of it. */
  readonly words: Uint32Array;
  readonly plan: PicturePlan;
}

export interface SharedOrder extends PictureOrder {
  readonly startsCoarse: boolean;
  /** The places of the tiles that nobody need draw. */
  readonly done: ReadonlySet<string>;
  /** One number in shared memory: the next piece. */
  readonly counter: Int32Array;
}

export interface DrawnTile {
  readonly tile: Tile;
  /** Each square of it then shows its top left pixel, and the exact tile follows. */
  readonly isCoarse: boolean;
}

function powerOfTwoFrom(least: number): number {
  return 2 ** Math.ceil(Math.log2(least));
}

export function placeOf({ x, y }: Rectangle): string {
  return `${x} ${y}`;
}

export function piecesOf({
  plan: { width, height },
  startsCoarse,
  done,
}: SharedOrder): { area: Rectangle; step: number }[] {
  const longer = Math.max(width, height);
  const side = Math.max(powerOfTwoFrom(longer / MOST_TILES_ACROSS), LEAST_TILE);
  const areas: Rectangle[] = [];
  for (let y = 0; y < height; y += side)
    for (let x = 0; x < width; x += side)
      areas.push({ x, y, width: Math.min(side, width - x), height: Math.min(side, height - y) });
  const coarse = powerOfTwoFrom(longer / COARSE_SQUARES);
  const left = areas.filter((area) => !done.has(placeOf(area)));
  return (startsCoarse && coarse > 2 ? [coarse, 1] : [1]).flatMap((step) => left.map((area) => ({ area, step })));
}

export function share(order: PictureOrder, startsCoarse: boolean, done: readonly Rectangle[]): SharedOrder {
  const counter = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  return { ...order, startsCoarse, done: new Set(done.map(placeOf)), counter };
}

export function takeNext({ counter }: SharedOrder): number {
  return Atomics.add(counter, 0, 1);
}

/** Says whether none had been taken. */
export function takeAll({ counter }: SharedOrder): boolean {
  return Atomics.exchange(counter, 0, NONE_LEFT) === 0;
}

export function isOver({ counter }: SharedOrder): boolean {
  return Atomics.load(counter, 0) >= NONE_LEFT;
}
