import { LRUCache } from 'lru-cache';
import { cached } from '../../../platform/cached';
import { lastChange } from '../../../sessions/open-session';
import type { Viewpoint } from '../../../sessions/pairs';
import type { ViewServices } from '../../../sessions/view-server';
import { Listing, partsOf, type Parts } from './listing';
import { withNamesOf } from './matched-names';

/** The step that is shown, two ahead of it and one behind, and a few to spare. */
const KEPT_MOMENTS = 6;
const MAX_SUBJECTS = 8;

/** Keeps the latest listings. What one step left is what the next finds, so each module is decompiled once. */
export class Listings {
  private readonly parts = new LRUCache<string, Parts>({ max: KEPT_MOMENTS + 1 });
  private readonly listings = new LRUCache<string, Listing>({ max: KEPT_MOMENTS });

  constructor(private readonly services: Pick<ViewServices, 'sessions' | 'at'>) {}

  at(when: Viewpoint): Listing {
    const { id, against, pass, step } = when;
    const open = this.services.sessions.open(id);
    return cached(this.listings, [id, against, pass, step].join(), () => {
      const comparison = this.services.at(when);
      if (against !== undefined) {
        const a = partsOf(comparison.before);
        return new Listing(a, withNamesOf(a, partsOf(comparison.after)), true);
      }
      const [earlier, later] =
        step === undefined
          ? [pass - 1, pass].map((each) => `${id} ${lastChange(open.session, each)}`)
          : [step - 1, step].map((each) => `${id} ${pass}.${each}`);
      const before = cached(this.parts, earlier, () => partsOf(comparison.before));
      const after = cached(this.parts, later, () => partsOf(comparison.after));
      if (step === undefined) return new Listing(before, after, false);
      const edited = comparison.alignment.uids.slice(-MAX_SUBJECTS);
      return new Listing(before, after, false, [open.steps(pass).args(step)[0], ...edited]);
    });
  }
}
