import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { Tile } from '../../core/tools/picture';
import { blankTile, pasted } from '../../core/tools/picture/tiles';
import type { Jobs } from '../platform/jobs/jobs';
import { placeOf, share, takeAll, type DrawnTile, type PictureOrder, type SharedOrder } from './pieces';
import { paintPieces } from './tasks';

/** A cancelled thread has this long to finish its tile. Then it is ended, and a new one must start. */
const GRACE_MILLISECONDS = 300;
/** About twice what it costs to start a thread and to warm it up. */
const WORTH_THREADS_MILLISECONDS = 600;
/** The first tiles are slow, and say little of the rest. */
const WARM_UP_MILLISECONDS = 200;

export interface TileUpdate extends DrawnTile {
  /** Of the exact picture, from 0 to 1. */
  readonly share: number;
}

export interface DrawOptions {
  readonly signal?: AbortSignal;
  /** No coarse tile comes after the exact one for its place. */
  readonly onTile?: (update: TileUpdate) => void;
  readonly startsCoarse?: boolean;
  /** The exact tiles of an attempt that was cancelled. They are neither drawn nor reported again. */
  readonly done?: readonly Tile[];
}

/** A picture while its tiles come in. */
class Assembly {
  readonly whole: Promise<Tile>;
  readonly order: SharedOrder;
  share = 0;
  fail!: (error: Error) => void;
  private finish!: (picture: Tile) => void;
  private picture: Tile;
  private pixels = 0;
  private isSettled = false;
  private readonly exact = new Set<string>();
  private readonly ender = new AbortController();

  constructor(
    order: PictureOrder,
    private readonly options: DrawOptions,
  ) {
    const { width, height, notes } = order.plan;
    const { signal, startsCoarse = false, done = [] } = options;
    signal?.throwIfAborted();
    this.order = share(order, startsCoarse, done);
    this.picture = { ...blankTile({ x: 0, y: 0, width, height }), notes };
    for (const tile of done) this.paste(tile);
    const cancel = (): void => this.fail(signal!.reason as Error);
    signal?.addEventListener('abort', cancel);
    this.whole = new Promise<Tile>((resolve, reject) => {
      this.finish = resolve;
      this.fail = (error) => {
        reject(error);
        setTimeout(() => this.ender.abort(), GRACE_MILLISECONDS).unref();
      };
    }).finally(() => {
      this.isSettled = true;
      takeAll(this.order);
      signal?.removeEventListener('abort', cancel);
    });
  }

  add({ tile, isCoarse }: DrawnTile): void {
    if (this.isSettled || this.exact.has(placeOf(tile))) return;
    if (!isCoarse) this.paste(tile);
    this.options.onTile?.({ tile, isCoarse, share: this.share });
    if (this.share === 1) this.finish(this.picture);
  }

  /** Nobody waits for a thread that comes too late to get a piece. */
  hire(jobs: Jobs, threads: number): void {
    for (let i = 0; i < threads; i++) {
      // One signal warns about more than ten listeners.
      const signal = AbortSignal.any([this.ender.signal]);
      jobs.run(paintPieces, this.order, { signal, onProgress: (drawn) => this.add(drawn) }).catch(this.fail);
    }
  }

  private paste(tile: Tile): void {
    this.exact.add(placeOf(tile));
    this.picture = pasted(this.picture, tile);
    this.share = (this.pixels += tile.coverage.length) / this.picture.coverage.length;
  }
}

/** Draws on the job threads, and gives the whole picture with the notes of its plan and of all its tiles. */
export async function drawPicture(jobs: Jobs, order: PictureOrder, options: DrawOptions = {}): Promise<Tile> {
  const assembly = new Assembly(order, options);
  assembly.hire(jobs, order.plan.dispatch ? 1 : availableParallelism());
  return assembly.whole;
}

/** For a command: it draws on this thread, and starts others only for a picture that is slow enough to pay for them. */
export async function drawPictureHere(order: PictureOrder, onTile: DrawOptions['onTile']): Promise<Tile> {
  const { tilesOf } = await import('./work');
  const assembly = new Assembly(order, { onTile });
  let jobs: Jobs | undefined;
  let first: { time: number; share: number } | undefined;
  const draw = async (): Promise<void> => {
    for (const drawn of tilesOf(assembly.order)) {
      assembly.add(drawn);
      const { share } = assembly;
      first ??= { time: performance.now(), share };
      const spent = performance.now() - first.time;
      const left = (spent * (1 - share)) / (share - first.share);
      if (jobs) await setImmediate();
      else if (spent > WARM_UP_MILLISECONDS && left > WORTH_THREADS_MILLISECONDS) {
        jobs = new (await import('../platform/jobs/jobs')).Jobs();
        assembly.hire(jobs, availableParallelism() - 1);
      }
    }
  };
  try {
    return (await Promise.all([assembly.whole, draw()]))[0];
  } finally {
    await jobs?.close();
  }
}
