// Runs two modules on one input. Most inputs give the same bits, and only the others pay for error bounds.
import { InputSource, Machine, type Input, type Shader } from '../../exec';
import { Conduct } from '../../exec/interpreter/state/conduct';
import { fromLiteral } from '../../exec/resources/literals';
import { widthOf } from '../../exec/shader/types';
import { decodeFloat } from '../../semantics/values/floats';
import { Audit } from './conduct/audit';
import { otherValueOf, specConstantsOnlyIn } from './declared/spec-constants';
import { endlessLoopOf } from './endless';
import { ErrorEstimator } from './rounding/estimator';
import { Match, matchOf, observablesOf } from './verdict/outputs';
import type { Mismatch } from './verdict/verdict';

export type Judgement =
  | { readonly kind: 'agrees' }
  | { readonly kind: 'differs'; readonly mismatch: Mismatch }
  | {
      /** `silent` runs show nothing; `excused` ones differ as SPIR-V allows; `blocking` ones rule out `same`. */
      readonly kind: 'silent' | 'excused' | 'blocking';
      readonly reason: string;
    };

export interface Trial {
  readonly judgement: Judgement;
  readonly a: Machine;
  /** Undefined if the first run was of no use. */
  readonly b: Machine | undefined;
  readonly steps: number;
}

/** The second module may be this much slower before it counts as stuck. */
const SLOWDOWN = 8;

/** How much longer a step takes with error bounds. */
const ESTIMATE_COST = 4;

/** On how many inputs a specialization constant that only one module has is given another value. */
const RESPECIALIZATIONS = 24;

const FRAGILE = 'the outputs differ after a branch or an index that rounding could have changed';

function ran(shader: Shader, inputs: InputSource, maxSteps: number, estimator?: ErrorEstimator): Machine {
  const extras = estimator ? { estimator } : { conduct: new Conduct(shader.ir) };
  return new Machine(shader, inputs, { maxSteps, ...extras }).run();
}

function judge(a: Machine, b: Machine): Judgement {
  if (b.status === 'unsupported') return { kind: 'blocking', reason: `in the second module, ${b.stop!.message}` };
  if (b.status === 'out-of-steps')
    return {
      kind: 'blocking',
      reason: `the second module had not ended after ${b.steps} steps on an input that takes the first ${a.steps}`,
    };
  if (b.status === 'undefined-behaviour') return { kind: 'differs', mismatch: { stop: b.stop! } };
  const { pairs, sameEffects, parting } = observablesOf(a, b);
  const matches = pairs.map(matchOf);
  if (matches.includes(Match.Different))
    return { kind: 'differs', mismatch: { output: pairs[matches.indexOf(Match.Different)] } };
  if (parting) return { kind: 'differs', mismatch: { effects: parting } };
  if (matches.includes(Match.Unsupported)) {
    const finding = a.findingOf('unsupported') ?? b.findingOf('unsupported');
    const reason = finding?.message ?? 'an output depends on a constant or a type that is not supported';
    return { kind: 'blocking', reason };
  }
  if (matches.includes(Match.Excused))
    return { kind: 'excused', reason: 'the outputs differ, but by no more than rounding can explain' };
  if (sameEffects > 0 || matches.includes(Match.Same)) return { kind: 'agrees' };
  return {
    kind: 'silent',
    reason:
      pairs.length > 0 ? 'all that the first module writes is undefined' : 'no run reached an output or an effect',
  };
}

/** Why the first module does not promise any one result for this input. */
function excuseOf(a: Machine, b: Machine): string | undefined {
  if (a.findingOf('out-of-range-write')) return 'the first module writes out of range';
  if (a.findingOf('divergent-barrier')) return 'the invocations of the first module wait at different barriers';
  if (a.hasAliasing || b.hasAliasing) return 'memory that may be taken not to alias does alias';
  // Between barriers each invocation runs alone and in the same order, unless a subgroup operation interleaves them.
  if (a.findingOf('race') && (a.exchanges + b.exchanges > 0 || a.epoch !== b.epoch))
    return 'the invocations of the first module race';
  if (a.dependsOnOrder && a.exchanges !== b.exchanges) return 'the outputs depend on the order of atomic operations';
  return undefined;
}

function hasSpecialValues(inputs: InputSource): boolean {
  return inputs
    .valuesRead({ withDefaults: false })
    .some(
      ({ type, value }) =>
        type.startsWith('f') &&
        typeof value === 'string' &&
        !Number.isFinite(decodeFloat(fromLiteral(value, type)!, widthOf(type))),
    );
}

/** Both runs again, with error bounds, and the steps that this took. */
function estimated(a: Machine, b: Machine, maxSteps: readonly number[]): { runs: [Machine, Machine]; steps: number } {
  const { inputs } = a;
  const both = (trustsCloseCalls: boolean): { runs: [Machine, Machine]; agree: boolean } => {
    const [ofA, ofB] = [true, hasSpecialValues(inputs)].map(
      (assumesFinite) => new ErrorEstimator({ trustsCloseCalls, assumesFinite }),
    );
    const runs: [Machine, Machine] = [ran(a.shader, inputs, maxSteps[0], ofA), ran(b.shader, inputs, maxSteps[1], ofB)];
    return { runs, agree: ofA.agreesWith(ofB) };
  };
  const [{ runs, agree }, steps] = [both(true), ESTIMATE_COST * (a.steps + b.steps)];
  return agree ? { runs, steps } : { runs: both(false).runs, steps: 2 * steps };
}

function isFragile(runs: readonly Machine[]): boolean {
  return runs.some(({ estimator }) => estimator!.isFragile);
}

function compareOutputs(first: Shader, second: Shader, input: Input, maxSteps: number): Trial {
  const inputs = new InputSource(input);
  const a = ran(first, inputs, maxSteps);
  if (a.status !== 'finished') {
    const kind = a.status === 'unsupported' ? 'blocking' : 'silent';
    return { judgement: { kind, reason: `in the first module, ${a.stop!.message}` }, a, b: undefined, steps: a.steps };
  }
  // A variable that costs nothing while it rests in memory costs a step in each block that has a phi for it.
  const allowance = maxSteps + (SLOWDOWN + Math.floor(second.mostPhis / 2)) * a.steps;
  const b = ran(second, inputs, allowance);
  const steps = a.steps + b.steps;
  const judgement = judge(a, b);
  if (judgement.kind !== 'differs' && b.status !== 'out-of-steps') return { judgement, a, b, steps };
  const excuse = excuseOf(a, b);
  if (excuse) return { judgement: { kind: 'excused', reason: excuse }, a, b, steps };

  const { runs, steps: more } = estimated(a, b, [maxSteps, allowance]);
  const trial = { a, b, steps: steps + more };
  if (isFragile(runs)) return { ...trial, judgement: { kind: 'excused', reason: FRAGILE } };
  const loop = b.status === 'out-of-steps' && endlessLoopOf(b);
  const stop = loop && { ...b.stop!, inst: loop, message: 'never ends: a loop repeats without progress' };
  return { ...trial, judgement: stop ? { kind: 'differs', mismatch: { stop } } : judge(...runs) };
}

/** The same input, with other values for the specialization constants that one module has lost or gained. */
function respecialized({ a, b }: Trial, { inquiry }: Audit, maxSteps: number): Trial | undefined {
  if (!inquiry.mayTry('specialization', RESPECIALIZATIONS)) return undefined;
  // Not both at once, which would hide an id that has only changed.
  const lost = specConstantsOnlyIn(a.shader, b!.shader);
  const unshared = new Map(lost.length > 0 && a.inputs.seed % 4 > 0 ? lost : specConstantsOnlyIn(b!.shader, a.shader));
  if (unshared.size === 0) return undefined;
  const { values, ...settings } = a.inputRead();
  const others = [...unshared].map(([at, constant]) => otherValueOf(at, constant, 1 + (a.inputs.seed % 3)));
  const input = { ...settings, values: [...values.filter(({ at }) => !unshared.has(at)), ...others] };
  const trial = compareOutputs(a.shader, b!.shader, input, maxSteps);
  inquiry.charge(trial.steps);
  return trial.judgement.kind === 'differs' ? trial : undefined;
}

export function runTrial(audit: Audit, input: Input, maxSteps: number): Trial {
  const trial = compareOutputs(audit.first, audit.second, input, maxSteps);
  const { judgement, a, b } = trial;
  if (judgement.kind === 'differs' || b?.status !== 'finished') return trial;
  const unproven = (kind: 'silent' | 'excused', reason: string): Trial =>
    judgement.kind === 'blocking' ? trial : { ...trial, judgement: { kind, reason } };
  if (!a.conduct!.isComplete || !b.conduct!.isComplete)
    return unproven('silent', 'a run has too many accesses to shared memory to compare them');
  const { omissions } = audit.inquiry;
  const breach = audit.breachOf(a, b);
  if (!breach) {
    const other = respecialized(trial, audit, maxSteps);
    if (other || audit.inquiry.omissions === omissions) return other ?? trial;
    return { ...trial, judgement: { kind: 'blocking', reason: 'the checks besides the outputs ran out of steps' } };
  }
  // Runs that may have parted for a reason that SPIR-V allows need not do the same.
  const excuse = judgement.kind === 'agrees' && !a.findingOf('divergent-barrier') ? undefined : excuseOf(a, b);
  if (excuse) return unproven('excused', excuse);
  const { runs } = estimated(a, b, [2 * a.steps, 2 * b.steps]);
  if (isFragile(runs)) return unproven('excused', FRAGILE);
  return { ...trial, a: breach.shownBy, judgement: { kind: 'differs', mismatch: { breach: breach.difference } } };
}
