import { LRUCache } from 'lru-cache';
import { NotFoundError, type History } from '../store/history/history';
import type { Session } from '../store/history/session';
import { SessionReplay } from './session-replay';
import { cached } from '../platform/cached';
import { Comparison } from '../../core/session/comparison';
import { Stage } from '../../core/session/stage';

/** What a cache holds, in instructions. Each takes a few hundred bytes. */
const BUDGET = 1_000_000;
/** However large they are: the input, and enough to step back and forth. */
const ALWAYS_KEPT = 4;

export function cacheOf<Value extends object>(instructionsIn: (value: Value) => number): LRUCache<string, Value> {
  const sizeCalculation = (value: Value): number => Math.min(instructionsIn(value), BUDGET / ALWAYS_KEPT);
  return new LRUCache({ max: 100, maxSize: BUDGET, sizeCalculation });
}

/** A pass of a session, or one of its steps. */
export interface Moment {
  readonly id: number;
  readonly pass: number;
  readonly step?: number;
}

/** A pass that changed nothing shares the stage of the last one that did. */
export function lastChange({ id, passes }: Session, pass: number): number {
  if (pass > passes.length) throw new NotFoundError(`session ${id} has no pass ${pass}`);
  return passes.findLastIndex(({ steps }, index) => index < pass && steps > 0) + 1;
}

/** Builds each pass's comparison with the pass before it, and keeps the latest few. */
export class Comparisons {
  private readonly stages = cacheOf<Stage>(({ size }) => size);
  private readonly comparisons = cacheOf<Comparison>(({ rowCount }) => rowCount);
  private readonly replays = new LRUCache<number, SessionReplay>({ max: 2 });

  constructor(private readonly history: History) {}

  of(sessionId: number, pass: number): Comparison {
    const session = this.history.session(sessionId);
    const [after, before] = [lastChange(session, pass), lastChange(session, pass - 1)];
    return cached(
      this.comparisons,
      `${sessionId}/${before}/${after}`,
      () => new Comparison(this.stage(sessionId, before), this.stage(sessionId, after)),
    );
  }

  at({ id, pass, step }: Moment): Comparison {
    return step === undefined ? this.of(id, pass) : this.replay(id).comparison(pass, step);
  }

  replay(sessionId: number): SessionReplay {
    const session = this.history.session(sessionId);
    const stageAfter = (pass: number): Stage => this.stage(sessionId, lastChange(session, pass));
    return cached(this.replays, sessionId, () => new SessionReplay(this.history, session, stageAfter));
  }

  private stage(sessionId: number, pass: number): Stage {
    return cached(this.stages, `${sessionId}/${pass}`, () => {
      const input = pass > 0 ? this.stage(sessionId, 0) : undefined;
      return new Stage(this.history.snapshot(sessionId, pass), input);
    });
  }
}
