import { append } from '../../../base/maps';
import { describePlace, type Machine } from '../../../exec';
import { physicalAddressOf } from '../../../exec/interpreter/state/buffers';
import { PRINT, type Output, type SideEffect } from '../../../exec/interpreter/state/results';
import {
  bitsOf,
  Cause,
  Certainty,
  Estimate,
  Handle,
  isNumeric,
  Pointer,
  Undefined,
  type Scalar,
} from '../../../exec/interpreter/state/values';
import { widthOf, type ScalarType } from '../../../exec/shader/types';
import { NO_INST } from '../../../ir/handles';
import { decodeFloat } from '../../../semantics/values/floats';

/** The same place as each of two runs left it. Where a run did not write it, its `inst` is NO_INST. */
export interface OutputPair {
  readonly a: Output;
  readonly b: Output;
  /** If they are operands of an effect: its number among those of its invocation, from 0. */
  readonly effect?: { readonly a: SideEffect; readonly b: SideEffect; readonly index: number };
}

/** Where the effects of an invocation part. One is undefined if that run had no more. */
export interface EffectPair {
  readonly a: SideEffect | undefined;
  readonly b: SideEffect | undefined;
  readonly index: number;
}

export enum Match {
  Same,
  /** The first module leaves it undefined. */
  Open,
  /** It is not the same, but rounding may have made it anything. */
  Excused,
  Unsupported,
  Different,
}

/** The largest relative difference that counts as agreement. */
const LARGEST_ROUNDING = 0.02;

function unwritten(like: Output, value: Scalar = new Undefined(Cause.Unwritten, NO_INST)): Output {
  return { ...like, value, inst: NO_INST, cell: undefined };
}

/** What a run holds at a place that it has not written as such. */
function fallback(machine: Machine, like: Output): Output {
  const { at, offset, type, name, invocation } = like;
  if (!type) return unwritten(like);
  if (offset !== undefined) return unwritten(like, machine.memory.bufferValue(at, offset, type, name));
  if (like.initial !== undefined) return unwritten(like, like.initial);
  if (!like.isAlsoInput) return unwritten(like);
  const bits = machine.inputs.scalar(at, type, name, machine.launch.count > 1 ? invocation : undefined);
  return unwritten(like, type === 'bool' ? bits !== 0n : bits);
}

function pairUp(
  as: readonly Output[],
  bs: readonly Output[],
  missing: (isFromA: boolean, like: Output) => Output,
): OutputPair[] {
  const keyOf = (output: Output): string =>
    output.offset === undefined || !output.type
      ? describePlace(output)
      : `${describePlace(output)} ${widthOf(output.type)}`;
  // Variables may share a place, such as two of one name. They pair in order.
  const rest = new Map<string, Output[]>();
  for (const output of bs) append(rest, keyOf(output), output);
  const pairs = as.map((a) => ({ a, b: rest.get(keyOf(a))?.shift() ?? missing(false, a) }));
  return [...pairs, ...[...rest.values()].flat().map((b) => ({ a: missing(true, b), b }))];
}

function effectsByInvocation({ effects, invocations }: Machine, keepsPrints: boolean): SideEffect[][] {
  const lists = invocations.map((): SideEffect[] => []);
  for (const effect of effects)
    if (keepsPrints || !effect.name.startsWith(PRINT)) lists[effect.invocation].push(effect);
  return lists;
}

/** All that two finished runs show to the outside, side by side. */
export function observablesOf(
  a: Machine,
  b: Machine,
): { pairs: OutputPair[]; sameEffects: number; parting: EffectPair | undefined } {
  const [ofA, ofB] = [a, b].map((machine) =>
    effectsByInvocation(machine, a.shader.catalog.canPrint && b.shader.catalog.canPrint),
  );
  const pairs: OutputPair[] = [];
  let sameEffects = 0;
  for (const [invocation, effects] of ofA.entries()) {
    const others = ofB.at(invocation) ?? [];
    for (let index = 0; index < Math.max(effects.length, others.length); index++) {
      const [first, second] = [effects.at(index), others.at(index)];
      if (!first || first.name !== second?.name) return { pairs, sameEffects, parting: { a: first, b: second, index } };
      sameEffects++;
      for (const pair of pairUp(first.operands, second.operands, (_, like) => unwritten(like)))
        pairs.push({ ...pair, effect: { a: first, b: second, index } });
    }
  }
  const written = pairUp(a.memory.outputs(), b.memory.outputs(), (isFromA, like) => fallback(isFromA ? a : b, like));
  return { pairs: pairs.concat(written), sameEffects, parting: undefined };
}

function floatWidthOf(value: Scalar, type: ScalarType | undefined): number {
  return (value instanceof Estimate && value.floatWidth) || (type?.startsWith('f') ? widthOf(type) : 0);
}

/** Whether the second module may give `b` where the first gives `a`. */
export function matchOf(pair: OutputPair): Match {
  const [a, b] = [pair.a, pair.b].map(
    ({ value }) => (value instanceof Pointer ? physicalAddressOf(value) : undefined) ?? value,
  );
  if ([a, b].some((value) => value instanceof Undefined && value.cause === Cause.Unsupported)) return Match.Unsupported;
  if (a instanceof Undefined) return Match.Open;
  const error = [a, b].reduce((sum: number, value) => sum + (value instanceof Estimate ? value.error : 0), 0);
  if (b instanceof Undefined) return b.cause === Cause.Rounding || error === Infinity ? Match.Excused : Match.Different;
  if (a instanceof Handle && b instanceof Handle && a.place !== b.place) return Match.Different;
  if (!isNumeric(a) || !isNumeric(b)) return Match.Open;
  const [bitsA, bitsB] = [BigInt(bitsOf(a)), BigInt(bitsOf(b))];
  if (bitsA === bitsB) return Match.Same;
  const width = floatWidthOf(a, pair.a.type) || floatWidthOf(b, pair.b.type);
  const [x, y] = width ? [decodeFloat(bitsA, width), decodeFloat(bitsB, width)] : [0, 1];
  if (Number.isNaN(x) && Number.isNaN(y)) return Match.Same;
  if (x === y) return a instanceof Estimate || b instanceof Estimate ? Match.Same : Match.Different;
  if (a instanceof Estimate && a.certainty === Certainty.Required) return Match.Different;
  if (error === Infinity) return Match.Excused;
  if (!width || !(Math.abs(x - y) <= error)) return Match.Different;
  // Values that agree in nothing but an enormous radius say nothing for the two modules.
  return Math.abs(x - y) <= LARGEST_ROUNDING * Math.max(Math.abs(x), Math.abs(y), 1) ? Match.Same : Match.Excused;
}
