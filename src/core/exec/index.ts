// Runs shaders without a GPU. docs/running.md says what is modelled.
//
//   const { ir } = readRunnable(bytes);
//   const result = runShader(ir, { seed: 3 }, { observer });    one run
//   new Machine(new Shader(ir), input).advance(100);            the same, a little at a time
//   const verdict = compareBehaviour(ir, optimized);            `verify`
//
// A run is deterministic: the same module and `Input` give the same instructions in the same order.
import { InputError } from '../base/errors';
import type { Module } from '../ir/module';
import { findProblems, LENIENT, summarizeProblems, type LocatedModule } from '../verifier/problems';
import { readModule, truncationHint, type ReadOptions, type SourceModule } from '../ir/read-module';
import type { Input } from './inputs/input';
import { Machine, type RunOptions } from './machine';
import type { RunResult } from './results';
import { Shader } from './shader';

export { Catalog, stageOf } from './catalog';
export { formatScalar, formatValue } from './format';
export { describePlace, inputToJson, type Input, type InputValue } from './inputs/input';
export { Explorer } from './inputs/explorer';
export { InputSearch } from './inputs/search';
export { InputSource } from './inputs/source';
export { Machine } from './machine';
export type { Region } from './memory/regions';
export { describeInstruction, reportOf, type RunReport } from './report';
export type { Cell, Executed, Finding, MemoryAccess, Output, Status } from './results';
export { Shader } from './shader';
export { SCALAR_TYPES, type DataType, type ScalarType } from './types';
export { Cause, Handle, isComposite, leavesOf, typedLeavesOf, Undefined, type Datum, type Scalar } from './values';
export { compareBehaviour, compareRuns, type CompareOptions } from '../tools/equivalence/compare';
export { describeGap, GAP_TITLES, type Gap } from '../tools/equivalence/gap';
export type { Coverage, Difference, Verdict } from '../tools/equivalence/verdict';

/** Why a module cannot run, on one line. Nothing else here may be given a module for which there is a reason. */
export function whyNotRunnable(module: LocatedModule): string | undefined {
  const problems = findProblems(module, LENIENT);
  if (problems.length > 0) return `the module is invalid: ${summarizeProblems(problems)}`;
  const { ir } = module;
  const unknown = ir.unknownInstructions.find((inst) => ir.isAttached(inst));
  return unknown && `the module has an instruction that SpirScope does not know, with opcode ${ir.op(unknown)}`;
}

/** Reads a binary or assembly text. A module that cannot run is an InputError. */
export function readRunnable(bytes: Uint8Array, options: ReadOptions = {}): SourceModule {
  const module = readModule(bytes, options);
  const reason = whyNotRunnable(module);
  if (reason) throw new InputError(reason + truncationHint(module));
  return module;
}

/** Runs the entry point that `input` names. To run one many times, keep a `Shader`, which keeps its compiled code. */
export function runShader(target: Module | Shader, input: Input = {}, options: RunOptions = {}): RunResult {
  return new Machine(target instanceof Shader ? target : new Shader(target, input.entry), input, options).finish();
}
