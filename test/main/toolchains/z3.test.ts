import { tmpdir } from 'node:os';
import { expect, it } from 'vitest';
import { findZ3, withZ3 } from '../../../src/main/toolchains/z3/z3';

it('says how to get the solver', () => {
  expect(() => findZ3([tmpdir()])).toThrow(`npm install --prefix "${tmpdir()}" z3-solver`);
});

it('stops a query that overruns its time', async () => {
  const endless = `(declare-const x (_ BitVec 64)) (declare-const y (_ BitVec 64))
    (assert (distinct (bvsub x (bvmul (bvudiv x y) y)) (bvurem x y))) (check-sat)`;
  expect(await withZ3((solver) => solver(endless), 50)).toBeUndefined();
}, 60_000);
