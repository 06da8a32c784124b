// Runs shaders without a GPU. docs/running.md says what is modelled.
//
//   const { ir } = readRunnable(bytes);
//   const result = runShader(ir, { seed: 3 }, { observer });    one run
//   new Machine(new Shader(ir), input).advance(100);            the same, a little at a time
//
// A run is deterministic: the same module and `Input` give the same instructions in the same order.
//
// Each folder imports only from those before it: shader, resources, interpreter (state, then instructions), engine,
// and on top of that scenes, traces and search.
import type { Module } from '../ir/module';
import type { Input } from './resources/input';
import { Machine, type RunOptions } from './interpreter/machine';
import type { RunResult } from './interpreter/state/results';
import { Shader } from './shader/shader';

export { Catalog, stageOf } from './shader/catalog';
export { formatScalar, formatValue } from './interpreter/state/format';
export { describePlace, inputToJson, type Input, type InputValue, type PlainInput } from './resources/input';
export { createEngine } from './create-engine';
export { Ending, type Engine, type EngineOptions, type StageSlot } from './engine/engine';
export { inputForLanes } from './engine/lanes';
export { Explorer } from './search/explorer';
export { InputSearch } from './search/search';
export { InputSource } from './resources/source';
export { Machine } from './interpreter/machine';
export { describeInstruction, reportOf, type RunReport } from './interpreter/report';
export type { Coverage, Executed, Finding, MemoryAccess, Output, Status } from './interpreter/state/results';
export { readRunnable, whyNotRunnable } from './shader/runnable';
export { Shader } from './shader/shader';
export { SCALAR_TYPES, type DataType, type ScalarType } from './shader/types';
export { Cause, isComposite, leavesOf, typedLeavesOf, Undefined, type Datum } from './interpreter/state/values';

/** Runs the entry point that `input` names. To run one many times, keep a `Shader`, which keeps its compiled code. */
export function runShader(target: Module | Shader, input: Input = {}, options: RunOptions = {}): RunResult {
  return new Machine(target instanceof Shader ? target : new Shader(target, input.entry), input, options).finish();
}
