import { runShader, whyNotRunnable, type Input } from '../../core/exec';
import type { Resources } from '../../core/exec/resources/resources';
import {
  compareBehaviour,
  compareRuns,
  type CompareOptions,
  type Gap,
  type Verdict,
} from '../../core/tools/equivalence';
import { traitsOf } from '../../core/pipeline/table';
import { counted } from '../platform/terminal';
import type { BisectProgress, Place } from './models';
import type { RecordedRun } from './recorded-run';
import { findBoundary } from './search';

export type Differs = Extract<Verdict, { verdict: 'differs' }>;

export type BehaviourOutcome =
  | { readonly kind: 'changed'; readonly pass: number; readonly verdict: Differs }
  | { readonly kind: 'kept'; readonly evidence: string }
  | { readonly kind: 'unknown'; readonly reason: string; readonly suspect?: number; readonly gaps?: readonly Gap[] };

/** Inputs for each single pass, where the passes together are known to agree. They find a fault that a later pass hides. */
const GLANCE = 3;

/** An input that is known to end gets this many times the steps that it took, and some to spare. */
const STEP_FACTOR = 8;
const SPARE_STEPS = 20_000;

const NOT_RUN = { inputs: 0, tried: 0, coverage: { a: { covered: 0, blocks: 0 }, b: { covered: 0, blocks: 0 } } };

/** Finds the first pass after which a run's valid modules behave differently. */
export class Behaviour {
  constructor(
    private readonly run: RecordedRun,
    private readonly notes: Set<string>,
    private readonly report: (progress: BisectProgress) => void,
    private readonly firstInput?: Input,
    private readonly resources?: Resources,
  ) {}

  /** `stages` are passes in order, from 0. */
  async search(stages: readonly number[]): Promise<BehaviourOutcome> {
    const outcomes: BehaviourOutcome[] = [];
    for (const stretch of this.stretchesOf(stages)) {
      const outcome = await this.searchStretch(stretch);
      if (outcome.kind === 'changed') return outcome;
      outcomes.push(outcome);
    }
    const kept = { kind: 'kept', evidence: 'no other pass changed the module' } as const;
    return outcomes.find(({ kind }) => kind === 'unknown') ?? outcomes.at(-1) ?? kept;
  }

  /** Compares other modules with one, on one input. */
  trialsOn(reference: Place, input: Input): (place: Place) => Verdict {
    const maxSteps = STEP_FACTOR * runShader(this.run.module(reference), input).steps + SPARE_STEPS;
    return (place) => this.compare(reference, place, { entry: input.entry, input, inputs: 1, maxSteps }, compareRuns);
  }

  /** The runs of stages within which nothing may change. */
  private stretchesOf(stages: readonly number[]): number[][] {
    const stretches: number[][] = [[]];
    for (const pass of stages) {
      if (pass > 0 && traitsOf(this.run.nameOf(pass).pass).changesBehaviour) {
        this.notes.add(`${this.run.describe({ pass })}, is meant to change behaviour, so only its validity was judged`);
        stretches.push([]);
      }
      stretches.at(-1)!.push(pass);
    }
    return stretches.filter((stretch) => stretch.length > 1);
  }

  private async searchStretch(stages: readonly number[]): Promise<BehaviourOutcome> {
    const { witness, clear, verdict } = await this.findWitness(stages);
    // Runs that agree but show too little clear no pass, and put none under suspicion.
    let thin = verdict && thinEvidenceOf(verdict, 'before and after');
    const isClear = verdict?.verdict !== 'inconclusive' || thin !== undefined;
    if (!witness && !isClear) {
      // If the shader cannot even be compared with itself, no pass will fare better.
      const own = this.compareFully(stages[0], stages[0], compareRuns);
      if (own.verdict === 'inconclusive') return { kind: 'unknown', reason: `it cannot be run: ${own.reason}` };
    }

    // Only a pass whose own input and output differ is blamed. After a doubt, no effort could clear the rest.
    let doubt: BehaviourOutcome | undefined;
    for (let index = 1; index < stages.length; index++) {
      const [before, pass] = [stages[index - 1], stages[index]];
      const isGlance = index <= clear ? isClear || doubt !== undefined : index > clear + 1;
      this.report({ text: `Comparing before and after ${this.run.describe({ pass })}`, share: index / stages.length });
      const options = { input: index > clear ? witness : undefined, inputs: isGlance ? GLANCE : undefined };
      const own = this.compare({ pass: before }, { pass }, options, isGlance ? compareRuns : compareBehaviour);
      if (own.verdict === 'differs') {
        if (!witness && isClear) this.notes.add('a later pass hides this fault: it did not show in the last module');
        if (doubt?.kind === 'unknown') this.notes.add(`an earlier pass could not be judged: ${doubt.reason}`);
        return { kind: 'changed', pass, verdict: own };
      }
      if (own.verdict !== 'inconclusive' || isGlance) continue;
      const across = `across ${this.run.describe({ pass })}`;
      thin ??= thinEvidenceOf(own, across);
      if (!own.gaps) doubt ??= { kind: 'unknown', reason: `${across}, ${own.reason}`, suspect: pass };
    }
    if (witness) {
      const suspect = stages[clear + 1];
      const reason = `the outputs are wrong from ${this.run.describe({ pass: suspect })}, on, but no single pass changes them by more than it may`;
      return { kind: 'unknown', reason, suspect };
    }
    return doubt ?? thin ?? { kind: 'kept', evidence: evidenceOf(verdict!) };
  }

  /**
   * Finds an input on which the earliest stage differs from the first. `clear` is the index of the stage before that
   * one, or of the last, and `verdict` is how it compares with the first.
   */
  private async findWitness(stages: readonly number[]): Promise<{ witness?: Input; clear: number; verdict?: Verdict }> {
    let witness: Input | undefined;
    // Another input may show an earlier fault, so what is left is compared afresh.
    for (let clear = stages.length - 1; clear > 0;) {
      const verdict = this.compareFully(stages[0], stages[clear]);
      if (verdict.verdict !== 'differs') return { witness, clear, verdict };
      witness = verdict.input;
      const trial = this.trialsOn({ pass: stages[0] }, witness);
      const boundary = await findBoundary(clear, (index) =>
        trial({ pass: stages[index] }).verdict === 'differs' ? 'bad' : 'good',
      );
      clear = boundary.good;
    }
    return { witness, clear: 0 };
  }

  private compareFully(first: number, pass: number, by = compareBehaviour): Verdict {
    const text = `Running the shader as it is after ${this.run.describe({ pass })}`;
    const onProgress = (share: number): void => this.report({ text: pass ? text : 'Running the input', share });
    return this.compare({ pass: first }, { pass }, { input: this.firstInput, onProgress }, by);
  }

  private compare(first: Place, second: Place, options: CompareOptions, by: typeof compareBehaviour): Verdict {
    const [a, b] = [this.run.module(first), this.run.module(second)];
    // Both are known to be valid, which leaves one reason.
    const novel = [a, b].find((ir) => ir.unknownInstructions.length > 0);
    const reason = novel && whyNotRunnable({ ir: novel });
    return reason
      ? { verdict: 'inconclusive', reason, ...NOT_RUN }
      : by(a, b, { ...options, resources: this.resources });
  }
}

function thinEvidenceOf(verdict: Verdict, where: string): BehaviourOutcome | undefined {
  if (verdict.verdict !== 'inconclusive' || !verdict.gaps) return undefined;
  return {
    kind: 'unknown',
    reason: `the runs that agree ${where} show too little: ${verdict.reason}`,
    gaps: verdict.gaps,
  };
}

function evidenceOf({ verdict, inputs, coverage: { a } }: Verdict): string {
  if (verdict !== 'same') return 'each pass gave the same outputs as the one before it, on generated inputs';
  return `${counted(inputs, 'input')} gave the same outputs before and after, and covered ${a.covered} of ${counted(a.blocks, 'block')}`;
}
