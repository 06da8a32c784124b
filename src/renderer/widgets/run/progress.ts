import type { Progress } from '../../../main/features/debugger/models';
import { bodyOf } from '../../platform/client';
import { formatCount } from '../../ui/format';
import { traces } from './requests';

/** Undefined for what has not run, and while the answer is on its way. */
export type ProgressOf = (uid: number) => Progress | undefined;

/** The values and counts at one position. It loads those that are asked for, which are those on screen. */
export class ProgressTable {
  readonly asked = new Set<number>();
  private readonly known = new Map<number, Progress | undefined>();
  private missing: number[] = [];

  constructor(
    private readonly traceId: string,
    private readonly position: number,
    private readonly onLoad: (error?: Error) => void,
  ) {}

  /** A new function each time, so that those who hold one draw again. */
  lookup(): ProgressOf {
    return (uid) => {
      this.asked.add(uid);
      if (!this.known.has(uid)) {
        this.known.set(uid, undefined);
        if (this.missing.push(uid) === 1) setTimeout(() => this.loadMissing());
      }
      return this.known.get(uid);
    };
  }

  async load(uids: number[]): Promise<void> {
    const { traceId, position, known } = this;
    const answers = await bodyOf(traces.progress.$post({ param: { traceId }, json: { position, uids } }));
    for (const uid of uids) known.set(uid, undefined);
    for (const progress of answers) known.set(progress.uid, progress);
  }

  private loadMissing(): void {
    this.load(this.missing.splice(0)).then(() => this.onLoad(), this.onLoad);
  }
}

export function formatTimes(count: number): string {
  return `×${formatCount(count)}`;
}
