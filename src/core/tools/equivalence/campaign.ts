import { Explorer, InputSearch, type Machine, type ScalarType, type Shader } from '../../exec';
import { cooperates, MAX_INVOCATIONS, QUAD_SIZE } from '../../exec/interpreter/state/launch';
import { STYLE_COUNT } from '../../exec/resources/generate';
import { DEFAULT_SEED, type Input } from '../../exec/resources/input';
import type { Resources } from '../../exec/resources/resources';
import { reachableBlocksOf } from '../../exec/search/reachable';
import type { Inst } from '../../ir/handles';
import { Audit } from './conduct/audit';
import { unmatchedVariableOf } from './declared/interfaces';
import { comparisonsAround, type Changes } from './evidence/changes';
import { Contrast } from './evidence/contrast';
import { Reach, type Doubt } from './evidence/gate';
import { freeSpecializationsOf, specialized } from './specializations';
import { runTrial, type Trial } from './trial';
import { differenceOf, type Outcome } from './verdict/verdict';

export interface CampaignOptions {
  /** Of the first input. */
  readonly seed?: number;
  /** How many inputs to try for each entry point. By default as many as reach new code, within a budget. */
  readonly inputs?: number;
  /** Tried before any other, such as one that showed a difference earlier. */
  readonly input?: Input;
  /** Tried next. Each names its entry point. */
  readonly offered?: readonly Input[];
  /** What every input keeps: the files of a scene, and the values that it gives by name. */
  readonly resources?: Resources;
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
/** In steps: what solving for branches may take in each module, in all and before another input is tried. */
const [SOLVER_BUDGET, TURN] = [1_000_000, 100_000];
/** With more entry points than this, they share the least work. */
const FULLY_TRIED_ENTRIES = 8;
/** A run costs this much besides its steps. */
const RUN_OVERHEAD = 200;

/** For invocations that do not work together, a few on each of many inputs show more than a full workgroup does. */
const FEW_INVOCATIONS = [1, 2, 1, 4, 1];

/** Tries one entry point of two modules on input after input, until they differ or more would add little. */
export class Campaign {
  agreed = 0;
  tried = 0;
  readonly reaches: readonly Reach[];
  /** Only if this entry point has one of a few changes. */
  private readonly contrast: Contrast | undefined;
  /** In each module, the instructions of this entry point that are among those. */
  private readonly changed: readonly (readonly Inst[])[];
  private readonly explorers: readonly Explorer[];
  private readonly reasons = { blocking: [] as string[], excused: [] as string[], silent: [] as string[] };
  private readonly audit: Audit;
  private readonly search: InputSearch;
  private readonly free: ReadonlyMap<string, ScalarType>;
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
    changes: Changes | undefined,
    private readonly options: CampaignOptions,
  ) {
    const { seed = DEFAULT_SEED, resources } = options;
    this.audit = new Audit(a, b);
    this.search = new InputSearch(a, seed);
    const isFixed = (place: string): boolean => resources?.fixed?.some(({ at }) => at === place) === true;
    this.free = new Map([...freeSpecializationsOf(a, b)].filter(([place]) => !isFixed(place)));
    this.reaches = [a, b].map((shader) => new Reach(shader.ir, reachableBlocksOf(shader, resources)));
    this.explorers = [a, b].map(
      (shader, side) => new Explorer(shader, this.reaches[side].blocks, new Set(this.free.keys()), seed),
    );
    this.changed = this.reaches.map(({ ir, blocks }, side) =>
      changes
        ? [...blocks]
            .flatMap((block) => [ir.def(block), ...ir.body(block)])
            .filter((inst) => changes.sides[side].required.has(inst))
        : [],
    );
    this.contrast = this.changed.flat().length > 0 ? new Contrast([a, b], changes!) : undefined;
    for (const inst of this.contrast?.untied ?? []) this.explorers[0].seek(inst, 'tie');
    for (const [side, { ir }] of this.reaches.entries())
      for (const inst of comparisonsAround(ir, this.changed[side])) this.explorers[side].seek(inst, 'other result');
    this.isCooperative = [a, b].some((shader) =>
      cooperates(shader, { resources: resources ?? options.input?.resources }),
    );
    const declared = groupSize?.reduce((product, side) => product * side);
    this.allInvocations = Math.min(declared ?? (this.isCooperative ? QUAD_SIZE : 1), MAX_INVOCATIONS);
    this.allowance = 20_000 + 3 * a.instructionCount;
  }

  get doubts(): Doubt[] {
    return this.contrast?.doubts ?? [];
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
        input: a.inputRead(),
        difference: differenceOf(judgement.mismatch, a.launch.count),
      };
    }
    const { blocking, excused, silent } = this.reasons;
    const { blindCheck } = this.audit.inquiry;
    if (blindCheck) blocking.push(`no run of ${blindCheck} ended, so what its invocations do together is not known`);
    if (blocking.length === 0 && this.agreed > 0 && this.agreed >= excused.length) return { verdict: 'same' };
    return { verdict: 'inconclusive', reason: [...blocking, ...excused, ...silent][0] };
  }

  /** 1 when it is time to stop. */
  private progress(): number {
    const { agreed, tried, work, search, options } = this;
    if (options.inputs !== undefined) return tried / (options.inputs + (options.offered?.length ?? 0));
    const least = MIN_WORK * Math.min(1, FULLY_TRIED_ENTRIES / this.a.catalog.entries.length);
    const hasEnough = tried >= MIN_INPUTS && agreed >= MIN_INPUTS / 2 && work >= least;
    const isComplete = this.reaches.every(({ blocks, covered }) => covered.size === blocks.size);
    const isSolving = this.explorers.some((explorer) => explorer.hasLeads && explorer.work < SOLVER_BUDGET);
    const isStalled = search.staleness >= PATIENCE && !isSolving;
    const hasDoubt = this.hasDoubt();
    if (hasEnough && !hasDoubt && ((isComplete && !isSolving) || isStalled)) return 1;
    return Math.max(tried / MAX_INPUTS, work / (BUDGET * (agreed <= 1 ? 4 : hasDoubt ? 2 : 1)));
  }

  /** Whether the evidence so far is too little for `same`. */
  private hasDoubt(): boolean {
    const { reaches, changed } = this;
    const isShort = reaches.some((reach, side) => !reach.isEnough || changed[side].some((inst) => reach.lacks(inst)));
    return isShort || this.doubts.length > 0;
  }

  private nextInput(): Input {
    const { tried, allInvocations, options } = this;
    const given = [options.input ?? [], options.offered ?? []].flat().at(tried);
    if (given) return { ...given, invocations: given.invocations ?? allInvocations };
    // The module with less behind it goes first, so that neither uses up the budget.
    const isEarly = tried < STYLE_COUNT && this.work < BUDGET / 3;
    const explorers = isEarly || tried % 4 === 0 ? [] : this.explorers.toSorted((x, y) => x.work - y.work);
    for (const explorer of explorers) {
      const solved = explorer.next(Math.min(TURN, SOLVER_BUDGET - explorer.work));
      if (solved) return solved;
    }
    const offered = this.search.next();
    if (offered.values) return offered;
    const few = Math.min(FEW_INVOCATIONS[tried % FEW_INVOCATIONS.length], allInvocations);
    const values = offered.seed! % 2 === 0 ? specialized(this.free, offered.seed!) : [];
    return { ...offered, values, invocations: this.isCooperative ? allInvocations : few };
  }

  private attempt(input: Input): Trial {
    const invocations = input.invocations!;
    // Where there are many invocations, most do little.
    const scaled = this.allowance * Math.ceil(Math.sqrt(invocations) + invocations / 8);
    const { resources = input.resources, maxSteps } = this.options;
    const trial = runTrial(this.audit, { ...input, resources }, maxSteps ?? Math.min(scaled, 2 * BUDGET));
    this.work += trial.steps + RUN_OVERHEAD;
    return trial;
  }

  /** A difference among a few invocations may only show that the work is shared out another way. */
  private confirmed(trial: Trial): Trial {
    if (trial.judgement.kind !== 'differs' || trial.a.launch.count >= this.allInvocations) return trial;
    const full = this.attempt({ ...trial.a.inputRead(), invocations: this.allInvocations });
    return full.judgement.kind === 'agrees' ? full : trial;
  }

  private record(trial: Trial): Trial {
    const { judgement, a, b, steps } = trial;
    this.tried++;
    this.search.learn(a);
    if (a.status === 'out-of-steps' && this.agreed < this.tried / 4) this.wasted += steps;
    if (this.wasted > BUDGET / 8) [this.allowance, this.wasted] = [this.allowance * 3, 0];
    if (judgement.kind === 'agrees') this.agreed++;
    if ('reason' in judgement) this.reasons[judgement.kind].push(judgement.reason);
    // That neither does anything, as after an early return, is evidence for the way that they took.
    const isEvidence = judgement.kind === 'agrees' || (judgement.kind === 'silent' && b && isIdle(a) && isIdle(b));
    for (const [side, run] of (b ? [a, b] : [a]).entries()) {
      if (isEvidence || judgement.kind === 'differs') this.reaches[side].record(run.covered, !('reason' in judgement));
      this.explorers[side].learn(run, Boolean(isEvidence));
    }
    // Wide error bounds can excuse what a change did, too.
    if (this.contrast && b?.status === 'finished' && (isEvidence || judgement.kind === 'excused'))
      this.examine(this.contrast, a, b, Boolean(isEvidence));
    return trial;
  }

  /** An input on which a difference stayed inside is a good start for one on which it gets out. */
  private examine(contrast: Contrast, a: Machine, b: Machine, isEvidence: boolean): void {
    const known = contrast.masking.size;
    if (known > 0 && contrast.untied.size === 0) return;
    this.work += contrast.learn([a, b], isEvidence);
    if (contrast.masking.size > known) this.search.keep(a);
  }
}

function isIdle(run: Machine): boolean {
  return run.effects.length === 0 && run.memory.outputs().length === 0;
}
