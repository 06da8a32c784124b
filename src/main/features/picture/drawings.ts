import { LRUCache } from 'lru-cache';
import type { Frame } from '../../../core/tools/picture/frame';
import type { PictureOrder } from '../../pictures/pieces';
import type { JobOptions, Jobs } from '../../platform/jobs/jobs';
import { NotFoundError } from '../../store/history/history';
import { Drawing } from './drawing';
import type { Drawn, DrawProgress } from './models';

const BUDGET = 256 * 2 ** 20;
/** The one on screen, the one that it is set against, and the two of a pass that is being checked. */
const LEAST_KEPT = 4;
/** One that was never finished holds on to its scene's textures. */
const IDLE_MILLISECONDS = 10 * 60_000;

/** The pictures that were asked for last, within a budget in bytes. */
export class Drawings {
  private readonly kept = new LRUCache<string, Drawing>({
    maxSize: BUDGET,
    sizeCalculation: ({ byteSize }) => Math.min(byteSize, BUDGET / LEAST_KEPT),
    ttl: IDLE_MILLISECONDS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(private readonly jobs: Jobs) {}

  /** Draws nothing yet. */
  prepare(key: string, order: PictureOrder): void {
    if (!this.kept.get(key)) this.kept.set(key, new Drawing(this.jobs, order));
  }

  async draw(key: string, options: JobOptions<DrawProgress>): Promise<Drawn & { frame: Frame }> {
    const drawing = this.find(key);
    const weigh = (): void => {
      // The cache weighs only what is new to it.
      this.kept.delete(key);
      this.kept.set(key, drawing);
    };
    const finishing = drawing.finish(options);
    weigh();
    return { ...(await finishing.finally(weigh)), frame: drawing.frame! };
  }

  /** As far as it has come. */
  frameOf(key: string): Frame {
    const { frame } = this.find(key);
    if (!frame) throw new NotFoundError('the picture has not been drawn');
    return frame;
  }

  private find(key: string): Drawing {
    const drawing = this.kept.get(key);
    if (!drawing) throw new NotFoundError('the picture is no longer kept: draw it again');
    return drawing;
  }
}
