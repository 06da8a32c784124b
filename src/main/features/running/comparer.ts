import type { Module } from '../../../core/ir/module';
import { compareBehaviour, type CompareOptions, type Verdict } from '../../../core/tools/equivalence';

type Comparer = (a: Module, b: Module, options: CompareOptions) => Verdict | Promise<Verdict>;

/** Fails at once if a proof is wanted and the solver is missing. */
export async function comparerFor(prove = false): Promise<Comparer> {
  if (!prove) return compareBehaviour;
  const { proveBehaviour } = await import('../../../core/tools/prove/verify');
  const { findZ3, withZ3 } = await import('../../toolchains/z3/z3');
  findZ3();
  return (a, b, options) => withZ3((solver) => proveBehaviour(a, b, solver, options));
}
