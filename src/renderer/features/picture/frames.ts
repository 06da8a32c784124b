// Brings the pixels of the host's drawings to the page.
import { LRUCache } from 'lru-cache';
import {
  BYTES_PER_PIXEL,
  copyFrame,
  frameIn,
  joinedRows,
  rowsOf,
  type Frame,
  type Rows,
} from '../../../core/tools/picture/frame';
import type { DrawEvent, Drawn, PictureSet } from '../../../main/features/picture/models';
import { api, blobOf } from '../../platform/client';
import { follow, type Task } from '../../platform/work';

const BUDGET = 128 * 2 ** 20;
/** So that the two of a difference stay, however large they are. */
const LEAST_KEPT = 2;
/** Between two looks at a picture that is being drawn. */
const LEAST_PAUSE_MILLISECONDS = 100;
/** A large picture is looked at less often, so that it takes at most a quarter of the page's time. */
const PAUSE_PER_PIXEL = 3e-4;

/** A new object for each change, though the frame's memory is reused. */
export interface Loaded {
  readonly frame: Frame;
  /** Of the pixels that are exact. */
  readonly share: number;
  /** Once all are. */
  readonly drawn?: Drawn;
}

const kept = new LRUCache<string, Loaded>({
  maxSize: BUDGET,
  sizeCalculation: ({ frame }) => Math.min(frame.pixels.buffer.byteLength, BUDGET / LEAST_KEPT),
});

export const drawings = api.picture.drawings[':key'];

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export async function loadFrame(
  key: string,
  { width, height }: PictureSet,
  { signal, report }: Task<Loaded>,
): Promise<Loaded> {
  const known = kept.get(key);
  if (known) return known;
  const frame = frameIn(new ArrayBuffer(width * height * BYTES_PER_PIXEL), width);
  let news: { rows: Rows; share: number } | undefined;
  const catchUp = async (): Promise<number | undefined> => {
    signal.throwIfAborted();
    if (!news) return undefined;
    const { rows, share } = news;
    news = undefined;
    const query = { top: String(rows.top), bottom: String(rows.bottom) };
    const bytes = await (await blobOf(drawings.rows.$get({ param: { key }, query }))).arrayBuffer();
    copyFrame(frameIn(bytes, width), rowsOf(frame, rows));
    return share;
  };
  const drawing = follow<DrawEvent>(drawings.$post({ param: { key } }), {
    signal,
    report: ({ rows, share }) => (news = { rows: joinedRows(news?.rows, rows), share }),
  });
  const wait = Math.max(LEAST_PAUSE_MILLISECONDS, width * height * PAUSE_PER_PIXEL);
  for (;;) {
    const drawn = await Promise.race([drawing, pause(wait)]);
    const share = await catchUp();
    if (drawn) return kept.set(key, { frame, share: 1, drawn }).get(key)!;
    if (share !== undefined) report({ frame: { ...frame }, share });
  }
}
