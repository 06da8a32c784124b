import type { Comparison } from '../../core/session/comparison';
import type { History } from '../store/history/history';
import { ByteCache } from './byte-cache';
import { OpenSession } from './open-session';

/** A pass of a session, or one of its steps. */
export interface Moment {
  readonly id: number;
  readonly pass: number;
  readonly step?: number;
}

/** The sessions of a history that were viewed last, all within one budget. */
export class OpenSessions {
  constructor(
    private readonly history: History,
    readonly cache = new ByteCache(),
  ) {}

  /** What a session recorded never changes, but any process may delete it. */
  open(id: number): OpenSession {
    const { history, cache } = this;
    history.require(id);
    return cache.get(id, 'session', () => new OpenSession(history, history.session(id), cache));
  }

  at({ id, pass, step }: Moment): Comparison {
    return this.open(id).comparison(pass, step);
  }
}
