import { Coverage, type Tile } from '../../../core/tools/picture';
import { BYTES_PER_PIXEL, frameIn, type Frame } from '../../../core/tools/picture/frame';
import { pasted } from '../../../core/tools/picture/tiles';
import { drawPicture, type TileUpdate } from '../../pictures/draw-picture';
import type { PictureOrder } from '../../pictures/pieces';
import type { JobOptions, Jobs } from '../../platform/jobs/jobs';
import type { Drawn, DrawProgress } from './models';

type Watcher = JobOptions<DrawProgress>;

/** What a pixel computed before it was discarded is often what explains that. Such a pixel is otherwise all zeros. */
function showDiscardedValues({ pixels, coverage }: Tile): void {
  coverage.forEach((fate: Coverage, at) => {
    if (fate === Coverage.Discarded && pixels.subarray(at * 4, at * 4 + 4).some((number) => number !== 0))
      coverage[at] = Coverage.Shaded;
  });
}

/** One picture, drawn for as long as somebody waits for it. What a cancelled attempt has finished is kept. */
export class Drawing {
  /** In shared memory, so that a job which compares or encodes it copies nothing. */
  frame: Frame | undefined;
  private state: { readonly order: PictureOrder; readonly done: Tile[] } | { readonly drawn: Drawn };
  private attempt: { readonly controller: AbortController; readonly ended: Promise<Drawn> } | undefined;
  private readonly watchers = new Set<Watcher>();
  private milliseconds = 0;
  private share = 0;

  constructor(
    private readonly jobs: Jobs,
    order: PictureOrder,
  ) {
    this.state = { order, done: [] };
  }

  /** Roughly. Until it is drawn, the tiles and their assembly hold the pixels twice more. */
  get byteSize(): number {
    const bytes = this.frame?.pixels.buffer.byteLength ?? 0;
    return 'order' in this.state ? 3 * bytes + this.state.order.words.byteLength : bytes;
  }

  /** Its first report has all that was drawn before. */
  async finish(watcher: Watcher): Promise<Drawn> {
    const { state, frame, share, watchers } = this;
    watcher.signal?.throwIfAborted();
    if (frame) watcher.onProgress?.({ rows: { top: 0, bottom: frame.height }, share });
    if ('drawn' in state) return state.drawn;
    const { controller, ended } = (this.attempt ??= this.start(state.order, state.done));
    const leave = (): void => {
      if (!watchers.delete(watcher) || watchers.size > 0) return;
      this.attempt = undefined;
      controller.abort();
    };
    watchers.add(watcher);
    watcher.signal?.addEventListener('abort', leave);
    try {
      return await ended;
    } finally {
      watcher.signal?.removeEventListener('abort', leave);
      leave();
    }
  }

  private start(order: PictureOrder, done: Tile[]): NonNullable<Drawing['attempt']> {
    const { width, height } = order.plan;
    const frame = (this.frame ??= frameIn(new SharedArrayBuffer(width * height * BYTES_PER_PIXEL), width));
    const controller = new AbortController();
    const [earlier, startedAt] = [this.milliseconds, performance.now()];
    const onTile = ({ tile, isCoarse, share }: TileUpdate): void => {
      const rows = { top: tile.y, bottom: tile.y + tile.height };
      if (order.subject?.kind === 'value' || order.subject?.kind === 'steps') showDiscardedValues(tile);
      pasted({ ...frame, x: 0, y: 0, notes: [] }, tile);
      if (!isCoarse) done.push(tile);
      for (let y = rows.top; y < rows.bottom && !isCoarse; y++)
        frame.exact.fill(1, y * width + tile.x, y * width + tile.x + tile.width);
      this.share = share;
      this.milliseconds = earlier + performance.now() - startedAt;
      for (const { onProgress } of this.watchers) onProgress?.({ rows, share });
    };
    const options = { signal: controller.signal, onTile, startsCoarse: true, done: [...done] };
    const ended = drawPicture(this.jobs, order, options).then(({ notes, fault }) => {
      this.state = { drawn: { notes, fault, milliseconds: this.milliseconds } };
      return this.state.drawn;
    });
    return { controller, ended };
  }
}
