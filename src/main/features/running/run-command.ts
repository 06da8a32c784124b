import { withPlace } from '../../../core/analysis/source/named-places';
import { inputToJson, InputSource, Machine, readRunnable, reportOf, Shader, type Input } from '../../../core/exec';
import { runText } from '../../platform/cli/run-text';
import { checkOneStdin, inputName, withInput, writeOutput } from '../../platform/io';
import { counted, ExitCode, printJson, say, warnAbout } from '../../platform/terminal';
import { bindScene } from '../../../core/exec/scenes';
import { openScene } from '../../scenes/open';
import type { SceneOptions } from '../../scenes/options';

export interface RunOptions extends SceneOptions {
  readonly entry?: string;
  readonly seed?: number;
  readonly saveInput?: string;
  readonly invocations?: number;
  readonly maxSteps?: number;
  readonly targetEnv?: string;
  readonly json?: boolean;
}

/** A value that does not fit its type is found here too, so that the error names this file. */
export async function readInput(path: string): Promise<Input> {
  const { parseInput } = await import('../../store/input-file');
  return withInput(path, (bytes) => new InputSource(parseInput(bytes)).input);
}

export async function run(path: string, options: RunOptions): Promise<void> {
  checkOneStdin(path, options.input);
  const { loaded } = await openScene(options);
  const { entry = loaded.entry, seed = loaded.seed, invocations = loaded.invocations, maxSteps, targetEnv } = options;
  const { shader, input } = await withInput(path, (bytes) => {
    const { ir } = readRunnable(bytes, { targetEnv });
    const input = bindScene({ ...loaded, entry, seed, invocations }, ir);
    return { shader: new Shader(ir, input.entry), input };
  });
  const machine = new Machine(shader, input, { maxSteps, standsIn: true });
  const report = reportOf(shader, machine.finish());
  if (options.saveInput !== undefined) writeOutput(options.saveInput, inputToJson(report.input));
  if (options.json) printJson(report);
  else if (options.saveInput !== '-') writeOutput('-', runText(report));

  const unread = machine.inputs.unreadPlaces();
  if (unread.length > 0)
    warnAbout(inputName(options.input ?? path), [
      `the run did not read ${unread[0]}${unread.length > 1 ? ` or ${counted(unread.length - 1, 'other place')}` : ''}`,
    ]);
  warnAbout(
    inputName(path),
    report.findings.map(
      ({ instruction, source, message, count }) =>
        `${withPlace(instruction, source)}: ${message}${count > 1 ? ` (${count} times)` : ''}`,
    ),
  );
  if (report.status === 'finished') return;
  say(`the run of ${inputName(path)} stopped: ${report.reason}`);
  process.exitCode = report.status === 'undefined-behaviour' ? ExitCode.Failed : ExitCode.Inconclusive;
}
