import { inputToJson, readRunnable } from '../../../core/exec';
import { compareBehaviour } from '../../../core/tools/equivalence';
import type { Module } from '../../../core/ir/module';
import { namingFile } from '../../platform/file-errors';
import { verdictText } from '../../platform/cli/run-text';
import { checkOneStdin, inputName, withInput, writeOutput } from '../../platform/io';
import { ExitCode, printJson } from '../../platform/terminal';
import { readInput, type RunOptions } from './run-command';

export interface VerifyOptions extends Omit<RunOptions, 'invocations'> {
  readonly inputs?: number;
}

const EXIT_CODES = { same: ExitCode.Done, differs: ExitCode.Failed, inconclusive: ExitCode.Inconclusive };

export async function verify(pathA: string, pathB: string, options: VerifyOptions): Promise<void> {
  const { entry, seed, inputs, maxSteps, targetEnv, saveInput } = options;
  checkOneStdin(pathA, pathB, options.input);
  const read = (path: string): Promise<Module> => withInput(path, (bytes) => readRunnable(bytes, { targetEnv }).ir);
  const [a, b] = [await read(pathA), await read(pathB)];
  const input = options.input === undefined ? undefined : await readInput(options.input);
  const verdict = await namingFile(inputName(pathA), () =>
    Promise.resolve(compareBehaviour(a, b, { entry, seed, inputs, maxSteps, input })),
  );
  if (verdict.verdict === 'differs' && saveInput !== undefined) writeOutput(saveInput, inputToJson(verdict.input));
  if (options.json) printJson(verdict);
  else if (saveInput !== '-') writeOutput('-', verdictText(verdict, inputName(pathA), inputName(pathB)));
  process.exitCode = EXIT_CODES[verdict.verdict];
}
