import { InputError } from '../../../core/base/errors';
import { Shader, whyNotRunnable, type Input } from '../../../core/exec';
import type { Module } from '../../../core/ir/module';
import { parseModule } from '../../../core/ir/parse';
import {
  carryBreakpoints,
  type CarriedBreakpoints,
  type OldBreakpoints,
} from '../../../core/tools/debugger/carry/breakpoints';
import { carryInput, type CarriedInput } from '../../../core/tools/debugger/carry/input';
import { searchCoverage, type CoverageSearch, type SearchProgress } from '../../../core/tools/debugger/coverage';
import type { TracedRun } from '../../../core/tools/debugger/outcome';
import { traceRun } from '../../../core/tools/debugger/trace-run';
import type { TaskContext } from '../../platform/jobs/task';
import type { TraceTarget } from './models';

interface RunTask {
  readonly words: Uint32Array;
  readonly input: Input;
}

interface CarryTask extends Omit<CarriedInput, 'notes'> {
  readonly before: Uint32Array;
  readonly after: Uint32Array;
  readonly breakpoints: OldBreakpoints;
}

/** The bound was checked against the user's limit when the session was recorded. */
function moduleOf(words: Uint32Array): Module {
  return parseModule(words, { maxIdBound: Infinity });
}

function shaderOf({ words, input }: RunTask): Shader {
  const ir = moduleOf(words);
  const reason = whyNotRunnable({ ir });
  if (reason) throw new InputError(reason);
  return new Shader(ir, input.entry);
}

export function trace(
  task: RunTask & Pick<TraceTarget, 'invocation' | 'isStrict'>,
  { report }: TaskContext<number>,
): TracedRun {
  return traceRun(shaderOf(task), task.input, task.invocation, { isStrict: task.isStrict, onProgress: report });
}

export function carry(task: CarryTask): { input: CarriedInput; breakpoints: CarriedBreakpoints } {
  const [before, after] = [moduleOf(task.before), moduleOf(task.after)];
  return { input: carryInput(before, after, task), breakpoints: carryBreakpoints(before, after, task.breakpoints) };
}

export function search(task: RunTask, { report }: TaskContext<SearchProgress>): CoverageSearch {
  return searchCoverage(shaderOf(task), task.input, report);
}
