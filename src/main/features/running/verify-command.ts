import { inputToJson, readRunnable, type Input } from '../../../core/exec';
import { fixedPartOf } from '../../../core/exec/resources/fixed';
import { bindStages } from '../../../core/exec/scenes';
import type { Module } from '../../../core/ir/module';
import { namingFile } from '../../platform/file-errors';
import { verdictText } from '../../platform/cli/run-text';
import { checkOneStdin, inputName, writeOutput } from '../../platform/io';
import { ExitCode, printJson } from '../../platform/terminal';
import { openScene } from '../../scenes/open';
import { savedInputOf, seenFrom } from '../../scenes/saved-input';
import { foldersOf, withModule } from '../../sources/input';
import { comparerFor } from './comparer';
import type { RunOptions } from './run-command';

export interface VerifyOptions extends Omit<RunOptions, 'invocations'> {
  readonly inputs?: number;
  readonly prove?: boolean;
}

const EXIT_CODES = { same: ExitCode.Done, differs: ExitCode.Failed, inconclusive: ExitCode.Inconclusive };

export async function verify(pathA: string, pathB: string, options: VerifyOptions): Promise<void> {
  const { entry, seed, inputs, maxSteps, targetEnv, saveInput } = options;
  checkOneStdin(pathA, pathB, options.input);
  const compare = await comparerFor(options.prove);
  const folders = await foldersOf(pathA, pathB);
  if (folders) return (await import('./verify-folders')).verifyFolders(folders, options);
  const read = (path: string): Promise<Module> =>
    withModule(path, options, (bytes) => readRunnable(bytes, { targetEnv }).ir, { debugInfo: 'lines' });
  const [a, b] = [await read(pathA), await read(pathB)];
  const { scene, loaded, folder } = await openScene(options);
  const isGiven = (options.input ?? options.bind ?? options.set) !== undefined;
  const { verdict, bound, resources } = await namingFile(inputName(pathA), async () => {
    const bound = isGiven
      ? bindStages({ ...loaded, entry: loaded.entry ?? entry, seed: loaded.seed ?? seed }, a)
      : undefined;
    const resources = bound && fixedPartOf(bound.input, bound.named);
    const settings = { entry, seed, inputs, maxSteps, input: bound?.input, resources };
    return { verdict: await compare(a, b, settings), bound, resources };
  });
  const inputFor = (output: string, input: Input): Input =>
    bound ? seenFrom(output, folder, savedInputOf(input, scene, bound)) : input;
  if (verdict.verdict === 'differs' && saveInput !== undefined)
    writeOutput(saveInput, inputToJson(inputFor(saveInput, verdict.input)));
  const scope =
    resources && verdict.verdict !== 'differs' && !(options.prove && verdict.verdict === 'same')
      ? 'Every input kept what the scene binds and sets.\n'
      : '';
  if (options.json)
    printJson(verdict.verdict === 'differs' ? { ...verdict, input: inputFor('-', verdict.input) } : verdict);
  else if (saveInput !== '-') writeOutput('-', verdictText(verdict, inputName(pathA), inputName(pathB)) + scope);
  process.exitCode = EXIT_CODES[verdict.verdict];
}
