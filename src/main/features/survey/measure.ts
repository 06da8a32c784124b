import { measureModule } from '../../../core/tools/report/analyze';
import { areIdentical } from '../../../core/diff/diff';
import { InputError } from '../../../core/base/errors';
import type { Settings } from '../../../core/pipeline/flags';
import type { Module } from '../../../core/ir/module';
import { parseModule } from '../../../core/ir/parse';
import { loadWords } from '../../../core/spirv/loading/load';
import { findProblems, summarizeProblems } from '../../../core/verifier/problems';
import { readBinary } from '../../../core/spirv/binary';
import { countsOf } from '../../../core/ir/snapshot';
import { settingsOf } from '../../toolchains/spirv-opt/plan';
import type { Pair, Result, SurveyedModule } from './models';

export interface Output {
  readonly flags: readonly string[];
  /** Or why there is none. */
  readonly binary: Uint8Array | string;
}

export interface Measurement extends Pair<Output> {
  readonly input: Uint8Array;
}

interface ReadOutput {
  readonly words: Uint32Array;
  readonly ir: Module;
  /** Set if it is invalid, as its input was. */
  readonly problem?: string;
}

export function measureOutputs({ input, optimizer, against }: Measurement): Omit<SurveyedModule, 'file'> {
  const [ours, theirs] = [optimizer, against].map((output) => read(output, input));
  const identical =
    typeof ours !== 'string' &&
    typeof theirs !== 'string' &&
    ours.words.length === theirs.words.length &&
    areIdentical(ours.words, theirs.words);
  const result = resultOf(ours);
  // Between two releases, most outputs are identical.
  return { identical, optimizer: result, against: identical ? result : resultOf(theirs) };
}

/** An output counts only if it is valid, or its input was not. Otherwise breaking a shader could pass for helping it. */
function read({ binary, flags }: Output, input: Uint8Array): ReadOutput | string {
  if (typeof binary === 'string') return binary;
  const settings = settingsOf(flags);
  try {
    const words = readBinary(binary);
    const ir = parseModule(words, settings);
    const problems = findProblems({ ir }, settings);
    if (problems.length === 0) return { words, ir };
    const problem = `the output is invalid: ${summarizeProblems(problems)}`;
    return isValid(input, settings) ? problem : { words, ir, problem };
  } catch (error) {
    if (error instanceof InputError) return `the output is no module: ${error.message}`;
    throw error;
  }
}

function isValid(bytes: Uint8Array, settings: Settings): boolean {
  return findProblems({ ir: parseModule(loadWords(bytes, settings).words, settings) }, settings).length === 0;
}

function resultOf(output: ReadOutput | string): Result {
  if (typeof output === 'string') return { metrics: {}, failure: output };
  const { instructions, words, blocks, functions } = countsOf(output.ir);
  const sizes = { totalInstructions: instructions, bytes: 4 * words, blocks, functions };
  if (output.problem) return { metrics: sizes, failure: output.problem };
  try {
    return { metrics: { ...sizes, ...measureModule(output.ir) } };
  } catch (error) {
    return { metrics: sizes, failure: `the output cannot be analysed: ${(error as Error).message}` };
  }
}
