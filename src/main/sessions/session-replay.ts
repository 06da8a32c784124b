import { LRUCache } from 'lru-cache';
import { adoptCfgs } from '../../core/analysis/cfg';
import type { PassJournal } from '../../core/ir/journal';
import { PassSteps } from '../../core/session/pass-steps';
import { Provenance } from '../../core/session/provenance';
import { NotFoundError, type History } from '../store/history/history';
import type { Session } from '../store/history/session';
import { cached } from '../platform/cached';
import { Comparison } from '../../core/session/comparison';
import { Stage } from '../../core/session/stage';
import { Naming } from '../../core/session/naming';

/** Enough for both sides of a step, and for the steps before and after it. */
const KEPT_STAGES = 4;

export type Remarks = Pick<PassJournal, 'rules' | 'remarks'>;

/** One session below the level of its passes. Each part is built when it is first asked for. */
export class SessionReplay {
  private readonly passSteps = new Map<number, PassSteps>();
  private readonly passRemarks = new Map<number, Remarks>();
  private readonly namings = new LRUCache<string, Naming>({ max: 4 });
  private readonly stages = new LRUCache<string, Stage>({ max: KEPT_STAGES });
  private readonly comparisons = new Map<string, Comparison>();
  private lineages: Provenance | undefined;

  constructor(
    private readonly history: History,
    readonly session: Session,
    readonly stageAfter: (pass: number) => Stage,
  ) {}

  /** From 1. */
  get passNumbers(): number[] {
    return this.session.passes.map((_, index) => index + 1);
  }

  get provenance(): Provenance {
    return (this.lineages ??= new Provenance(
      this.stageAfter(0).snapshot,
      this.passNumbers.map((pass) => this.steps(pass)),
    ));
  }

  steps(pass: number): PassSteps {
    return cached(this.passSteps, pass, () => new PassSteps(this.history.journal(this.session.id, pass)));
  }

  remarks(pass: number): Remarks {
    return cached(this.passRemarks, pass, () => this.history.remarks(this.session.id, pass));
  }

  /** For all that one pass finds or makes. */
  passNaming(pass: number): Naming {
    return this.naming(Math.max(0, pass - 1), pass);
  }

  /** The passes after which ids are numbered anew: 0 for the input, and each such as compact-ids. */
  numberings(): number[] {
    return [0, ...this.passNumbers.filter((pass) => this.steps(pass).renumbers)];
  }

  /** For all that exists while the ids stand as they do after a pass. */
  namingAfter(pass: number): Naming {
    const starts = this.numberings();
    const end = starts.find((start) => start > pass) ?? this.session.passCount + 1;
    return this.naming(
      starts.findLast((start) => start <= pass)!,
      end - 1,
    );
  }

  /** The module before a step against the module after it. Its stages are soon recycled: ask again after an `await`. */
  comparison(pass: number, step: number): Comparison {
    const { count } = this.steps(pass);
    if (step < 1 || step > count) {
      throw new NotFoundError(`pass ${pass} of session ${this.session.id} has no step ${step}: it made ${count}`);
    }
    const [before, after] = [this.stageAt(pass, step - 1), this.stageAt(pass, step)];
    for (const { parsed } of this.stages.values()) if (parsed) adoptCfgs(parsed, after.ir);
    return cached(this.comparisons, `${pass}/${step}`, () => new Comparison(before, after));
  }

  private stageAt(pass: number, step: number): Stage {
    if (step === 0) return this.stageAfter(pass - 1);
    return cached(this.stages, `${pass}/${step}`, () => {
      const printer = this.steps(pass).renumbers ? undefined : this.passNaming(pass).printer;
      const snapshot = this.history.snapshot(this.session.id, pass, step);
      return new Stage(snapshot, this.stageAfter(0), { recycled: this.retireStage(), printer });
    });
  }

  private retireStage(): Stage | undefined {
    const stage = this.stages.size === KEPT_STAGES ? this.stages.pop() : undefined;
    for (const [key, { before, after }] of this.comparisons) {
      if (before === stage || after === stage) this.comparisons.delete(key);
    }
    return stage;
  }

  private naming(start: number, last: number): Naming {
    return cached(this.namings, `${start}/${last}`, () => {
      const passes = this.passNumbers.slice(start, last).map((pass) => this.steps(pass));
      return new Naming(this.stageAfter(start), passes);
    });
  }
}
