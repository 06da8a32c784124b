import { LRUCache } from 'lru-cache';
import { InputError } from '../../../core/base/errors';
import type { PictureDifference } from '../../../core/tools/picture';
import type { JobOptions } from '../../platform/jobs/jobs';
import type { ViewServices } from '../../sessions/view-server';
import type { Drawings } from './drawings';
import type { PassChange } from './models';
import type { Sources } from './sources';
import * as tasks from './tasks';

const KEPT_DIFFERENCES = 10_000;

/** Two pictures that agree say nothing of the pixels that neither has. */
function changeOf({ verdict, differing, after }: PictureDifference, since: number): PassChange {
  if (verdict !== 'changed' && after.failed > 0) return { verdict: 'unknown', reason: 'some pixels failed' };
  if (verdict !== 'changed' && after.shaded === 0) return { verdict: 'unknown', reason: 'no pixel is shaded' };
  return { verdict, differing, since };
}

/** Finds the passes that changed a session's picture. */
export class Changes {
  /** By the keys of both pictures, which they outlast. */
  private readonly known = new LRUCache<string, PictureDifference>({ max: KEPT_DIFFERENCES });

  constructor(
    private readonly services: ViewServices,
    private readonly sources: Sources,
    private readonly drawings: Drawings,
  ) {}

  /** Reports each pass that changed the module, against the last one before it that could be drawn. */
  async check(
    id: number,
    location: number | undefined,
    { signal, onProgress }: Required<JobOptions<{ pass: number; change: PassChange }>>,
  ): Promise<void> {
    const { passes } = this.services.sessions.open(id).session;
    const keyAfter = async (pass: number): Promise<string> =>
      (await this.sources.sourceOf({ moment: { id, pass }, title: '' }, id, { kind: 'output', location })).key;
    let since = 0;
    for (let pass = 1; pass <= passes.length; pass++) {
      if (passes[pass - 1].steps === 0) continue;
      signal.throwIfAborted();
      try {
        const difference = await this.between(await keyAfter(since), await keyAfter(pass), signal);
        onProgress({ pass, change: changeOf(difference, since) });
        since = pass;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        onProgress({ pass, change: { verdict: 'unknown', reason: error.message } });
      }
    }
  }

  private async between(earlier: string, later: string, signal: AbortSignal): Promise<PictureDifference> {
    const { known, drawings, services } = this;
    let difference = known.get(earlier + later);
    if (!difference) {
      const before = (await drawings.draw(earlier, { signal })).frame;
      const after = (await drawings.draw(later, { signal })).frame;
      // Ending its thread would cost more than the rest of it.
      known.set(earlier + later, (difference = await services.jobs.run(tasks.judgePictures, { before, after })));
    }
    return difference;
  }
}
