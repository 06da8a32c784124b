// Shrinks a case for as long as an oracle finds the same fault in it.
//
//   const { best } = await reduce({ words, flags, input }, {}, (candidate) => (fails(candidate) ? {} : undefined));
//
// The oracle gets only modules that the verifier accepts, and each once. With an input, it gets only those whose run
// does nothing undefined that the first did not. The result depends on nothing but the oracle's answers.
import { whyNotRunnable } from '../../exec';
import { entryPointsOf } from '../../ir/entry-points';
import { ConstantPool } from '../../semantics/constants/constant-pool';
import type { VerifierOptions } from '../../verifier';
import { buildCandidate, measured, read, type Candidate, type Order } from './candidate';
import type { Case } from './cases/case';
import { Observation, type Flaws } from './cases/runs';
import type { Step, Unit, View } from './cases/step';
import { ALWAYS_WORTHWHILE, stripping, TIERS } from './steps';
import { flags } from './steps/setup';
import { caseOf, Trials, type Builder, type Oracle, type Sighting, type Success, type Trial } from './trials';

export { buildCandidate, type Builder, type Case, type Oracle, type Order, type Sighting };

export interface Reduced<Seen> {
  readonly best: Case;
  readonly sighting: Seen;
  readonly instructions: number;
  /** What its run does that is undefined. It is no more than the first case's did. */
  readonly flaws: Flaws;
}

export interface ReduceOptions<Seen> {
  /** What every candidate is valid by. */
  readonly verifier?: VerifierOptions;
  /** Other cases that may show the fault, and would be cheaper to test. The first that does is reduced instead. */
  readonly shortcuts?: readonly Case[];
  /** The last flag is the pass that is to blame. */
  readonly keepsLastFlag?: boolean;
  /** Without an input, still adds no undefined behaviour that a generated one shows. */
  readonly staysDefined?: boolean;
  /** How many candidates are under way at once. */
  readonly lanes?: number;
  /** Calls `buildCandidate`, perhaps on another thread. */
  readonly build?: Builder;
  readonly isStopped?: () => boolean;
  readonly onBetter?: (reduced: Reduced<Seen>) => void;
  readonly onTrial?: (step: string) => void;
}

/** For the first run: on the failing input, and on a generated one. */
const [MAX_STEPS, MAX_PROBE_STEPS] = [20_000_000, 100_000];
/** How many failures in a row end a step in the first rounds, when another step is likely to do better. */
const FIRST_PATIENCE = 6;
/** Above this size, a test is dear and what the fault needs is spread wide. So steps last longer, and skip small gains. */
const LARGE = 1000;
/** A tier that takes away this share of the module is worth another round before any finer one. */
const GOOD_GAIN = 0.15;

/** Units that are tried together. */
interface Group<Seen> {
  units: readonly Unit[];
  /** The other half of a group that failed. */
  sibling?: Group<Seen>;
  /** Its other half has gone, so it would give the candidate that has failed. */
  isDoomed?: boolean;
  trial?: Trial<Seen>;
}

class Reduction<Seen extends Sighting> {
  private readonly trials: Trials<Seen>;
  private best: Success<Seen>;
  private view: View | undefined;
  /** For a fault that depends on the numbers of ids. */
  private keepsIds = false;
  /** The steps that have tried all their units on the best case. */
  private readonly exhausted = new Set<Step>();
  /** Into how many groups each step had split its units. Larger groups would only fail again. */
  private readonly obstacles = new Map<Step, number>();

  constructor(
    start: Case,
    sighting: Seen,
    oracle: Oracle<Seen>,
    private readonly options: ReduceOptions<Seen>,
  ) {
    this.trials = new Trials(options.build ?? buildCandidate, oracle, options.lanes ?? 1);
    this.best = { candidate: this.measure(start), sighting };
    this.trials.remember(this.best.candidate, sighting);
  }

  get result(): Reduced<Seen> {
    const { candidate, sighting } = this.best;
    const { instructions, run } = candidate;
    return { best: caseOf(candidate), sighting, instructions, flaws: run?.flaws ?? {} };
  }

  private get isStopped(): boolean {
    return this.options.isStopped?.() ?? false;
  }

  async run(): Promise<void> {
    try {
      await this.open();
      let patience = FIRST_PATIENCE;
      while (!this.isStopped && TIERS.flat().some((step) => !this.exhausted.has(step)))
        if (!(await this.round(patience))) patience *= 4;
    } finally {
      await this.trials.drain();
    }
  }

  private measure(start: Case): Candidate {
    const ir = read(start);
    const isProbed = this.options.staysDefined && entryPointsOf(ir).length > 0 && !whyNotRunnable({ ir });
    return measured(ir, start, start.input ? MAX_STEPS : isProbed ? MAX_PROBE_STEPS : undefined);
  }

  /** Strips the module, by way of a shortcut if one serves. One at a time, since these are the largest candidates. */
  private async open(): Promise<void> {
    const { candidate: start } = this.best;
    const [boldest, ...others] = stripping.units(this.viewOfBest());
    const openings = [
      ...(this.options.shortcuts ?? []).map((shortcut) => ({
        base: () => ({ ...this.measure(shortcut), run: start.run }),
        unit: boldest,
        keepsIds: false,
      })),
      ...[false, true].flatMap((keepsIds) =>
        [boldest, ...others].map((unit) => ({ base: () => start, unit, keepsIds })),
      ),
    ];
    for (const { base, unit, keepsIds } of openings) {
      if (this.isStopped) return;
      this.keepsIds = keepsIds;
      const trial = this.trials.start({ ...this.orderFor(stripping, [unit]), base: base() });
      await this.trials.drain();
      if (this.take(stripping, trial)) return;
    }
  }

  /** Says whether it gained much. */
  private async round(patience: number): Promise<boolean> {
    for (const tier of TIERS) {
      const before = this.best.candidate.instructions;
      for (const step of tier) if (!this.exhausted.has(step) && !this.isStopped) await this.tryStep(step, patience);
      if (this.best.candidate.instructions < before * (1 - GOOD_GAIN)) return true;
    }
    return false;
  }

  /** Tries many units at once, and halves each group that fails. All large groups come before any small one. */
  private async tryStep(step: Step, patience: number): Promise<void> {
    const all = step.units(this.viewOfBest());
    const units = step === flags && this.options.keepsLastFlag ? all.slice(0, -1) : all;
    const count = Math.min(units.length, step.isOneByOne ? Infinity : (this.obstacles.get(step) ?? 1));
    const boundary = (index: number): number => Math.round((index * units.length) / count);
    let queue = Array.from({ length: count }, (_, index): Group<Seen> => ({
      units: units.slice(boundary(index), boundary(index + 1)),
    }));
    if (!step.isOneByOne) queue.reverse();
    const start = this.best;
    const size = start.candidate.instructions;
    const maxFailures = step.isOneByOne ? Infinity : patience * Math.max(1, Math.log2(size / LARGE) + 1);
    const isForSize = !ALWAYS_WORTHWHILE.includes(step);
    const leastGain = (): number => {
      const { instructions } = this.best.candidate;
      return isForSize && instructions > LARGE ? Math.floor(instructions / (patience * patience)) : 0;
    };
    let [needed, isCut] = [0, false];
    for (let failures = 0; (queue = queue.filter((group) => group.units.length > 0)).length > 0;) {
      if (this.isStopped || failures >= maxFailures) break;
      const group = queue[0];
      const isTaken = !group.isDoomed && this.take(step, await this.firstOf(step, queue, leastGain()));
      queue.shift();
      if (isTaken) {
        failures = 0;
        if (group.sibling) group.sibling.isDoomed = true;
        this.rebase(queue);
        continue;
      }
      if (group.trial?.isSlight) {
        isCut = true;
        continue;
      }
      if (!group.isDoomed) failures++;
      if (group.units.length === 1) {
        needed++;
        continue;
      }
      // Later code goes first, and takes along what only it needed.
      const earlier = { units: group.units.slice(0, group.units.length >> 1) };
      queue.push({ units: group.units.slice(earlier.units.length), sibling: earlier }, earlier);
    }
    this.rebase(queue);
    this.obstacles.set(step, Math.max(1, needed + queue.length));
    if (queue.length === 0 && !isCut && this.best === start) this.exhausted.add(step);
  }

  /** Waits for the first group's trial, and keeps the other lanes busy with those that come next if it fails. */
  private async firstOf(step: Step, queue: readonly Group<Seen>[], leastGain: number): Promise<Trial<Seen>> {
    const { trials } = this;
    while (!queue[0].trial?.outcome) {
      for (const group of queue.slice(0, 2 * trials.lanes))
        if (trials.hasRoom && !group.isDoomed)
          group.trial ??= trials.start(this.orderFor(step, group.units, leastGain));
      await trials.next();
    }
    return queue[0].trial;
  }

  private rebase(queue: readonly Group<Seen>[]): void {
    const alive = new Set<number | undefined>(this.best.candidate.uids).add(undefined);
    for (const group of queue) {
      if (group.trial) group.trial.isDropped = true;
      group.trial = undefined;
      group.units = group.units.filter(
        ({ inst, other }) => !this.best.candidate.uids || (alive.has(inst) && alive.has(other)),
      );
    }
  }

  private take(step: Step, { outcome }: Trial<Seen>): boolean {
    if (this.isStopped) return false;
    if ('error' in outcome!) throw outcome.error;
    const { success } = outcome!;
    if (success) {
      this.best = success;
      this.view = undefined;
      this.exhausted.clear();
      this.options.onBetter?.(this.result);
    }
    this.options.onTrial?.(step.name);
    return success !== undefined;
  }

  private orderFor({ name }: Step, units: readonly Unit[], leastGain = 0): Order {
    return {
      base: this.best.candidate,
      step: name,
      units,
      verifier: this.options.verifier ?? {},
      keepsIds: this.keepsIds,
      leastGain,
    };
  }

  /** Instructions and flags are numbered afresh, so this is only for the start of a step. */
  private viewOfBest(): View {
    if (this.view) return this.view;
    const candidate = { ...this.best.candidate, ...caseOf(this.best.candidate), uids: undefined };
    this.best = { ...this.best, candidate };
    const ir = read(candidate);
    const { flags, input, run } = candidate;
    const instructions = ir.instructions();
    let observation: Observation | undefined;
    return (this.view = {
      ...{ ir, instructions, flags, input, pool: new ConstantPool(ir), focus: this.best.sighting.focus },
      code: instructions.filter((inst) => ir.blockOf(inst)),
      mustStayDefined: input !== undefined || Boolean(this.options.staysDefined),
      run: () => input && (observation ??= new Observation(ir, input, run!.maxSteps)),
    });
  }
}

/** `sighting` is what the oracle would say of `start`, which must be valid. */
export async function reduce<Seen extends Sighting>(
  start: Case,
  sighting: Seen,
  oracle: Oracle<Seen>,
  options: ReduceOptions<Seen> = {},
): Promise<Reduced<Seen>> {
  const reduction = new Reduction(start, sighting, oracle, options);
  await reduction.run();
  return reduction.result;
}
