// Tries a claim on concrete values, with the constant evaluator and without the solver.
import { Dice } from '../../../exec/resources/generate';
import { decodeFloat } from '../../../semantics/values/floats';
import { Domain } from '../../../semantics/values/values';
import { edgeValuesOf, evaluate, type Bits } from '../model/evaluate';
import { coneOf, type Expression } from '../model/graph';
import { inputsOf, type Claim } from './claims';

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

function evaluated(cone: readonly Expression[], inputs: Assignment): (expression: Expression) => Bits {
  const values: Bits[] = [];
  const valueOf = ({ id }: Expression): Bits => values[id];
  for (const each of cone) {
    if (each.kind === 'operation') values[each.id] = evaluate(each, each.operands.map(valueOf));
    else values[each.id] = each.kind === 'constant' ? each.bits : inputs.get(each);
  }
  return valueOf;
}

/** Every input if there are at most `limit`, else every mix of edge values, else so many of those. */
export function trialsOf(claim: Claim, limit: number): Trials {
  const { before, after, given, owed } = claim;
  const cone = coneOf([before, after, ...given, ...owed]);
  const inputs = cone.filter(({ kind }) => kind === 'unknown');
  const isExhaustive = 2 ** inputs.reduce((sum, { type }) => sum + type.width, 0) <= limit;
  const choices = inputs.map((input) => {
    const all = isExhaustive
      ? Array.from({ length: 2 ** input.type.width }, (_, i) => BigInt(i))
      : edgeValuesOf(input.type);
    // Or a mix in which all conditions hold would be rare.
    const own = given.filter((condition) => inputsOf([condition]).every((each) => each === input));
    const steps = coneOf(own);
    return all.filter((bits) => own.every(evaluated(steps, new Map([[input, bits]]))));
  });
  const total = choices.reduce((product, { length }) => product * length, 1);
  const dice = new Dice(1);
  let count = 0;
  for (let trial = 0; trial < Math.min(total, limit); trial++) {
    const assignment = new Map<Expression, bigint>();
    let rest = trial;
    for (const [i, input] of inputs.entries()) {
      assignment.set(input, total <= limit ? choices[i][rest % choices[i].length] : dice.pick(choices[i]));
      rest = Math.floor(rest / choices[i].length);
    }
    const valueOf = evaluated(cone, assignment);
    if (!given.every(valueOf)) continue;
    count++;
    const old = valueOf(before);
    if (old !== undefined && !(mayStandFor(claim, old, valueOf(after)) && owed.every(valueOf)))
      return { count, counterexample: assignment };
  }
  return { count };
}
