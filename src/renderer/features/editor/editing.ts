import { createStore } from 'zustand';
import type { Drafts, EditedText, EditEvent, TextKind } from '../../../main/features/editing/models';
import type { Session } from '../../../main/store/history/session';
import type { Progress } from '../../../main/toolchains/optimizer';
import { api, bodyOf, queryClient } from '../../platform/client';
import { KeptValue } from '../../platform/kept-value';
import { unsavedRunsQuery } from '../../platform/runs/launcher';
import { follow, Work } from '../../platform/work';

export const edits = api.edits[':id'];

/** The edits to one session. They outlast its screen, and the history keeps the drafts. */
export class Editing {
  readonly drafts = createStore((): Drafts => ({}));
  readonly kept: KeptValue<Drafts>;
  private isRestored = false;
  /** Each gives the new session, unless that waits among the unsaved runs. */
  readonly runs = {
    original: new Work<Progress, number | undefined>(),
    decompiled: new Work<Progress, number | undefined>(),
  };

  constructor(
    private readonly sessionId: number,
    key: string,
  ) {
    this.kept = new KeptValue(key, (json) => bodyOf(edits.drafts.$put({ param: { id: String(sessionId) }, json })));
  }

  /** Nothing may be typed before. */
  async restore(): Promise<true> {
    if (this.isRestored) return true;
    const leftOver = this.kept.leftOver as Drafts | null;
    this.drafts.setState(leftOver ?? (await bodyOf(edits.drafts.$get({ param: { id: String(this.sessionId) } }))));
    this.drafts.subscribe((drafts) => this.kept.save(drafts));
    if (leftOver) this.kept.save(leftOver);
    return (this.isRestored = true);
  }

  run(kind: TextKind, { text, fileHash }: EditedText): void {
    void this.runs[kind].start(async (task) => {
      const request = edits.runs.$post({ param: { id: String(this.sessionId) }, json: { kind, text, fileHash } });
      const last = await follow<EditEvent>(request, task);
      if (last.type === 'saved') return last.sessionId;
      await queryClient.invalidateQueries(unsavedRunsQuery);
      return undefined;
    });
  }
}

const known = new Map<string, Editing>();

export function editingOf({ id, createdAt }: Session): Editing {
  // Another history has the same ids.
  const key = `drafts ${id} ${createdAt}`;
  return known.get(key) ?? known.set(key, new Editing(id, key)).get(key)!;
}
