import { withPlace } from '../../../core/analysis/source/named-places';
import { inputToJson, Machine, readRunnable, reportOf, Shader } from '../../../core/exec';
import { runText } from '../../platform/cli/run-text';
import { checkOneStdin, inputName, writeOutput } from '../../platform/io';
import { counted, ExitCode, printJson, say, warnAbout } from '../../platform/terminal';
import { bindStages } from '../../../core/exec/scenes';
import { openScene } from '../../scenes/open';
import type { SceneOptions } from '../../scenes/options';
import { savedInputOf, seenFrom } from '../../scenes/saved-input';
import { withModule } from '../../sources/input';

export interface RunOptions extends SceneOptions {
  readonly entry?: string;
  readonly seed?: number;
  readonly saveInput?: string;
  readonly invocations?: number;
  readonly maxSteps?: number;
  readonly targetEnv?: string;
  readonly json?: boolean;
}

export async function run(path: string, options: RunOptions): Promise<void> {
  checkOneStdin(path, options.input);
  const { scene, loaded, folder } = await openScene(options);
  const { entry = loaded.entry, seed = loaded.seed, invocations = loaded.invocations, maxSteps, targetEnv } = options;
  const { shader, bound } = await withModule(
    path,
    options,
    (bytes) => {
      const { ir } = readRunnable(bytes, { targetEnv });
      const bound = bindStages({ ...loaded, entry, seed, invocations }, ir);
      return { shader: new Shader(ir, bound.input.entry), bound };
    },
    { debugInfo: 'lines' },
  );
  const machine = new Machine(shader, bound.input, { maxSteps, standsIn: true });
  const report = reportOf(shader, machine.finish());
  const saved = savedInputOf(report.input, scene, bound);
  if (options.saveInput !== undefined)
    writeOutput(options.saveInput, inputToJson(seenFrom(options.saveInput, folder, saved)));
  if (options.json) printJson({ ...report, input: seenFrom('-', folder, saved) });
  else if (options.saveInput !== '-') writeOutput('-', runText(report));

  // A name has been checked against the module, but a place may be misspelt.
  const placed = new Set(loaded.values?.map(({ at }) => at));
  const unread = machine.inputs.unreadPlaces().filter((at) => placed.has(at));
  if (unread.length > 0)
    warnAbout(inputName(options.input!), [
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
