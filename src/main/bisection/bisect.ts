import { InputError } from '../../core/base/errors';
import { whyNotRunnable, type Input } from '../../core/exec';
import { fixedPartOf } from '../../core/exec/resources/fixed';
import { bindStages, type BoundScene, type LoadedScene } from '../../core/exec/scenes';
import type { Module } from '../../core/ir/module';
import { counted } from '../platform/terminal';
import { BUILT_IN, type KeptScene, type Recording } from '../store/history/session';
import type { SpirvVal } from '../toolchains/spirv-val/spirv-val';
import { Behaviour, type Differs } from './behaviour';
import { explainDifference, explainRewrite } from './explain';
import { findingOfFailure, isUnreadable } from './failures';
import { FigureSearch, type GpuJudge } from './figures';
import type { Bisection, BisectProgress, Culprit, Finding, Place, Rewrite } from './models';
import { Pictures } from './pictures';
import { RecordedRun } from './recorded-run';
import { findBoundary, findLastingBoundary, type Mark } from './search';
import { Validity, type Complaint } from './validity';
import { savedInputOf, type SavedInput } from '../scenes/saved-input';
import type { Scene } from '../scenes/schema';

export interface TestResult {
  readonly mark: Mark;
  /** To follow "the test", such as "failed with status 1". */
  readonly message: string;
}

export type Test = (words: Uint32Array) => Promise<TestResult>;

export interface BisectOptions {
  readonly spirvVal?: SpirvVal;
  /** The only judge, if it is given. */
  readonly test?: Test;
  /** Looks for a worse figure, and for no fault. */
  readonly gpu?: GpuJudge;
  /** Judges by the picture of the recording's scene, at this size or its own. */
  readonly picture?: { readonly size?: LoadedScene['size'] };
  /** Tried before any other. */
  readonly input?: Input;
  /** Does not go on to the rewrite. */
  readonly stopsAtPass?: boolean;
  readonly onProgress?: (progress: BisectProgress) => void;
}

type RunScene = BoundScene & { readonly scene: Scene; readonly loaded: LoadedScene };

function inconclusive(reason: string): Finding & { verdict: 'inconclusive' } {
  return { verdict: 'inconclusive', culprit: null, reason };
}

class Bisector {
  readonly notes = new Set<string>();
  private readonly validity: Validity;
  private readonly behaviour: Behaviour;

  constructor(
    private readonly run: RecordedRun,
    private readonly options: BisectOptions,
    private readonly scene?: RunScene,
  ) {
    this.validity = new Validity(run, this.notes);
    const resources = scene && fixedPartOf(scene.input, scene.named);
    if (resources && !options.picture) this.notes.add('every input kept what the scene binds and sets');
    const first = options.input ?? scene?.input;
    this.behaviour = new Behaviour(run, this.notes, (progress) => this.report(progress), first, resources);
  }

  async byOwnChecks(): Promise<Finding> {
    const { run, validity, notes } = this;
    const ofInput = validity.complaintOfVerifier({ pass: 0 });
    if (ofInput) return inconclusive(`the input is invalid, so no pass is to blame: ${ofInput.message}`);
    validity.consult(this.options.spirvVal);

    const invalid = this.findInvalid();
    const outcome = await this.behaviour.search(run.stages.filter((pass) => !invalid || pass < invalid.pass));
    const ending = this.ending();
    if (ending && (invalid || outcome.kind === 'changed')) notes.add(`later, ${run.recording.failure!.message}`);
    if (outcome.kind === 'changed') {
      if (invalid) notes.add(`later, ${run.describe({ pass: invalid.pass })}, leaves the module invalid`);
      return this.blame(await this.traceChange(outcome.pass, outcome.verdict));
    }
    const finding = invalid ? this.blame(await this.traceInvalid(invalid.pass, invalid.complaint)) : ending;
    if (finding && outcome.kind === 'unknown') notes.add(`behaviour up to there is not known: ${outcome.reason}`);
    if (finding) return finding;

    const valid = `each module is valid by ${validity.judges}`;
    if (outcome.kind === 'unknown') {
      const suspect = outcome.suspect === undefined ? undefined : run.nameOf(outcome.suspect);
      return { ...inconclusive(`${valid}, but ${outcome.reason}`), suspect, gaps: outcome.gaps };
    }
    const reason = run.stages.length > 1 ? `${valid}, and ${outcome.evidence}` : 'no pass changed the module';
    return { verdict: 'cleared', culprit: null, reason };
  }

  async byPicture(size: LoadedScene['size']): Promise<Finding> {
    const { run, validity, notes } = this;
    const unfit = validity.complaintOfVerifier({ pass: 0 })?.message ?? whyNotRunnable({ ir: run.module({ pass: 0 }) });
    if (unfit) return inconclusive(`the input cannot be drawn, so no pass is to blame: ${unfit}`);
    const scene = { ...this.scene?.loaded, ...(size && { size }) };
    let pictures: Pictures;
    try {
      pictures = new Pictures(run, scene, notes, (progress) => this.report(progress));
    } catch (error) {
      if (error instanceof InputError) return inconclusive(error.message);
      throw error;
    }
    const invalid = this.findInvalid();
    const outcome = pictures.search(run.stages.filter((pass) => !invalid || pass < invalid.pass));
    if (outcome.kind === 'changed') return this.blame(await this.tracePicture(pictures, outcome.pass, outcome.since));
    if (invalid) return this.blame(await this.traceInvalid(invalid.pass, invalid.complaint));
    const { kind, reason } = outcome;
    return this.ending() ?? (kind === 'kept' ? { verdict: 'cleared', culprit: null, reason } : inconclusive(reason));
  }

  async byTest(test: Test): Promise<Finding> {
    const { run } = this;
    const { stages } = run;
    const results = new Map<number, TestResult>();
    const testPlace = async (place: Place): Promise<TestResult> => {
      this.report({ text: place.pass ? `Testing the module after ${run.describe(place)}` : 'Testing the input' });
      return test(run.snapshot(place).words);
    };
    const testStage = async (index: number): Promise<Mark> => {
      if (!results.has(index)) results.set(index, await testPlace({ pass: stages[index] }));
      return results.get(index)!.mark;
    };

    if ((await testStage(0)) !== 'good')
      return inconclusive(`the test must pass on the input, but it ${results.get(0)!.message}`);
    const last = stages.length - 1;
    const atEnd = await testStage(last);
    if (atEnd === 'skip') return inconclusive('the test skipped the last module');
    if (atEnd === 'good') {
      const reason = `the test passes on the input and after ${counted(run.recording.passes.length, 'pass', 'passes')}`;
      return this.ending() ?? { verdict: 'cleared', culprit: null, reason };
    }

    const { good, bad } = await findBoundary(last, testStage);
    const pass = stages[bad];
    if (bad > good + 1) {
      const range = `${run.describe({ pass: stages[good + 1] })}, to ${run.describe({ pass })}`;
      return inconclusive(`the test skipped some modules, so the fault is anywhere from ${range}`);
    }
    const { validity } = this;
    // The user's GPU is not given a module that is only half rewritten.
    const rewrite = await this.findRewrite(pass, async (place) =>
      validity.complaintOfVerifier(place) ? 'skip' : (await testPlace(place)).mark,
    );
    return this.blame({ ...run.nameOf(pass), kind: 'test', message: `the test ${results.get(bad)!.message}`, rewrite });
  }

  private report(progress: BisectProgress): void {
    this.options.onProgress?.(progress);
  }

  private ending(): Finding | undefined {
    return findingOfFailure(this.run.recording, (pass) => this.run.nameOf(pass));
  }

  /** A later pass may mend a module, so each is looked at in turn. */
  private findInvalid(): { pass: number; complaint: Complaint } | undefined {
    const { run, validity } = this;
    for (const pass of run.stages.slice(1)) {
      const share = pass / run.recording.passes.length;
      this.report({ text: `Validating the module after ${run.describe({ pass })}`, share });
      const complaint = validity.complaintAbout({ pass });
      if (!complaint) continue;
      if (!this.ending() && !validity.complaintAbout({ pass: run.stages.at(-1)! }))
        this.notes.add('a later pass makes the module valid again, and behaviour after this one was not judged');
      return { pass, complaint };
    }
    return undefined;
  }

  private async traceInvalid(pass: number, { message, uid, rules }: Complaint): Promise<Culprit> {
    // Between steps a module may break other rules for a while.
    const rewrite = await this.findRewrite(pass, (place) => {
      const complaint = this.validity.complaintAbout(place);
      return !complaint ? 'good' : complaint.rules.includes(rules[0]) ? 'bad' : 'skip';
    });
    return { ...this.run.nameOf(pass), kind: 'invalid', message, uid, rewrite };
  }

  private async traceChange(pass: number, { input, difference }: Differs): Promise<Culprit> {
    const { run, behaviour } = this;
    const start = { pass: pass - 1 };
    const trial = behaviour.trialsOn(start, input);
    const marks = { same: 'good', differs: 'bad', inconclusive: 'skip' } as const;
    const rewrite = await this.findRewrite(pass, (place) =>
      this.validity.complaintOfVerifier(place) ? 'skip' : marks[trial(place).verdict],
    );

    const message = `${difference.output}: ${difference.a.value} before, ${difference.b.value} after`;
    const evidence = this.evidenceOf(start, pass, rewrite, { input, difference });
    return { ...run.nameOf(pass), kind: 'behaviour', message, rewrite, ...evidence };
  }

  /** `since` is the pass with whose picture that after `pass` was compared. */
  private async tracePicture(pictures: Pictures, pass: number, since: number): Promise<Culprit> {
    const [start, end] = [{ pass: since }, { pass }];
    const { message, pixel } = pictures.describe(start, end);
    const input = pixel && pictures.inputAt(pixel, [start, end], this.scene?.input.resources);
    const rewrite = await this.findRewrite(pass, (place) => {
      if (this.validity.complaintOfVerifier(place)) return 'skip';
      return pictures.between(start, place).verdict === 'changed' ? 'bad' : 'good';
    });
    const trial = input && this.behaviour.trialsOn(start, input)(end);
    if (trial && trial.verdict !== 'differs')
      this.notes.add("run alone, that pixel's invocation changes by no more than SPIR-V allows, so it may be fragile");
    const evidence = trial?.verdict === 'differs' && this.evidenceOf(start, pass, rewrite, trial);
    return { ...this.run.nameOf(pass), kind: 'picture', message, rewrite, pixel, ...evidence };
  }

  /** `difference` is how the module after a pass differs from that at `start`. */
  private evidenceOf(
    start: Place,
    pass: number,
    rewrite: Rewrite | undefined,
    { input, difference }: Pick<Differs, 'input' | 'difference'>,
  ): Pick<Culprit, 'input' | 'bind' | 'difference' | 'firstValue'> {
    const { run, behaviour } = this;
    this.report({ text: 'Looking for the first value that differs' });
    const before = rewrite && rewrite.firstStep > 1 ? { pass, step: rewrite.firstStep - 1 } : start;
    const after = { pass, step: rewrite?.step };
    const closest = rewrite && behaviour.trialsOn(before, input)(after);
    const firstValue =
      closest?.verdict === 'differs'
        ? explainDifference(run, [before, after], { input, difference: closest.difference })
        : explainDifference(run, [start, { pass }], { input, difference });
    const { bind, ...saved }: SavedInput = this.scene ? savedInputOf(input, this.scene.scene, this.scene) : input;
    return { input: saved, bind, difference, firstValue };
  }

  /** The steps of spirv-opt's passes are only read from their results, so no module between them ever existed. */
  private async findRewrite(pass: number, judge: (place: Place) => Mark | Promise<Mark>): Promise<Rewrite | undefined> {
    const { run } = this;
    const { optimizer, passes } = run.recording;
    if (optimizer.name !== BUILT_IN || this.options.stopsAtPass) return undefined;
    const boundary = await findLastingBoundary(passes[pass - 1].steps, (step) => {
      this.report({ text: `Judging ${run.describe({ pass, step })}` });
      return judge({ pass, step });
    });
    return explainRewrite(run, pass, boundary);
  }

  private blame(culprit: Culprit): Finding {
    const { run } = this;
    let first = culprit.passNumber;
    while (isUnreadable(run.recording, first - 1)) first--;
    if (first === culprit.passNumber) return { verdict: 'broken', culprit };
    const unseen = `the module after ${run.describe({ pass: first })}, cannot be read`;
    const reason = `${unseen}, so the fault is anywhere from there to pass ${culprit.passNumber}: ${culprit.message}`;
    return { ...inconclusive(reason), suspect: run.nameOf(first) };
  }
}

/** A module that cannot run has no use for a scene. */
export async function boundTo(ir: Module, kept: KeptScene): Promise<RunScene | undefined> {
  if (whyNotRunnable({ ir })) return undefined;
  const { scene, loaded } = await (await import('../scenes/kept')).loadKept(kept);
  return { scene, loaded, ...bindStages(loaded, ir) };
}

/** Finds the first pass of a recorded run that breaks the shader. It runs no optimizer. */
export async function bisect(recording: Recording, options: BisectOptions = {}): Promise<Bisection> {
  if (options.gpu) return new FigureSearch(new RecordedRun(recording), options.gpu, options).search();
  const run = new RecordedRun(recording);
  const scene = options.test || !recording.scene ? undefined : await boundTo(run.module({ pass: 0 }), recording.scene);
  const bisector = new Bisector(run, options, scene);
  const { test, picture } = options;
  const finding = await (test
    ? bisector.byTest(test)
    : picture
      ? bisector.byPicture(picture.size)
      : bisector.byOwnChecks());
  const unseen = recording.passes.filter((_, index) => isUnreadable(recording, index + 1)).length;
  if (unseen > 0) bisector.notes.add(`${counted(unseen, 'module')} of the run could not be read, nor judged`);
  return { ...finding, optimizer: recording.optimizer, notes: [...bisector.notes] };
}
