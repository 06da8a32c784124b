import { createStore } from 'zustand';
import type { Setup } from '../../../core/tools/debugger/setup';
import type { Session } from '../../../main/store/history/session';
import { api, bodyOf } from '../../platform/client';
import { asBody } from '../../widgets/run/requests';

const RETRY_MILLISECONDS = 3000;

const setups = api.debugger.setups[':id'];

/** The page's end of a session's saved setup. It outlasts the screen, and goes on trying a save that failed. */
export class KeptSetup {
  readonly status = createStore((): { readonly failure?: string } => ({}));
  private unsaved: Setup | undefined;
  private isSaving = false;
  private retry: ReturnType<typeof setTimeout> | undefined;

  /** Until the history has a setup, local storage holds it under `key`, for the page after a reload. */
  constructor(
    private readonly id: string,
    private readonly key: string,
  ) {}

  async restore(): Promise<Setup> {
    if (this.unsaved) return this.unsaved;
    const json = { unsaved: JSON.parse(localStorage.getItem(this.key) ?? 'null') as unknown };
    const { setup, isSaved } = await bodyOf(setups.restore.$post({ param: { id: this.id }, json }));
    if (!isSaved) this.save(setup);
    return setup;
  }

  save(setup: Setup): void {
    this.unsaved = setup;
    try {
      localStorage.setItem(this.key, JSON.stringify(setup));
    } catch {
      // It is too large for there, and an older one must not come back in its place.
      localStorage.removeItem(this.key);
    }
    void this.flush();
  }

  readonly flush = async (): Promise<void> => {
    if (this.isSaving) return;
    this.isSaving = true;
    clearTimeout(this.retry);
    try {
      for (let setup = this.unsaved; setup; setup = this.unsaved) {
        await bodyOf(setups.$put({ param: { id: this.id }, json: asBody(setup) }));
        if (this.unsaved === setup) this.unsaved = undefined;
      }
      localStorage.removeItem(this.key);
      this.status.setState({ failure: undefined });
    } catch (error) {
      this.status.setState({ failure: (error as Error).message });
      this.retry = setTimeout(() => void this.flush(), RETRY_MILLISECONDS);
    }
    this.isSaving = false;
  };
}

const kept = new Map<string, KeptSetup>();

export function keptSetupOf({ id, createdAt }: Session): KeptSetup {
  // Another history has the same ids.
  const key = `debugger ${id} ${createdAt}`;
  return kept.get(key) ?? kept.set(key, new KeptSetup(String(id), key)).get(key)!;
}
