import { createStore, type StoreApi } from 'zustand';
import type { EditedText, EditEvent, TextKind } from '../../../main/features/editing/models';
import type { Session } from '../../../main/store/history/session';
import type { Progress } from '../../../main/toolchains/optimizer';
import { api, queryClient } from '../../platform/client';
import { unsavedRunsQuery } from '../../platform/runs/launcher';
import { follow, Work } from '../../platform/work';

export const edits = api.edits[':id'];

interface Drafts {
  /** Undefined until the user has chosen or typed. */
  readonly kind?: TextKind;
  readonly original?: EditedText;
  readonly decompiled?: EditedText;
}

/** The edits to one session. They outlast its screen, and local storage holds the drafts for the page after a reload. */
export class Editing {
  readonly drafts: StoreApi<Drafts>;
  readonly storage = createStore(() => ({ isFull: false }));
  /** Each gives the new session, unless that waits among the unsaved runs. */
  readonly runs = {
    original: new Work<Progress, number | undefined>(),
    decompiled: new Work<Progress, number | undefined>(),
  };

  constructor(
    private readonly sessionId: number,
    key: string,
  ) {
    this.drafts = createStore(() => JSON.parse(localStorage.getItem(key) ?? '{}') as Drafts);
    this.drafts.subscribe((drafts) => {
      try {
        localStorage.setItem(key, JSON.stringify(drafts));
        this.storage.setState({ isFull: false });
      } catch {
        this.storage.setState({ isFull: true });
      }
    });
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
