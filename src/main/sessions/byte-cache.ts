export interface Sized {
  /** Roughly what it holds now. It may grow while it is cached. */
  readonly byteSize: number;
}

const BUDGET = 96 * 2 ** 20;
/** The parts that the views of one moment need together. Those of one owner are kept however large they are. */
const LEAST_PARTS = 8;

/** Keeps what was used last, within a budget in bytes. A part's name always stands for one type of value. */
export class ByteCache {
  /** The one last used is at the end. */
  private readonly entries = new Map<string, Sized>();

  constructor(private readonly budget = BUDGET) {}

  get byteSize(): number {
    return [...this.entries.values()].reduce((sum, { byteSize }) => sum + byteSize, 0);
  }

  find(owner: number | string, part: string): Sized | undefined {
    const value = this.take(owner, part);
    if (value) this.entries.set(`${owner}/${part}`, value);
    return value;
  }

  take(owner: number | string, part: string): Sized | undefined {
    const value = this.entries.get(`${owner}/${part}`);
    this.entries.delete(`${owner}/${part}`);
    return value;
  }

  get<Value extends Sized>(owner: number | string, part: string, build: () => Value): Value {
    const known = this.find(owner, part);
    if (known) return known as Value;
    const value = build();
    this.entries.set(`${owner}/${part}`, value);
    let excess = this.byteSize - this.budget;
    for (const [key, { byteSize }] of this.entries) {
      if (excess <= 0) break;
      if (this.entries.size <= LEAST_PARTS && key.startsWith(`${owner}/`)) continue;
      this.entries.delete(key);
      excess -= byteSize;
    }
    return value;
  }
}
