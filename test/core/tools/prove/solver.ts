import { afterAll, beforeAll } from 'vitest';
import type { Solver } from '../../../../src/core/tools/prove/model/solver';
import { withZ3 } from '../../../../src/main/toolchains/z3/z3';

/** One z3 for all the tests of a file. */
export function sharedSolver(): Solver {
  let lent: Solver;
  let giveBack: () => void;
  let ended: Promise<void>;
  beforeAll(() => {
    ended = withZ3((solver) => {
      lent = solver;
      return new Promise<void>((resolve) => (giveBack = resolve));
    });
  });
  afterAll(() => (giveBack(), ended));
  return (script) => lent(script);
}
