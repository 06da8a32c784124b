import { LRUCache } from 'lru-cache';
import { NotFoundError, type History } from '../../history/history';
import { Comparison } from './comparison';
import { Stage } from './stage';

/** Enough to step back and forth without rebuilding, and to look up where the last step's anchor was. */
const KEPT = 4;

/** Builds each pass's comparison with the pass before it, and keeps the latest few. */
export class Comparisons {
  private readonly stages = new LRUCache<string, Stage>({ max: KEPT });
  private readonly comparisons = new LRUCache<string, Comparison>({ max: KEPT });

  constructor(private readonly history: History) {}

  of(sessionId: number, pass: number): Comparison {
    const { passes } = this.history.session(sessionId);
    if (pass > passes.length) throw new NotFoundError(`session ${sessionId} has no pass ${pass}`);
    // A pass that changed nothing shares the stage of the last one that did.
    const lastChange = (upTo: number): number =>
      passes.findLastIndex(({ steps }, index) => index < upTo && steps > 0) + 1;
    const [before, after] = [lastChange(pass - 1), lastChange(pass)];
    return cached(
      this.comparisons,
      `${sessionId}/${before}/${after}`,
      () => new Comparison(this.stage(sessionId, before), this.stage(sessionId, after)),
    );
  }

  private stage(sessionId: number, pass: number): Stage {
    return cached(this.stages, `${sessionId}/${pass}`, () => {
      const input = pass > 0 ? this.stage(sessionId, 0) : undefined;
      return new Stage(this.history.snapshot(sessionId, pass), input);
    });
  }
}

function cached<Value extends object>(cache: LRUCache<string, Value>, key: string, build: () => Value): Value {
  const value = cache.get(key) ?? build();
  cache.set(key, value);
  return value;
}
