// Values of expressions on a few made-up inputs. They only suggest what may be equal; nothing is proved from them.
import { mixHash } from '../../../base/hash';
import { append } from '../../../base/maps';
import { hashText } from '../../../exec/resources/generate';
import { encodeFloat } from '../../../semantics/values/floats';
import { Domain, type ValueType } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { evaluate } from '../model/evaluate';
import { coneOf, type Expression } from '../model/graph';
import { isOperation } from './folding';
import type { Carried, Loop } from './summary';

const MAX_PAIRING_ROUNDS = 8;

function mixBits(hash: number, bits: bigint): number {
  return mixHash(bits >> 32n ? mixHash(hash, Number(bits >> 32n)) : hash, Number(BigInt.asUintN(32, bits)));
}

/** Small numbers in every other sample, so that comparisons go both ways. */
function madeUp({ domain, width }: ValueType, hash: number, sample: number): bigint {
  if (domain === Domain.Float)
    return encodeFloat((hash / 2 ** 29 - (sample % 2 ? 1 : 0)) * (sample % 4 < 2 ? 0.5 : 4), width);
  const isSmall = domain === Domain.Integer && sample % 2 === 0;
  return BigInt.asUintN(width, isSmall ? BigInt(hash % (4 + sample)) : (BigInt(hash) * 0x9e3779b97f4a7c15n) >> 13n);
}

export class Samples {
  private readonly values = new Map<Expression, readonly bigint[]>();

  /** Inputs with the same seed get the same values. By default it comes from the name. */
  constructor(
    private readonly count: number,
    private readonly seeds?: ReadonlyMap<Expression, number>,
  ) {}

  signatureOf(expression: Expression): number {
    const { domain, width } = expression.type;
    return this.of(expression).reduce(mixBits, 4 * width + domain);
  }

  varies(expression: Expression): boolean {
    return new Set(this.of(expression)).size > 1;
  }

  /** Of a condition: the outcome that it never had, if any. */
  unseenOutcomeOf(condition: Expression): boolean | undefined {
    return this.varies(condition) ? undefined : this.of(condition)[0] === 0n;
  }

  private of(root: Expression): readonly bigint[] {
    const { values } = this;
    if (!values.has(root))
      for (const each of coneOf([root], (other) => values.has(other)))
        if (!values.has(each)) values.set(each, this.compute(each));
    return values.get(root)!;
  }

  private compute(expression: Expression): readonly bigint[] {
    const { kind, name, type, bits, operands } = expression;
    const columns = operands.map((operand) => this.values.get(operand)!);
    // An optimizer takes the defined arm for both.
    const idle = isOperation(expression, Op.Select)
      ? operands.findIndex((operand, i) => i > 0 && operand.kind === 'undefined')
      : -1;
    if (idle > 0) return columns[3 - idle];
    const seed = kind === 'unknown' ? (this.seeds?.get(expression) ?? hashText(1, name)) : 0;
    return Array.from({ length: this.count }, (_, sample) => {
      const row = columns.map((column) => column[sample]);
      if (kind === 'unknown') return madeUp(type, row.reduce(mixBits, mixHash(seed, sample)), sample);
      return kind === 'operation' ? (evaluate(expression, row) ?? 0n) : bits;
    });
  }
}

/**
 * For what the second module's loops carry, its likely counterpart in the first. All start as one class for each loop
 * and type, and a class splits where first or next values differ. The proof then checks each pair that it relies on.
 */
export function pairCarried(olds: readonly Loop[], news: readonly Loop[]): Map<Carried, Carried> {
  const all = [olds, news].flatMap((loops) =>
    loops.flatMap(({ carried }, loop) => carried.map((each) => ({ ...each, loop }))),
  );
  let classes = new Map(
    all.map(({ symbol, loop }) => [symbol, mixHash(loop, 4 * symbol.type.width + symbol.type.domain)]),
  );
  const countOf = (each: typeof classes): number => new Set(each.values()).size;
  for (let round = 0, isStable = false; round < MAX_PAIRING_ROUNDS && !isStable; round++) {
    const [samples, before] = [new Samples(6, classes), classes];
    classes = new Map(
      all.map(({ symbol, first, next }) => [
        symbol,
        [first, next].map((each) => samples.signatureOf(each)).reduce(mixHash, before.get(symbol)!),
      ]),
    );
    isStable = countOf(classes) === countOf(before);
  }
  const members = new Map<number, Carried[]>();
  for (const old of olds.flatMap(({ carried }) => carried)) append(members, classes.get(old.symbol)!, old);
  const [pairs, taken] = [new Map<Carried, Carried>(), new Set<Carried>()];
  for (const [loop, { carried }] of news.entries()) {
    // A module that has changed only in its arithmetic carries the same things in the same order.
    const own = olds[loop].carried;
    const isAlike =
      own.length === carried.length && own.every(({ symbol }, i) => symbol.type === carried[i].symbol.type);
    for (const [i, each] of carried.entries()) {
      const alike = (members.get(classes.get(each.symbol)!) ?? []).filter(
        (old) => own.includes(old) && old.symbol.type === each.symbol.type,
      );
      const byPlace = isAlike || i === 0 ? own[i] : undefined;
      const twin =
        byPlace && (alike.length === 0 || alike.includes(byPlace))
          ? byPlace
          : (alike.find((old) => !taken.has(old)) ?? alike.at(0));
      // Two values that may both stand for an undefined one need not be equal.
      if (!twin || (taken.has(twin) && (twin.first.isPartial || twin.next.isPartial))) continue;
      pairs.set(each, twin);
      taken.add(twin);
    }
  }
  return pairs;
}
