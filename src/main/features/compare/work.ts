import { diffModules } from '../../../core/diff/diff';
import { unifiedListing } from '../../../core/diff/listing';
import type { Snapshot } from '../../../core/ir/snapshot';
import type { TaskContext } from '../../platform/jobs/task';
import { compareFunctions, type FunctionComparison } from './functions';
import { ownUid, sharedUid, type Sides } from '../../../core/session/matched-modules';
import { Playback, type Tape } from './playback';
import { compareSessions, type CompareProgress, type SessionComparison } from './sessions';

export function compareTapes({ a, b }: Sides<Tape>, { report }: TaskContext<CompareProgress>): SessionComparison {
  const playbacks = new Map([a, b].map((tape) => [tape.session.id, new Playback(tape)]));
  const history = {
    session: (id: number) => playbacks.get(id)!.tape.session,
    snapshot: (id: number, pass: number) => playbacks.get(id)!.snapshot(pass),
  };
  return compareSessions(history, a.session.id, b.session.id, report);
}

export interface FunctionRow extends FunctionComparison {
  /** As the views of the pair have it. */
  readonly uid: number;
}

export function functionRows({ a, b }: Sides<Snapshot>): FunctionRow[] {
  return compareFunctions(diffModules(a.words, b.words)).map((func) => ({
    ...func,
    uid: func.b ? sharedUid(b.uids[func.b.inst - 1]) : ownUid(a.uids[func.a!.inst - 1]),
  }));
}

export function patchText({ a, b }: Sides<Snapshot>): string {
  return ['--- A', '+++ B', ...unifiedListing(diffModules(a.words, b.words)), ''].join('\n');
}
