import { Replay } from '../../../core/ir/replay';
import type { Snapshot } from '../../../core/ir/snapshot';
import type { History } from '../../store/history/history';
import type { Session } from '../../store/history/session';

/** All that a worker needs to rebuild a session's modules. It has no database, so it can be ended at any moment. */
export interface Tape {
  readonly session: Session;
  readonly input: Snapshot;
  /** Those of pass N are at N - 1. */
  readonly journals: readonly Uint32Array[];
}

export function tapeOf(history: History, id: number): Tape {
  const session = history.session(id);
  const journals = session.passes.map((_, index) => history.journal(id, index + 1).entries);
  return { session, input: history.snapshot(id, 0), journals };
}

/** Gives a tape's modules. It only goes forward. */
export class Playback {
  private readonly replay: Replay;
  private pass = 0;

  constructor(readonly tape: Tape) {
    this.replay = new Replay(tape.input);
  }

  snapshot(pass: number): Snapshot {
    for (const entries of this.tape.journals.slice(this.pass, pass)) this.replay.seek(entries, 0, entries.length);
    this.pass = pass;
    return this.replay.snapshot();
  }
}
