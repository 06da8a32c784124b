import { describe, expect, it } from 'vitest';
import { hashOf } from '../../../../scripts/prove/stored';
import { run } from '../../../../src/core';
import { parseLine } from '../../../../src/core/rules/notation/parse';
import { RuleProver } from '../../../../src/core/tools/prove/rules/prover';
import type { Solver } from '../../../../src/core/tools/prove/model/solver';

export function describeRuleProofs(solver: Solver) {
  const prove = (line: string, effort = 1e6) => new RuleProver(solver, effort, hashOf).prove([parseLine(line)]);

  describe('a rule', () => {
    it('may be more defined, and is told which of its conditions it needs', async () => {
      expect(await prove('a i8: (UDiv x K) => 0 if (below x K) (below 0 K)')).toMatchObject({
        status: 'proved',
        premises: { '(below x K)': 'needed', '(below 0 K)': 'not needed' },
      });
    });

    it.each([
      'one-input i32: (IEqual (IMul x 12345) 99) => false',
      'zero-sign f16: (FAdd x 0) => x',
      'needs-not-inf f32 [NotNaN NSZ]: (IsInf (FMul x 2)) => false',
      'less-defined i16: (IAdd x (IMul y 0)) => (ShiftRightLogical x (BitwiseAnd y 16))',
      'reals f64 [AllowReassoc]: (FSub (FAdd x y) x) => x',
    ])('%s is refuted by a module that runs', async (line) => {
      const { status, widths } = await prove(line);
      expect(status).toBe('refuted');
      const [before, after] = run(Object.values(widths)[0].counterexample!).outputs;
      expect([before.name, after.name]).toEqual(['results.before', 'results.after']);
      expect(after.value).not.toBe(before.value);
    });

    it('may not add undefined behaviour, even where the old result is undefined', async () => {
      expect((await prove('a i8: (Select (IEqual y 0) undef (UDiv x (UMax y 1))) => (UDiv x y)')).status).toBe(
        'refuted',
      );
    });

    it.each([
      ['a i8: (UDiv x K) => 7 if (below x 0)', /conditions/],
      ['a int: (IAdd x y) => 7 if (narrower x y)', /conditions/],
      ['a f32 [AllowTransform]: (Pow x 1) => x', /no meaning for Pow/],
      ['a i32: (ISub x (IMul (UDiv x y) y)) => (UMod x y)', /gave up/],
    ])('%s is unknown', async (line, reason) => {
      const { status, widths } = await prove(line, 2e4);
      expect([status, Object.values(widths)[0].reason]).toEqual(['unknown', expect.stringMatching(reason)]);
    });
  });
}
