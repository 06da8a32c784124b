import type { Block } from '../../ir/handles';
import { DEFAULT_SEED, type Input } from '../inputs/input';
import { InputSearch } from '../inputs/search';
import { MAX_INVOCATIONS, QUAD_SIZE } from '../launch';
import type { Shader } from '../shader';
import { unmatchedVariableOf } from './interfaces';
import { specializer } from './specializations';
import { runTrial, type Trial } from './trial';
import { differenceOf, type Outcome } from './verdict';

export interface CampaignOptions {
  /** Of the first input. */
  readonly seed?: number;
  /** How many inputs to try for each entry point. By default as many as reach new code, within a budget. */
  readonly inputs?: number;
  /** Tried before any other, such as one that showed a difference earlier. */
  readonly input?: Input;
  /** For one run. By default it grows as needed. */
  readonly maxSteps?: number;
  /** Called before each input, with the share of the work that is done at least. */
  readonly onProgress?: (share: number) => void;
}

const MIN_INPUTS = 24;
const MAX_INPUTS = 400;
/** The search ends when so many inputs in a row have reached nothing new. */
const PATIENCE = 60;
/** In steps, over all runs of both modules. The least gives a small shader more inputs than coverage asks for. */
const [MIN_WORK, BUDGET] = [25_000, 1_500_000];
/** A run costs this much besides its steps. */
const RUN_OVERHEAD = 200;

/** For invocations that do not work together, a few on each of many inputs show more than a full workgroup does. */
const FEW_INVOCATIONS = [1, 2, 1, 4, 1];

/** Tries one entry point of two modules on input after input, until they differ or more would add little. */
export class Campaign {
  agreed = 0;
  tried = 0;
  /** In each module, by the runs that count as evidence. */
  readonly covered = [new Set<Block>(), new Set<Block>()];
  private readonly reasons = { blocking: [] as string[], excused: [] as string[], silent: [] as string[] };
  private readonly search: InputSearch;
  private readonly specialize: ReturnType<typeof specializer>;
  private readonly isCooperative: boolean;
  private readonly allInvocations: number;
  /** Steps for a run of one invocation. */
  private allowance: number;
  private work = 0;
  /** Steps spent on runs that the current allowance cut short. */
  private wasted = 0;

  constructor(
    private readonly a: Shader,
    private readonly b: Shader,
    groupSize: readonly number[] | undefined,
    private readonly options: CampaignOptions,
  ) {
    this.search = new InputSearch(a, options.seed ?? DEFAULT_SEED);
    this.specialize = specializer(a, b);
    this.isCooperative = a.isCooperative || b.isCooperative;
    const declared = groupSize?.reduce((product, side) => product * side);
    this.allInvocations = Math.min(declared ?? (this.isCooperative ? QUAD_SIZE : 1), MAX_INVOCATIONS);
    this.allowance = 20_000 + 3 * a.instructionCount;
  }

  run(): Outcome {
    for (let progress = 0; progress < 1; progress = this.progress()) {
      this.options.onProgress?.(progress);
      const { judgement, a } = this.record(this.confirmed(this.attempt(this.nextInput())));
      if (judgement.kind !== 'differs') continue;
      const unmatched = unmatchedVariableOf(this.a, this.b);
      if (unmatched)
        return {
          verdict: 'inconclusive',
          reason: `the outputs differ, but ${unmatched} has no binding or location to match it by`,
        };
      return {
        verdict: 'differs',
        input: a.inputRead({ withDefaults: false }),
        difference: differenceOf(judgement.mismatch, a.launch.count),
      };
    }
    const { blocking, excused, silent } = this.reasons;
    if (blocking.length === 0 && this.agreed > 0 && this.agreed >= excused.length) return { verdict: 'same' };
    return { verdict: 'inconclusive', reason: [...blocking, ...excused, ...silent][0] };
  }

  /** 1 when it is time to stop. */
  private progress(): number {
    const { agreed, tried, work, search, options } = this;
    if (options.inputs !== undefined) return tried / options.inputs;
    const hasEnough = tried >= MIN_INPUTS && agreed >= MIN_INPUTS / 2 && work >= MIN_WORK;
    if (hasEnough && (search.isComplete || search.staleness >= PATIENCE)) return 1;
    return Math.max(tried / MAX_INPUTS, work / (agreed > 1 ? BUDGET : 4 * BUDGET));
  }

  private nextInput(): Input {
    const { tried, allInvocations, options } = this;
    if (tried === 0 && options.input)
      return { ...options.input, invocations: options.input.invocations ?? allInvocations };
    const offered = this.search.next();
    if (offered.values) return offered;
    const few = Math.min(FEW_INVOCATIONS[tried % FEW_INVOCATIONS.length], allInvocations);
    const values = offered.seed! % 2 === 0 ? this.specialize(offered.seed!) : [];
    return { ...offered, values, invocations: this.isCooperative ? allInvocations : few };
  }

  private attempt(input: Input): Trial {
    const invocations = input.invocations!;
    // Where there are many invocations, most do little.
    const scaled = this.allowance * Math.ceil(Math.sqrt(invocations) + invocations / 8);
    const trial = runTrial(this.a, this.b, input, this.options.maxSteps ?? Math.min(scaled, 2 * BUDGET));
    this.work += trial.steps + RUN_OVERHEAD;
    return trial;
  }

  /** A difference among a few invocations may only show that the work is shared out another way. */
  private confirmed(trial: Trial): Trial {
    if (trial.judgement.kind !== 'differs' || trial.a.launch.count >= this.allInvocations) return trial;
    const full = this.attempt({ ...trial.a.inputRead({ withDefaults: false }), invocations: this.allInvocations });
    return full.judgement.kind === 'agrees' ? full : trial;
  }

  private record(trial: Trial): Trial {
    const { judgement, a, b, steps } = trial;
    this.tried++;
    this.search.learn(a.covered, a.status === 'finished', () => a.inputRead({ withDefaults: false }));
    if (a.status === 'out-of-steps' && this.agreed < this.tried / 4) this.wasted += steps;
    if (this.wasted > BUDGET / 8) [this.allowance, this.wasted] = [this.allowance * 3, 0];
    if (judgement.kind === 'agrees') this.agreed++;
    if ('reason' in judgement) this.reasons[judgement.kind].push(judgement.reason);
    else
      for (const [side, { covered }] of [a, b!].entries()) for (const block of covered) this.covered[side].add(block);
    return trial;
  }
}
