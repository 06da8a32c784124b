import { z } from 'zod';
import { NO_INST, type Inst } from '../../../core/ir/handles';
import { NO_SETUP, type Setup } from '../../../core/tools/debugger/setup';
import { sha256 } from '../../platform/hash';
import type { OpenSession } from '../../sessions/open-session';
import type { ViewServices } from '../../sessions/view-server';
import type { Session } from '../../store/history/session';
import type { RestoredSetup } from './models';
import { NO_SCENE, sceneInputOf } from './scene';
import * as schemas from './schemas';
import * as tasks from './tasks';

const ATTACHMENT = 'debugger';
const MAX_NOTES = 50;

/** It is copied as it is to another session, so it says which one its uids, lines and places are those of. */
const stored = z.object({ sessionId: schemas.count, fingerprint: z.string(), setup: schemas.setup });

/** The same for two sessions in which each uid means the same. */
function fingerprintOf({ inputHash, optimizer, flags, passes }: Session): string {
  const steps = passes.map(({ name, steps, counts }) => [name, steps, counts.words]);
  return sha256(JSON.stringify([inputHash, optimizer.version, optimizer.hash, flags, steps]));
}

/** Keeps what the user has set in the debugger with each session. */
export class Setups {
  constructor(private readonly services: ViewServices) {}

  save(sessionId: number, setup: Setup): void {
    const { history, sessions } = this.services;
    const fingerprint = fingerprintOf(sessions.open(sessionId).session);
    history.attachments.set(sessionId, ATTACHMENT, { sessionId, fingerprint, setup });
  }

  /** `unsaved` is the JSON of a setup that the page could not save, and is newer than the history's. */
  async restore(sessionId: number, unsaved: unknown): Promise<RestoredSetup> {
    const { history, sessions } = this.services;
    const { session } = sessions.open(sessionId);
    const draft = schemas.setup.safeParse(unsaved);
    if (draft.success) return { setup: draft.data, isSaved: false };
    const attached = history.attachments.get(sessionId, ATTACHMENT);
    if (attached === undefined) return { setup: NO_SETUP, isSaved: true };
    const { data, error } = stored.safeParse(attached);
    if (error) {
      const [{ path, message }] = error.issues;
      const note = `The saved inputs and breakpoints could not be read (${z.core.toDotPath(path)}: ${message}).`;
      return { setup: { ...NO_SETUP, notes: [note] }, isSaved: true };
    }
    if (data.fingerprint === fingerprintOf(session))
      return { setup: data.setup, isSaved: data.sessionId === sessionId };
    const earlier = history.find(data.sessionId) && sessions.open(data.sessionId);
    const carried =
      earlier && fingerprintOf(earlier.session) === data.fingerprint
        ? await this.carry(data.setup, earlier, sessionId)
        : unmatched(data.setup);
    const lost = data.setup.pixelInput?.values?.length ? ["The edits to the pixel's inputs were cleared."] : [];
    const notes = [...new Set([...lost, ...carried.notes, ...data.setup.notes])].slice(0, MAX_NOTES);
    return { setup: { ...carried, pixelInput: undefined, notes }, isSaved: false };
  }

  private async carry(setup: Setup, earlier: OpenSession, sessionId: number): Promise<Setup> {
    const { history, jobs } = this.services;
    const [before, after] = [earlier.session.id, sessionId].map((id) => history.snapshot(id, 0));
    const placeOf = (uid: number): Inst => (before.uids.indexOf(uid) + 1) as Inst;
    const { uids, lines } = setup.breakpoints;
    const { input, breakpoints } = await jobs.run(tasks.carry, {
      // A scene that no longer fits is reported when the shader runs.
      scene: await sceneInputOf(this.services, sessionId).catch(() => NO_SCENE),
      before: before.words,
      after: after.words,
      input: setup.input,
      invocation: setup.invocation,
      breakpoints: {
        lines,
        insts: uids.map(placeOf).filter((inst) => inst !== NO_INST),
        ancestors: uids.filter((uid) => !placeOf(uid)).map((uid) => placeOf(earlier.provenance.lineageOf(uid).at(-1)!)),
      },
    });
    return {
      ...setup,
      ...input,
      breakpoints: { lines: breakpoints.lines, uids: breakpoints.insts.map((inst) => after.uids[inst - 1]) },
      notes: [...input.notes, ...breakpoints.notes],
    };
  }
}

function unmatched(setup: Setup): Setup {
  const note =
    'These inputs and breakpoints were set in a session that is gone. Values stay at their locations and offsets, ' +
    'and breakpoints on their line numbers, whatever is there now. Breakpoints on instructions were cleared.';
  return { ...setup, breakpoints: { uids: [], lines: setup.breakpoints.lines }, notes: [note] };
}
