import type { Id } from '../../core/ir/handles';
import type { PassJournal } from '../../core/ir/journal';
import { Comparison } from '../../core/session/comparison';
import { LiveCursor } from '../../core/session/live-cursor';
import { Naming } from '../../core/session/naming';
import { PassSteps } from '../../core/session/pass-steps';
import { Provenance } from '../../core/session/provenance';
import { Replay } from '../../core/ir/replay';
import { Stage, type Names } from '../../core/session/stage';
import type { Printer } from '../../core/spirv/text/printer';
import { cached } from '../platform/cached';
import { NotFoundError, type History } from '../store/history/history';
import type { Session } from '../store/history/session';
import type { ByteCache } from './byte-cache';

export type Remarks = Pick<PassJournal, 'rules' | 'remarks'>;

const BYTES = { perSession: 2 ** 16, perRemark: 120, perName: 80 };

/** By their later stage and their earlier one. Each lasts for as long as both are cached. */
const comparisons = new WeakMap<Stage, WeakMap<Stage, Comparison>>();

/** A pass that changed nothing shares the stage of the last one that did. */
export function lastChange({ id, passes }: Session, pass: number): number {
  if (pass > passes.length) throw new NotFoundError(`session ${id} has no pass ${pass}`);
  return passes.findLastIndex(({ steps }, index) => index < pass && steps > 0) + 1;
}

/** What the views of one session are made from. Each part is built when it is first asked for. */
export class OpenSession {
  byteSize = BYTES.perSession;
  private readonly passRemarks = new Map<number, Remarks>();
  private knownNames: Names | undefined;
  private knownNumberings: number[] | undefined;

  constructor(
    private readonly history: History,
    readonly session: Session,
    private readonly cache: ByteCache,
  ) {}

  /** From 1. */
  get passNumbers(): number[] {
    return this.session.passes.map((_, index) => index + 1);
  }

  get provenance(): Provenance {
    return this.cache.get(this.session.id, 'provenance', () => {
      const passes = this.passNumbers.map((pass) => this.steps(pass));
      return new Provenance(new Replay(this.history.snapshot(this.session.id, 0)), passes);
    });
  }

  steps(pass: number): PassSteps {
    const { id } = this.session;
    const provenance = this.cache.find(id, 'provenance') as Provenance | undefined;
    return (
      provenance?.passes[pass - 1] ??
      this.cache.get(id, `steps ${pass}`, () => new PassSteps(this.history.journal(id, pass)))
    );
  }

  remarks(pass: number): Remarks {
    return cached(this.passRemarks, pass, () => {
      const read = this.history.remarks(this.session.id, pass);
      this.byteSize += read.remarks.length * BYTES.perRemark;
      return read;
    });
  }

  stageAfter(pass: number): Stage {
    const { id } = this.session;
    const last = lastChange(this.session, pass);
    return this.cache.get(id, `stage ${last}`, () => {
      if (last === 0) return new Stage(this.history.snapshot(id, 0));
      const previous = this.stageAtHand(last - 1);
      if (!previous) return new Stage(this.history.snapshot(id, last), this.inputNames);
      // The page will ask about the pass's steps as well, so this way its journal is unpacked only once.
      const replay = new Replay(previous.snapshot());
      replay.seek(this.steps(last).entries, 0, this.steps(last).entries.length);
      return new Stage(replay.snapshot(), this.inputNames);
    });
  }

  /** For what outlasts a request: unlike the stages of a step's comparison, it stays as it is. */
  lastingStage(pass: number, step?: number): Stage {
    if (step === undefined) return this.stageAfter(pass);
    return this.cache.get(this.session.id, `stage ${pass}.${step}`, () => {
      const stage = new Stage(this.comparison(pass, step).after.snapshot(), this.inputNames);
      stage.printWith(this.stepPrinter(pass));
      return stage;
    });
  }

  /** For all that one pass finds or makes. */
  passNaming(pass: number): Naming {
    return this.naming(Math.max(0, pass - 1), pass);
  }

  /** The name that an id has during a pass. Most are known without reading what the pass inserts. */
  nameIn(pass: number, id: Id): string {
    const start = this.stageAtHand(pass - 1);
    return start?.uidOf(id) ? start.name(id) : `%${this.passNaming(pass).printer.name(id)}`;
  }

  /** The passes after which ids are numbered anew: 0 for the input, and each such as compact-ids. */
  numberings(): number[] {
    return (this.knownNumberings ??= [0, ...this.passNumbers.filter((pass) => this.steps(pass).renumbers)]);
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

  /** The module before a pass or a step against the one after it. That of a step holds until another step is asked for. */
  comparison(pass: number, step?: number): Comparison {
    if (step !== undefined) return this.stepComparison(pass, step);
    const [end, start] = [pass, pass - 1].map((each) => lastChange(this.session, each));
    const [before, after] = [this.stageAfter(start), this.stageAfter(end)];
    const known = cached(comparisons, after, () => new WeakMap<Stage, Comparison>());
    return cached(known, before, () => new Comparison(before, after));
  }

  private stepComparison(pass: number, step: number): Comparison {
    const { id } = this.session;
    const steps = this.steps(pass);
    if (step < 1 || step > steps.count)
      throw new NotFoundError(`pass ${pass} of session ${id} has no step ${step}: it made ${steps.count}`);
    const printer = this.stepPrinter(pass);
    const known = this.cache.find(id, 'cursor') as LiveCursor | undefined;
    try {
      if (known && known.pass !== pass) {
        const isAdjacent = lastChange(this.session, Math.max(pass, known.pass) - 1) === Math.min(pass, known.pass);
        if (!isAdjacent || !known.enter(pass, steps, step)) this.cache.take(id, 'cursor');
      }
      return this.cache.get(id, 'cursor', () => this.cursorBefore(pass, step)).at(step, printer);
    } catch (error) {
      this.cache.take(id, 'cursor');
      throw error;
    }
  }

  private stageAtHand(pass: number): Stage | undefined {
    return this.cache.find(this.session.id, `stage ${lastChange(this.session, pass)}`) as Stage | undefined;
  }

  private stepPrinter(pass: number): Printer | undefined {
    return this.steps(pass).renumbers ? undefined : this.passNaming(pass).printer;
  }

  private cursorBefore(pass: number, step: number): LiveCursor {
    const [names, start] = [this.inputNames, this.stageAfter(pass - 1)];
    this.cache.take(this.session.id, `stage ${lastChange(this.session, pass - 1)}`);
    return new LiveCursor(pass, this.steps(pass), start, step, names);
  }

  private get inputNames(): Names {
    if (this.knownNames) return this.knownNames;
    const { names } = this.stageAfter(0);
    this.byteSize += names.size * BYTES.perName;
    return (this.knownNames = names);
  }

  private naming(start: number, last: number): Naming {
    return this.cache.get(this.session.id, `naming ${start} ${last}`, () => {
      const passes = this.passNumbers.slice(start, last).map((pass) => this.steps(pass));
      return new Naming(this.stageAfter(start), passes);
    });
  }
}
