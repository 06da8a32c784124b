// Tries candidates ahead of time, and takes the answers in order. So the number of lanes changes nothing but the time.
import type { Inst } from '../../ir/handles';
import { keyOf, type Case } from './cases/case';
import type { Built, Candidate, Order } from './candidate';

/** What an oracle saw of the fault. */
export interface Sighting {
  /** The instruction that wrote the wrong output. Instructions count from 1 in file order. */
  readonly focus?: Inst;
}

/** Undefined unless the case shows the fault. It must give the same answer whenever it is asked. */
export type Oracle<Seen extends Sighting> = (candidate: Case) => Seen | undefined | Promise<Seen | undefined>;

export type Builder = (order: Order) => Built | Promise<Built>;

export interface Success<Seen> {
  readonly candidate: Candidate;
  readonly sighting: Seen;
}

export class Trial<Seen> {
  /** Set when its base has been replaced, so that nobody will ask for it. */
  isDropped = false;
  /** It was not tested, since it gains too little. */
  isSlight = false;
  outcome: { readonly success?: Success<Seen> } | { readonly error: unknown } | undefined;
}

/** Without the places of the flags that are gone. */
export function caseOf({ words, flags, input }: Case): Case {
  return { words, flags: flags.filter(Boolean), input };
}

export class Trials<Seen extends Sighting> {
  private readonly answers = new Map<string, Promise<Seen | undefined>>();
  private readonly running = new Set<Promise<void>>();

  constructor(
    private readonly build: Builder,
    private readonly oracle: Oracle<Seen>,
    readonly lanes: number,
  ) {}

  get hasRoom(): boolean {
    return this.running.size < this.lanes;
  }

  remember(known: Case, sighting: Seen): void {
    this.answers.set(keyOf(known), Promise.resolve(sighting));
  }

  start(order: Order): Trial<Seen> {
    const trial = new Trial<Seen>();
    const work: Promise<void> = this.carryOut(order, trial)
      .then(
        (success) => ({ success }),
        (error: unknown) => ({ error }),
      )
      .then((outcome) => {
        trial.outcome = outcome;
        this.running.delete(work);
      });
    this.running.add(work);
    return trial;
  }

  /** Until some trial has ended. */
  next(): Promise<void> {
    return Promise.race(this.running);
  }

  async drain(): Promise<void> {
    await Promise.all(this.running);
  }

  private async carryOut(order: Order, trial: Trial<Seen>): Promise<Success<Seen> | undefined> {
    const candidate = await this.build(order);
    trial.isSlight = candidate === 'slight';
    if (!candidate || candidate === 'slight' || trial.isDropped) return undefined;
    const key = keyOf(candidate);
    if (!this.answers.has(key)) this.answers.set(key, Promise.resolve(this.oracle(caseOf(candidate))));
    const sighting = await this.answers.get(key);
    return sighting && { candidate, sighting };
  }
}
