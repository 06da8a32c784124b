import { LRUCache } from 'lru-cache';
import { NotFoundError, type History } from '../../history/history';
import { Comparison } from './comparison';
import { Stage } from './stage';

/** What a cache holds, in instructions. Each takes a few hundred bytes. */
const BUDGET = 1_000_000;
/** However large they are: the input, and enough to step back and forth. */
const ALWAYS_KEPT = 4;

function cacheOf<Value extends object>(instructionsIn: (value: Value) => number): LRUCache<string, Value> {
  const sizeCalculation = (value: Value): number => Math.min(instructionsIn(value), BUDGET / ALWAYS_KEPT);
  return new LRUCache({ max: 100, maxSize: BUDGET, sizeCalculation });
}

/** Builds each pass's comparison with the pass before it, and keeps the latest few. */
export class Comparisons {
  private readonly stages = cacheOf<Stage>(({ size }) => size);
  private readonly comparisons = cacheOf<Comparison>(({ rowCount }) => rowCount);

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
