import { createStore } from 'zustand';

const RETRY_MILLISECONDS = 3000;

/** The page's end of a value that the history keeps. It outlasts the screen, and goes on trying a save that failed. */
export class KeptValue<Value> {
  readonly status = createStore((): { readonly failure?: string } => ({}));
  protected unsaved: Value | undefined;
  private isSaving = false;
  private retry: ReturnType<typeof setTimeout> | undefined;

  /** Until the history has a value, local storage holds it under `key`, for the page after a reload. */
  constructor(
    private readonly key: string,
    private readonly put: (value: Value) => Promise<unknown>,
  ) {}

  /** What an earlier page could not save, or null. */
  get leftOver(): unknown {
    return JSON.parse(localStorage.getItem(this.key) ?? 'null') as unknown;
  }

  save(value: Value): void {
    this.unsaved = value;
    try {
      localStorage.setItem(this.key, JSON.stringify(value));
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
      for (let value = this.unsaved; value; value = this.unsaved) {
        await this.put(value);
        if (this.unsaved === value) this.unsaved = undefined;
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
