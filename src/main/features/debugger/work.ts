import { InputError } from '../../../core/base/errors';
import { Shader, whyNotRunnable, type PlainInput } from '../../../core/exec';
import { fixedPartOf, fixerOf } from '../../../core/exec/resources/fixed';
import { givenValues, inputOver } from '../../../core/exec/resources/input';
import type { BoundScene } from '../../../core/exec/scenes';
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
  /** The user's own, which lies over the scene's. */
  readonly input: PlainInput;
  readonly scene: SceneInput;
}

export type SceneInput = Pick<BoundScene, 'input' | 'named'>;

interface CarryTask extends Omit<CarriedInput, 'notes'> {
  readonly before: Uint32Array;
  readonly after: Uint32Array;
  readonly breakpoints: OldBreakpoints;
  readonly scene: SceneInput;
}

/** The bound was checked against the user's limit when the session was recorded. */
function moduleOf(words: Uint32Array): Module {
  return parseModule(words, { maxIdBound: Infinity });
}

function shaderOf({ words, input, scene }: RunTask): Shader {
  const ir = moduleOf(words);
  const reason = whyNotRunnable({ ir });
  if (reason) throw new InputError(reason);
  return new Shader(ir, input.entry ?? scene.input.entry);
}

export function trace(
  task: RunTask & Pick<TraceTarget, 'isStrict'> & { readonly invocation: number },
  { report }: TaskContext<number>,
): TracedRun {
  const { input, scene, invocation, isStrict } = task;
  const run = traceRun(shaderOf(task), inputOver(scene.input, input), invocation, { isStrict, onProgress: report });
  // A scene gives much that one run has no use for.
  const own = new Set(input.values?.map(({ at }) => at));
  return { ...run, outcome: { ...run.outcome, unreadPlaces: run.outcome.unreadPlaces.filter((at) => own.has(at)) } };
}

export function carry(task: CarryTask): { input: CarriedInput; breakpoints: CarriedBreakpoints } {
  const [before, after] = [moduleOf(task.before), moduleOf(task.after)];
  return {
    input: carryInput(before, after, task, task.scene.input),
    breakpoints: carryBreakpoints(before, after, task.breakpoints),
  };
}

export function search(task: RunTask, { report }: TaskContext<SearchProgress>): CoverageSearch {
  const { input: own, scene } = task;
  const given = inputOver(scene.input, own);
  const search = searchCoverage(shaderOf(task), { ...given, resources: fixedPartOf(given, scene.named) }, report);
  // What is found becomes the user's own input, so of what was fixed it takes only the user's edits.
  const isFixed = fixerOf(scene.input.resources, scene.named);
  const edits = [...givenValues(own).values()].filter(isFixed);
  const inputOf = ({ values = [], ...settings }: PlainInput): PlainInput => {
    const all = [...values.filter((value) => !isFixed(value)), ...edits];
    return all.length > 0 ? { ...settings, values: all } : settings;
  };
  return {
    ...search,
    found: search.found.map((found, index) => ({ ...found, input: index === 0 ? own : inputOf(found.input) })),
  };
}
