// Runs two modules on one input. Most inputs give the same bits, and only the others pay for error bounds.
import { decodeFloat } from '../../constants/floats';
import type { Input } from '../inputs/input';
import { InputSource } from '../inputs/source';
import { fromLiteral } from '../format';
import { Machine } from '../machine';
import type { Finding } from '../results';
import type { Shader } from '../shader';
import { widthOf } from '../types';
import { endlessLoopOf } from './endless';
import { Estimator, type EstimatorOptions } from './estimator';
import { Match, matchOf, observablesOf, type EffectPair, type OutputPair } from './outputs';

export type Mismatch =
  { readonly output: OutputPair } | { readonly effects: EffectPair } | { readonly stop: NonNullable<Machine['stop']> };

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

function ran(shader: Shader, inputs: InputSource, maxSteps: number, options?: EstimatorOptions): Machine {
  const machine = new Machine(shader, inputs, { maxSteps, estimator: options && new Estimator(options) });
  machine.advance();
  return machine;
}

function has(machine: Machine, kind: Finding['kind']): boolean {
  return machine.findings.some((finding) => finding.kind === kind);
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
    const finding = [...a.findings, ...b.findings].find(({ kind }) => kind === 'unsupported');
    return {
      kind: 'blocking',
      reason: finding?.message ?? 'an output depends on a constant or a type that is not supported',
    };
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
  if (has(a, 'out-of-range-write')) return 'the first module writes out of range';
  if (has(a, 'divergent-barrier')) return 'the invocations of the first module wait at different barriers';
  if (a.hasAliasing || b.hasAliasing) return 'memory that may be taken not to alias does alias';
  // Between barriers each invocation runs alone and in the same order, unless a subgroup operation interleaves them.
  if (has(a, 'race') && (a.exchanges + b.exchanges > 0 || a.epoch !== b.epoch))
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

export function runTrial(first: Shader, second: Shader, input: Input, maxSteps: number): Trial {
  const inputs = new InputSource(input);
  const a = ran(first, inputs, maxSteps);
  if (a.status !== 'finished') {
    const kind = a.status === 'unsupported' ? 'blocking' : 'silent';
    return { judgement: { kind, reason: `in the first module, ${a.stop!.message}` }, a, b: undefined, steps: a.steps };
  }
  // A variable that costs nothing while it rests in memory costs a step in each block that has a phi for it.
  const allowance = maxSteps + (SLOWDOWN + Math.floor(second.mostPhis / 2)) * a.steps;
  const b = ran(second, inputs, allowance);
  let steps = a.steps + b.steps;
  const judgement = judge(a, b);
  if (judgement.kind !== 'differs' && b.status !== 'out-of-steps') return { judgement, a, b, steps };
  const excuse = excuseOf(a, b);
  if (excuse) return { judgement: { kind: 'excused', reason: excuse }, a, b, steps };

  const estimated = (trustsCloseCalls: boolean): [Machine, Machine] => {
    steps += ESTIMATE_COST * (a.steps + b.steps);
    return [
      ran(first, inputs, maxSteps, { trustsCloseCalls, assumesFinite: true }),
      ran(second, inputs, allowance, { trustsCloseCalls, assumesFinite: hasSpecialValues(inputs) }),
    ];
  };
  let runs = estimated(true);
  if (!runs[0].estimator!.agreesWith(runs[1].estimator!)) runs = estimated(false);
  const isFragile = runs.some(({ estimator }) => estimator!.isFragile);
  const reason = 'the outputs differ after a branch or an index that rounding could have changed';
  if (isFragile) return { judgement: { kind: 'excused', reason }, a, b, steps };
  const loop = b.status === 'out-of-steps' && endlessLoopOf(b);
  const stop = loop && { ...b.stop!, inst: loop, message: 'never ends: a loop repeats without progress' };
  return { judgement: stop ? { kind: 'differs', mismatch: { stop } } : judge(...runs), a, b, steps };
}
