import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseLine } from '../../../src/core/rules/notation/parse';
import { printRule } from '../../../src/core/rules/notation/print';
import { Pattern } from '../../../src/core/rules/table/pattern';
import { LINES } from '../../../src/core/rules/table/lines';
import { spirvValComplaints } from '../../support/spirv-val';
import { RULES } from './all-rules';
import { CASES, NEAR_MISSES } from './cases';
import { moduleFor, seeded, type Random } from './expressions';
import { MEMORY_CASES } from './memory-cases';
import { checkAgainstEvaluator } from './oracle';

describe('every rule', () => {
  const witnesses = new Map<string, Uint32Array>();
  afterAll(() => expect(spirvValComplaints(witnesses, 'spv1.4')).toBeUndefined());

  it('has a name of its own, and a case that makes it fire', () => {
    expect([...Object.keys(CASES), ...Object.keys(MEMORY_CASES)].sort()).toEqual(
      [...new Set(RULES.map(({ name }) => name))].sort(),
    );
  });

  it.each(Object.entries(CASES))('%s agrees with the evaluator', (rule, groups) => {
    const random = seeded(1);
    const compared = new Set<string | undefined>();
    for (const [types, ...expressions] of groups) {
      for (const expression of expressions) {
        const draws = /\b[JKL]\b/.test(expression) ? Math.max(3, 24 / types.length) : 1;
        const results = types.flatMap((type) =>
          Array.from({ length: draws }, () => checkAgainstEvaluator(moduleFor(expression, type, random), random)),
        );
        const witness = results.find(({ rules, comparisons }) => rules.includes(rule) && comparisons > 0);
        expect.soft(witness, `${expression} never fired ${rule}`).toBeDefined();
        if (witness) witnesses.set(`${rule}-${witnesses.size}`, witness.words);
        for (const line of results.flatMap(({ lines, comparisons }) => (comparisons > 0 ? lines : [])))
          compared.add(line);
      }
    }
    const hasCase = (line: string) => parseLine(line).some((choice) => compared.has(printRule(choice)));
    expect(LINES.filter((line) => line.startsWith(`${rule} `) && !hasCase(line))).toEqual([]);
  });
});

it('the evaluator exposes a planted fault', () => {
  const faulty = vi.spyOn(Pattern.prototype, 'match').mockImplementation(function (this: Pattern, m, inst) {
    return this.name === 'integer-negated-difference' ? m.operand(inst, 0) : undefined;
  });
  onTestFinished(() => faulty.mockRestore());
  const random = seeded(1);
  const source = moduleFor('(SNegate (ISub x y))', 'i32', random);
  expect(() => checkAgainstEvaluator(source, random)).toThrow('integer-negated-difference changed the result');
});

describe('near misses', () => {
  it.each(
    NEAR_MISSES.flatMap(([types, ...expressions]) => expressions.map((expression) => [expression, types] as const)),
  )('%s stays', (expression, types) => {
    const random = seeded(1);
    for (const type of types)
      expect(checkAgainstEvaluator(moduleFor(expression, type, random), random).rules).toEqual([]);
  });
});

/** Forms by the sort of value that they give; `$` and a sort stands for another expression. */
type Grammar = Record<string, { leaves: string[]; forms: string[] }>;

function randomExpression(random: Random, grammar: Grammar, sort: string) {
  const made: Record<string, string[]> = {};
  const grow = (of: string, depth: number): string => {
    const earlier = (made[of] ??= []);
    if (depth === 0 || random.below(8) === 0) return random.pick(grammar[of].leaves);
    if (earlier.length > 0 && random.below(5) === 0) return random.pick(earlier);
    const text = random
      .pick(grammar[of].forms)
      .replace(/#<(\d)/g, (_, limit: string) => `#${random.below(Number(limit))}`)
      .replace(/\$(\w+)/g, (_, inner: string) => grow(inner, random.below(3) ? depth - 1 : 0));
    earlier.push(text);
    return text;
  };
  return grow(sort, 4);
}

const binary = (names: string, sort: string) => names.split(' ').map((name) => `(${name} $${sort} $${sort})`);

const INTEGER_GRAMMAR: Grammar = {
  int: {
    leaves: ['x', 'x', 'y', 'J', 'K', 'L', '0', '1', '-1', '3'],
    forms: [
      ...binary(
        'IAdd IAdd ISub ISub IMul UDiv SDiv UMod SRem SMod BitwiseAnd BitwiseAnd BitwiseOr BitwiseXor UMin UMax SMin SMax',
        'int',
      ),
      ...['ShiftLeftLogical', 'ShiftRightLogical', 'ShiftRightArithmetic'].flatMap((op) => [
        `(${op} $int 3)`,
        `(${op} $int 5)`,
      ]),
      '(SNegate $int)',
      '(Not $int)',
      '(Bitcast:T (IAdd:U $int (Bitcast:U $int)))',
      '(Select $bool $int $int)',
    ],
  },
  bool: {
    leaves: ['p', 'q', 'true', 'false'],
    forms: [
      ...binary('IEqual INotEqual ULessThan UGreaterThanEqual SLessThanEqual SGreaterThan', 'int'),
      ...binary('LogicalAnd LogicalOr LogicalEqual LogicalNotEqual', 'bool'),
      '(LogicalNot $bool)',
      '(Select $bool $bool $bool)',
    ],
  },
};

const FLOAT_GRAMMAR: Grammar = {
  one: {
    leaves: ['x:S', 'y:S', '0:S', '1:S', '-1:S', '3:S'],
    forms: [...binary('FAdd FSub FMul', 'one'), '(FNegate $one)', '(CompositeExtract:S $two #<2)', '(Dot:S $two $two)'],
  },
  two: {
    leaves: ['x', 'x', 'y', '0', '1', '-1', '3', '[0,1]', '[0.3,-2]'],
    forms: [
      ...binary('FAdd FAdd FSub FSub FMul FMul FMin FMax', 'two'),
      '(FNegate $two)',
      '(FNegate $two)',
      '(FAbs $two)',
      '(FDiv $two [3,-4])',
      '(FDiv $two z)',
      '(FMix $two $two $two)',
      '(Fma $two $two $two)',
      '(VectorTimesScalar $two $one)',
      '(CompositeConstruct:T $one $one)',
    ],
  },
};

const MOVE_GRAMMAR: Grammar = {
  one: {
    leaves: ['x:S', 'y:S', 'K:S', 'undef:S'],
    forms: ['(CompositeExtract:S $four #<4)', '(CompositeExtract:S $two #<2)', '(CompositeExtract:S $matrix #<2 #<2)'],
  },
  two: {
    leaves: ['x:v2f32', 'y:v2f32', 'K:v2f32', 'undef:v2f32'],
    forms: [
      '(CompositeConstruct:v2f32 $one $one)',
      '(VectorShuffle:v2f32 $four $two #<6 #<6)',
      '(CompositeInsert $one $two #<2)',
      '(CompositeExtract:v2f32 $matrix #<2)',
    ],
  },
  four: {
    leaves: ['x', 'y', 'z', 'K', 'null', 'undef'],
    forms: [
      '(CompositeConstruct:T $one $one $one $one)',
      '(CompositeConstruct:T $one $two $one)',
      '(VectorShuffle:T $four $four #<8 #<8 #<8 #<8)',
      '(VectorShuffle:T $two $four #<6 #<6 #<6 #<6)',
      '(CompositeInsert $one $four #<4)',
    ],
  },
  matrix: {
    leaves: ['x:m2v2f32', 'K:m2v2f32', 'null:m2v2f32', 'undef:m2v2f32'],
    forms: [
      '(CompositeConstruct:m2v2f32 $two $two)',
      '(CompositeInsert $two $matrix #<2)',
      '(CompositeInsert $one $matrix #<2 #<2)',
      '(Transpose $matrix)',
    ],
  },
};

describe('rules together', () => {
  it.each([
    ['integers and booleans', INTEGER_GRAMMAR, ['u8', 'u32', 'u64', 'v2u16']],
    ['floats', FLOAT_GRAMMAR, ['v2f64']],
    ['moves of components', MOVE_GRAMMAR, ['v4f32']],
  ])('reach a fixed point with the same result on random %s', (_, grammar, types) => {
    const random = seeded(2);
    let compared = 0;
    for (let i = 0; i < 800; i++) {
      const expression = randomExpression(random, grammar, random.pick(Object.keys(grammar)));
      const source = moduleFor(expression, random.pick(types), random);
      // Later products magnify an early rounding error.
      if (checkAgainstEvaluator(source, random, 2 ** 20).comparisons > 0) compared++;
    }
    expect(compared).toBeGreaterThan(400);
  });
});
