import type { Snapshot } from '../../core/ir/snapshot';
import type { Comparison } from '../../core/session/comparison';
import { matchSnapshots, type Sides } from '../../core/session/matched-modules';
import { Pair } from '../../core/session/pair';
import { cached } from '../platform/cached';
import type { Jobs } from '../platform/jobs/jobs';
import { NotFoundError, type History } from '../store/history/history';
import type { ByteCache } from './byte-cache';
import { lastChange } from './open-session';
import type { Moment } from './open-sessions';
import { pipelineRows } from './pipelines';
import * as tasks from './tasks';

/** With `against` as session A, `id` is session B, and `pass` counts the rows of their aligned pipelines. */
export interface Viewpoint extends Moment {
  readonly against?: number;
}

export type Viewpoints = (when: Viewpoint) => Comparison;

/** Matches the modules of two sessions after an aligned pass. */
export class Pairs {
  private readonly underWay = new Map<string, Promise<void>>();

  constructor(
    private readonly history: History,
    private readonly jobs: Jobs,
    private readonly cache: ByteCache,
  ) {}

  /** Has a worker do the matching, so that `at` need not. */
  async prepare(when: Viewpoint): Promise<void> {
    const key = this.keyOf(when);
    if (this.cache.find(key, 'pair')) return;
    const match = async (): Promise<void> => {
      const snapshots = this.snapshotsAt(when);
      const matched = await this.jobs.run(tasks.matchSnapshots, snapshots);
      this.cache.get(key, 'pair', () => new Pair(matched, snapshots.a));
    };
    await cached(this.underWay, key, () => match().finally(() => this.underWay.delete(key)));
  }

  at(when: Viewpoint): Pair {
    return this.cache.get(this.keyOf(when), 'pair', () => {
      const snapshots = this.snapshotsAt(when);
      return new Pair(matchSnapshots(snapshots), snapshots.a);
    });
  }

  snapshotsAt(when: Viewpoint): Sides<Snapshot> {
    const { a, b } = this.momentsOf(when);
    return { a: this.history.snapshot(a.id, a.pass), b: this.history.snapshot(b.id, b.pass) };
  }

  momentsOf({ id, against = id, pass: row, step }: Viewpoint): Sides<Moment> {
    const [a, b] = [this.history.session(against), this.history.session(id)];
    const after = row === 0 ? { a: 0, b: 0 } : pipelineRows(a.passes, b.passes).at(row - 1)?.after;
    if (!after) throw new NotFoundError(`the pipelines of sessions ${against} and ${id} have no row ${row}`);
    if (step !== undefined) throw new NotFoundError('two sessions are compared after whole passes, not after steps');
    return { a: { id: against, pass: lastChange(a, after.a) }, b: { id, pass: lastChange(b, after.b) } };
  }

  private keyOf(when: Viewpoint): string {
    return JSON.stringify(this.momentsOf(when));
  }
}
