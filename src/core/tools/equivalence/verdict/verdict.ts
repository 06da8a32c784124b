import { describeInstruction, describePlace, formatScalar, Undefined, type Input, type Shader } from '../../../exec';
import type { Coverage, Output, RunResult } from '../../../exec/interpreter/state/results';
import { NO_INST, type Inst } from '../../../ir/handles';
import type { Gap } from './gap';
import type { EffectPair, OutputPair } from './outputs';

/** What one of the two modules did. */
export interface Side {
  readonly value: string;
  /** The instruction that wrote the value, had the effect, or stopped the run. NO_INST if there is none. */
  readonly inst: Inst;
}

export interface Difference {
  /**
   * `stop` means that the second module does something undefined where the first does not, and its run ends there.
   * With the kinds after `interface` the outputs agree here, but need not on a device.
   */
  readonly kind:
    | 'output'
    | 'effect'
    | 'stop'
    | 'interface'
    | 'race'
    | 'synchronization'
    | 'divergence'
    | 'precision'
    | 'claim'
    | 'hazard';
  /** What differs, in words. */
  readonly output: string;
  /** As in `Output`. */
  readonly at?: string;
  readonly offset?: number;
  readonly invocation?: number;
  /** For an effect or its operand: its number among the effects of its invocation, from 0. */
  readonly effect?: number;
  readonly a: Side;
  readonly b: Side;
}

export type Outcome =
  | { readonly verdict: 'same' }
  | {
      readonly verdict: 'differs';
      /** All that either module read, so that each runs on it as it did here. */
      readonly input: Input;
      readonly difference: Difference;
    }
  | {
      readonly verdict: 'inconclusive';
      readonly reason: string;
      /** Only if the runs agreed, but showed too little. Up to 100 of each kind in each module. */
      readonly gaps?: readonly Gap[];
    };

/** Plain data. */
export type Verdict = Outcome & {
  /** How many inputs both modules agreed on. */
  readonly inputs: number;
  readonly tried: number;
  readonly coverage: { readonly a: Coverage; readonly b: Coverage };
};

export type Mismatch =
  | { readonly output: OutputPair }
  | { readonly effects: EffectPair }
  | { readonly stop: NonNullable<RunResult['stop']> }
  | { readonly breach: Difference };

export function side(value: string, inst: Inst = NO_INST): Side {
  return { value, inst };
}

/** Also names the instruction. */
export function sideAt({ shader }: { shader: Shader }, value: string, inst: Inst = NO_INST): Side {
  return side(inst ? `${value}, at ${describeInstruction(shader.ir, inst)}` : value, inst);
}

export function interfaceDifference(output: string, a: Side, b: Side): Difference {
  return { kind: 'interface', output, a, b };
}

function sideOf({ value, type, inst }: Output): Side {
  if (value instanceof Undefined) return { value: inst ? `undefined (${value.cause})` : 'not written', inst };
  return { value: formatScalar(value, type) + (inst ? '' : ' (not written)'), inst };
}

export function differenceOf(mismatch: Mismatch, invocations: number): Difference {
  const ofInvocation = (invocation: number | undefined): string =>
    invocation === undefined || invocations === 1 ? '' : ` of invocation ${invocation}`;
  if ('breach' in mismatch)
    return {
      ...mismatch.breach,
      output: mismatch.breach.output + ofInvocation(mismatch.breach.invocation).replace(' of', ', in'),
    };
  if ('stop' in mismatch) {
    const { message, inst, invocation } = mismatch.stop;
    const output = `the run${ofInvocation(invocation)}`;
    return { kind: 'stop', output, invocation, a: side('ends normally'), b: side(message, inst) };
  }
  if ('effects' in mismatch) {
    const { a, b, index } = mismatch.effects;
    const { invocation } = (a ?? b)!;
    const output = `effect ${index + 1}${ofInvocation(invocation)}`;
    const [ofA, ofB] = [a, b].map((effect) => side(effect?.name ?? 'none', effect?.inst));
    return { kind: 'effect', output, invocation, effect: index, a: ofA, b: ofB };
  }
  const { a, b, effect } = mismatch.output;
  const { at, offset, name } = a;
  const invocation = effect?.a.invocation ?? a.invocation;
  const place = describePlace({ at, offset });
  const within = effect ? ` in effect ${effect.index + 1} (${effect.a.name})` : '';
  const output = (name === place ? name : `${name} (${place})`) + within + ofInvocation(invocation);
  return { kind: 'output', output, at, offset, invocation, effect: effect?.index, a: sideOf(a), b: sideOf(b) };
}
