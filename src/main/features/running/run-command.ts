import { withPlace } from '../../../core/analysis/source/named-places';
import { inputToJson, Machine, readRunnable, reportOf, Shader, type RunReport } from '../../../core/exec';
import { describeSpecialization } from '../../../core/tools/specialize/choices';
import { namingFile } from '../../platform/file-errors';
import { runText } from '../../platform/cli/run-text';
import { checkOneStdin, inputName, writeOutput } from '../../platform/io';
import { counted, ExitCode, printable, printJson, say, warnAbout } from '../../platform/terminal';
import { bindStages, type LoadedScene } from '../../../core/exec/scenes';
import { openScene } from '../../scenes/open';
import type { SceneOptions } from '../../scenes/options';
import { savedInputOf, seenFrom } from '../../scenes/saved-input';
import { casesOf, nameWith, outputsFor } from '../../scenes/specialize';
import { withModule } from '../../sources/input';
import type { SpecOptions } from '../../sources/spec-option';

export interface RunOptions extends SceneOptions {
  readonly entry?: string;
  readonly seed?: number;
  readonly saveInput?: string;
  readonly invocations?: number;
  readonly maxSteps?: number;
  readonly targetEnv?: string;
  readonly json?: boolean;
}

export async function run(path: string, options: RunOptions & SpecOptions): Promise<void> {
  checkOneStdin(path, options.input);
  const { scene, loaded, folder } = await openScene(options);
  const { entry = loaded.entry, seed = loaded.seed, invocations = loaded.invocations, maxSteps, targetEnv } = options;
  const ir = await withModule(path, options, (bytes) => readRunnable(bytes, { targetEnv }).ir, { debugInfo: 'lines' });
  const cases = await namingFile(inputName(path), () =>
    casesOf({ ...loaded, entry, seed, invocations }, ir, options.spec),
  );
  const savePaths = options.saveInput === undefined ? [] : outputsFor(options.saveInput, cases);
  const results: object[] = [];
  for (const [index, each] of cases.entries()) {
    const [name, savePath, { specialization }] = [nameWith(inputName(path), each), savePaths.at(index), each];
    const { shader, bound } = await namingFile(name, () => {
      const bound = bindStages(each.scene, ir);
      return { shader: new Shader(ir, bound.input.entry), bound };
    });
    const machine = new Machine(shader, bound.input, { maxSteps, standsIn: true });
    const report = reportOf(shader, machine.finish());
    const saved = savedInputOf(report.input, scene, bound);
    if (savePath !== undefined) writeOutput(savePath, inputToJson(seenFrom(savePath, folder, saved)));
    const heading = specialization
      ? `${index > 0 ? '\n' : ''}== ${printable(describeSpecialization(specialization))}\n`
      : '';
    if (options.json) results.push({ specialization, ...report, input: seenFrom('-', folder, saved) });
    else if (savePath !== '-') writeOutput('-', heading + runText(report));
    const unread = machine.inputs.unreadPlaces();
    if (options.input !== undefined) warnOfUnread(options.input, loaded, unread);
    concludeRun(name, report);
  }
  if (options.json) printJson(options.spec ? results : results[0]);
}

/** A name has been checked against the module, but a place may be misspelt. */
function warnOfUnread(input: string, { values }: LoadedScene, places: readonly string[]): void {
  const placed = new Set(values?.map(({ at }) => at));
  const unread = places.filter((at) => placed.has(at));
  const others = unread.length > 1 ? ` or ${counted(unread.length - 1, 'other place')}` : '';
  if (unread.length > 0) warnAbout(inputName(input), [`the run did not read ${unread[0]}${others}`]);
}

function concludeRun(name: string, report: RunReport): void {
  warnAbout(
    name,
    report.findings.map(
      ({ instruction, source, message, count }) =>
        `${withPlace(instruction, source)}: ${message}${count > 1 ? ` (${count} times)` : ''}`,
    ),
  );
  if (report.status === 'finished') return;
  say(`the run of ${name} stopped: ${report.reason}`);
  const hasFailed = report.status === 'undefined-behaviour' || process.exitCode === ExitCode.Failed;
  process.exitCode = hasFailed ? ExitCode.Failed : ExitCode.Inconclusive;
}
