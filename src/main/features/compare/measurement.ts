import { measureModule } from '../../../core/tools/report/analyze';
import type { Metrics } from '../../../core/tools/report/model/metrics';
import { InputError } from '../../../core/base/errors';
import { parseModule } from '../../../core/ir/parse';
import { findProblems, LENIENT, summarizeProblems } from '../../../core/verifier/problems';

/** The figures of shader analysis, or why a module has none. */
export type Measurement =
  { readonly metrics: Metrics; readonly reason?: undefined } | { readonly metrics: null; readonly reason: string };

export function measure(words: Uint32Array): Measurement {
  try {
    const ir = parseModule(words, { maxIdBound: Infinity });
    const problems = findProblems({ ir }, { ...LENIENT, maxIdBound: Infinity });
    if (problems.length > 0) return { metrics: null, reason: `the module is invalid: ${summarizeProblems(problems)}` };
    return { metrics: measureModule(ir) };
  } catch (error) {
    if (error instanceof InputError) return { metrics: null, reason: error.message };
    throw error;
  }
}
