// Tries a claim on concrete values, with the constant evaluator and without the solver.
import { Dice } from '../../../exec/resources/generate';
import { decodeFloat } from '../../../semantics/values/floats';
import { Domain } from '../../../semantics/values/values';
import { edgeValuesOf, evaluate, type Bits } from '../model/evaluate';
import { coneOf, type Expression } from '../model/graph';
import type { Claim } from './claims';

export type Assignment = ReadonlyMap<Expression, bigint>;

export interface Trials {
  /** The cases in which the rule applied. */
  readonly count: number;
  readonly counterexample?: Assignment;
}

function mayStandFor({ before, ignoresZeroSign }: Claim, a: bigint, b: Bits): boolean {
  if (b === undefined || before.type.domain !== Domain.Float) return a === b;
  const [x, y] = [a, b].map((bits) => decodeFloat(bits, before.type.width));
  return Object.is(x, y) || (ignoresZeroSign && x === y);
}

/** Every input if there are at most `limit`, else every mix of edge values, else so many of those. */
export function trialsOf(claim: Claim, limit: number): Trials {
  const { before, after, given, owed } = claim;
  const cone = coneOf([before, after, ...given, ...owed]);
  const inputs = cone.filter(({ kind }) => kind === 'unknown');
  const isExhaustive = 2 ** inputs.reduce((sum, { type }) => sum + type.width, 0) <= limit;
  const choices = inputs.map(({ type }) =>
    isExhaustive ? Array.from({ length: 2 ** type.width }, (_, i) => BigInt(i)) : edgeValuesOf(type),
  );
  const total = choices.reduce((product, { length }) => product * length, 1);
  const dice = new Dice(1);
  const values: Bits[] = [];
  const valueOf = ({ id }: Expression): Bits => values[id];
  let count = 0;
  for (let trial = 0; trial < Math.min(total, limit); trial++) {
    let rest = trial;
    for (const [i, { id }] of inputs.entries()) {
      values[id] = total <= limit ? choices[i][rest % choices[i].length] : dice.pick(choices[i]);
      rest = Math.floor(rest / choices[i].length);
    }
    for (const each of cone) {
      if (each.kind === 'constant') values[each.id] = each.bits;
      if (each.kind === 'operation') values[each.id] = evaluate(each, each.operands.map(valueOf));
    }
    if (!given.every(valueOf)) continue;
    count++;
    const old = valueOf(before);
    if (old !== undefined && !(mayStandFor(claim, old, valueOf(after)) && owed.every(valueOf)))
      return { count, counterexample: new Map(inputs.map((input) => [input, valueOf(input)!])) };
  }
  return { count };
}
