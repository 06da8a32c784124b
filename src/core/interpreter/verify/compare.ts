import { entryPointsOf } from '../../ir/entry-points';
import { NO_INST, type Block } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { DEFAULT_SEED, type Input } from '../inputs/input';
import { InputSearch } from '../inputs/search';
import { InputSource } from '../inputs/source';
import { groupSizeOf } from '../launch';
import { programOf } from '../program';
import { entryNameOf, findEntryPoint, Shader, stageOf } from '../shader';
import { unmatchedVariableOf } from './interfaces';
import { specializer } from './specializations';
import { runTrial, type Judgement, type Trial } from './trial';
import { differenceOf, type Coverage, type Difference, type Verdict } from './verdict';

export interface CompareOptions {
  /** Only this entry point of the first module. By default all are compared. */
  readonly entry?: string;
  /** Of the first input. */
  readonly seed?: number;
  /** How many inputs to try for each entry point. By default as many as reach new code, within a budget. */
  readonly inputs?: number;
  /** Tried before any other, such as one that showed a difference earlier. */
  readonly input?: Input;
  /** For one run. By default it grows as needed. */
  readonly maxSteps?: number;
  /** Called after each input, with the share of the work that is done at least. */
  readonly onProgress?: (share: number) => void;
}

const MIN_INPUTS = 24;
const MAX_INPUTS = 400;
/** The search ends when so many inputs in a row have reached nothing new. */
const PATIENCE = 60;
/** Steps for one entry point, over all runs of both modules. */
const BUDGET = 3_000_000;
/** A run costs this much besides its steps. */
const RUN_OVERHEAD = 200;

/** For invocations that do not work together, a few on each of many inputs show more than a full workgroup does. */
const FEW_INVOCATIONS = [1, 2, 1, 4, 1];

type Outcome =
  | { readonly verdict: 'same' }
  | { readonly verdict: 'differs'; readonly input: Input; readonly difference: Difference }
  | { readonly verdict: 'inconclusive'; readonly reason: string; readonly isIdle?: boolean };

class Tally {
  inputs = 0;
  tried = 0;
  readonly blocks = [new Set<Block>(), new Set<Block>()];
  readonly covered = [new Set<Block>(), new Set<Block>()];

  verdict(outcome: Outcome): Verdict {
    const [a, b] = [0, 1].map((side): Coverage => ({
      covered: this.covered[side].size,
      blocks: this.blocks[side].size,
    }));
    const told = outcome.verdict === 'inconclusive' ? { verdict: outcome.verdict, reason: outcome.reason } : outcome;
    return { ...told, inputs: this.inputs, tried: this.tried, coverage: { a, b } };
  }
}

function interfaceDifference(entry: string, output: string, a: string, b: string): Outcome {
  const difference = {
    kind: 'interface',
    output,
    a: { value: a, inst: NO_INST },
    b: { value: b, inst: NO_INST },
  } as const;
  return { verdict: 'differs', input: { entry }, difference };
}

/** Whether `b` does what `a` does, as far as running both on generated inputs can show. Both must be valid. */
export function compareBehaviour(a: Module, b: Module, options: CompareOptions = {}): Verdict {
  const tally = new Tally();
  const [ofA, ofB] = [entryPointsOf(a), entryPointsOf(b)];
  if (ofA.length === 0)
    return tally.verdict({ verdict: 'inconclusive', reason: 'the first module has no entry point' });
  const wanted = options.entry === undefined ? ofA : [findEntryPoint(a, options.entry)];
  const outcomes: Outcome[] = [];
  for (const [index, entry] of wanted.entries()) {
    const name = entryNameOf(a, entry);
    const isAlone = ofA.length === 1 && ofB.length === 1;
    const twin = ofB.find((other) => other.model === entry.model && (isAlone || other.name === entry.name));
    if (!twin)
      return tally.verdict(interfaceDifference(name, `the entry point ${entry.name}`, stageOf(entry), 'missing'));
    const onProgress = (share: number): void => options.onProgress?.((index + share) / wanted.length);
    const isForThis = options.input && findEntryPoint(a, options.input.entry ?? name).inst === entry.inst;
    const shaders = [new Shader(a, name), new Shader(b, entryNameOf(b, twin))] as const;
    const outcome = compareShaders(
      ...shaders,
      { ...options, input: isForThis ? options.input : undefined, onProgress },
      tally,
    );
    if (outcome.verdict === 'differs') return tally.verdict(outcome);
    outcomes.push(
      outcome.verdict === 'inconclusive' && wanted.length > 1
        ? { ...outcome, reason: `${name}: ${outcome.reason}` }
        : outcome,
    );
  }
  const relevant = outcomes.filter((outcome) => outcome.verdict !== 'inconclusive' || !outcome.isIdle);
  return tally.verdict(relevant.find(({ verdict }) => verdict === 'inconclusive') ?? relevant.at(0) ?? outcomes[0]);
}

function compareShaders(a: Shader, b: Shader, options: CompareOptions, tally: Tally): Outcome {
  if (!a.hasEffects && !b.hasEffects)
    return { verdict: 'inconclusive', reason: 'the shader has no output and no effect', isIdle: true };
  [a, b].forEach(({ blocks }, side) => blocks.forEach((block) => tally.blocks[side].add(block)));
  const [size, otherSize] = [a, b].map((shader) => groupSizeOf(programOf(shader, new InputSource({}))));
  if (size?.join() !== otherSize?.join())
    return interfaceDifference(a.name, 'the number of invocations', size!.join(' x '), otherSize!.join(' x '));

  const isCooperative = a.isCooperative || b.isCooperative;
  const whole = Math.min(size?.reduce((product, side) => product * side) ?? (isCooperative ? 4 : 1), 1024);
  const search = new InputSearch(a, options.seed ?? DEFAULT_SEED);
  const specialize = specializer(a, b);
  const judgements: Judgement[] = [];
  let allowance = 20_000 + 3 * a.instructionCount;
  let [work, wasted] = [0, 0];
  const attempt = (input: Input): Trial => {
    const maxSteps =
      options.maxSteps ??
      Math.min(allowance * Math.ceil(Math.sqrt(input.invocations!) + input.invocations! / 8), BUDGET);
    const trial = runTrial(a, b, input, maxSteps);
    work += trial.steps + RUN_OVERHEAD;
    return trial;
  };

  for (let count = 0; ; count++) {
    const agreed = judgements.filter(({ kind }) => kind === 'agrees').length;
    const isSated =
      count >= MIN_INPUTS && agreed >= MIN_INPUTS / 2 && (search.isComplete || search.staleness >= PATIENCE);
    const budget = agreed > 1 ? BUDGET : 3 * BUDGET;
    if (options.inputs === undefined ? isSated || count >= MAX_INPUTS || work > budget : count >= options.inputs) break;
    options.onProgress?.(
      options.inputs === undefined ? Math.min(Math.max(count / MAX_INPUTS, work / BUDGET), 1) : count / options.inputs,
    );

    const given = count === 0 ? options.input : undefined;
    const offered = given ?? search.next();
    const few = size ? Math.min(FEW_INVOCATIONS[count % FEW_INVOCATIONS.length], whole) : 1;
    const values = offered.values ?? (!given && count % 3 === 2 ? specialize(offered.seed!) : []);
    let trial = attempt({ invocations: isCooperative || given ? whole : few, ...offered, values });
    if (trial.judgement.kind === 'differs' && trial.a.launch.count < whole) {
      // The work may only be shared out differently among the invocations.
      const full = attempt({ ...trial.a.inputRead({ withDefaults: false }), invocations: whole });
      if (full.judgement.kind === 'agrees' || full.judgement.kind === 'differs') trial = full;
    }
    const { judgement } = trial;
    const read = (): Input => trial.a.inputRead({ withDefaults: false });
    tally.tried++;
    judgements.push(judgement);
    if (trial.a.status === 'out-of-steps' && agreed < count / 4 + 1) wasted += trial.steps;
    if (wasted > BUDGET / 8) [allowance, wasted] = [allowance * 3, 0];
    search.learn(trial.a.covered, trial.a.status === 'finished', read);
    if (judgement.kind === 'agrees' || judgement.kind === 'differs')
      [trial.a, trial.b!].forEach(({ covered }, side) => covered.forEach((block) => tally.covered[side].add(block)));
    if (judgement.kind === 'agrees') tally.inputs++;
    if (judgement.kind !== 'differs') continue;
    const unmatched = unmatchedVariableOf(a, b);
    if (unmatched)
      return {
        verdict: 'inconclusive',
        reason: `the outputs differ, but ${unmatched} has no binding or location to match it by`,
      };
    return { verdict: 'differs', input: read(), difference: differenceOf(judgement.mismatch, trial.a.launch.count) };
  }
  return conclude(judgements);
}

function conclude(judgements: readonly Judgement[]): Outcome {
  const reasons = (wanted: Judgement['kind']): string[] =>
    judgements.flatMap((judgement) => (judgement.kind === wanted && 'reason' in judgement ? [judgement.reason] : []));
  const agreed = judgements.filter(({ kind }) => kind === 'agrees').length;
  const [blocking, excused, silent] = [reasons('blocking'), reasons('excused'), reasons('silent')];
  if (blocking.length === 0 && agreed > 0 && agreed >= excused.length) return { verdict: 'same' };
  return { verdict: 'inconclusive', reason: [...blocking, ...excused, ...silent].at(0) ?? 'no input was tried' };
}
