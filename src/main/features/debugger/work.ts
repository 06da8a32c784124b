import { InputError } from '../../../core/base/errors';
import { Shader, whyNotRunnable, type Input } from '../../../core/exec';
import { parseModule } from '../../../core/ir/parse';
import { searchCoverage, type CoverageSearch, type SearchProgress } from '../../../core/tools/debugger/coverage';
import type { TracedRun } from '../../../core/tools/debugger/outcome';
import { traceRun } from '../../../core/tools/debugger/trace-run';
import type { TaskContext } from '../../platform/jobs/task';

interface RunTask {
  readonly words: Uint32Array;
  readonly input: Input;
}

function shaderOf({ words, input }: RunTask): Shader {
  // The bound was checked against the user's limit when the session was recorded.
  const ir = parseModule(words, { maxIdBound: Infinity });
  const reason = whyNotRunnable({ ir });
  if (reason) throw new InputError(reason);
  return new Shader(ir, input.entry);
}

export function trace(task: RunTask & { readonly invocation: number }, { report }: TaskContext<number>): TracedRun {
  return traceRun(shaderOf(task), task.input, task.invocation, { onProgress: report });
}

export function search(task: RunTask, { report }: TaskContext<SearchProgress>): CoverageSearch {
  return searchCoverage(shaderOf(task), task.input, report);
}
