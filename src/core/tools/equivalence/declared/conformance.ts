import type { Module } from '../../../ir/module';
import { verify } from '../../../verifier';
import { LENIENT } from '../../../verifier/problems';
import type { Outcome } from '../verdict/verdict';

/** A module may run here although no driver has to take it. It cannot replace one that a driver must take. */
export function lostConformanceOf(a: Module, b: Module): Outcome | undefined {
  const problemOf = (ir: Module): string | undefined =>
    verify(ir, { ...LENIENT, skipConformance: false }).at(0)?.message;
  const problem = problemOf(b);
  if (!problem || problemOf(a)) return undefined;
  return { verdict: 'inconclusive', reason: `the runs agree, but only the second module is invalid: ${problem}` };
}
