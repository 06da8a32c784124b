import { runInTerminal } from '../../folders/terminal-run';
import { namingFile } from '../../platform/file-errors';
import { inputName } from '../../platform/io';
import { say, stdout, warnAbout } from '../../platform/terminal';
import { readShaderAndScene } from '../../scenes/recorded';
import { shelfOf } from '../../sources/input';
import { sourceOptionsOf, type SourceOptions } from '../../sources/options';
import { defaultHistoryPath } from '../../store/history/history';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';
import { saveRun } from '../../store/save-run';
import { record } from '../../toolchains/optimizers/record';
import { startBrowserHost } from '../browser/server';
import { launchArguments } from '../desktop/launch-request';
import { runDesktopApp } from '../desktop/runtime';
import { pageFragment, type Opening } from '../site';

type LaunchOptions = HistoryOptions & SourceOptions;

export interface ServeOptions extends LaunchOptions {
  readonly port?: number;
}

export async function serve(input: string | undefined, options: ServeOptions): Promise<void> {
  await serveOpening(await prepareHistory(input, options), options);
}

export async function open(input: string | undefined, options: LaunchOptions): Promise<void> {
  const opening = await prepareHistory(input, options);
  const outcome = await runDesktopApp(launchArguments({ db: options.db, ...opening }), () =>
    say("Downloading Electron's runtime, which happens once."),
  );
  if ('status' in outcome) {
    process.exitCode = outcome.status;
    return;
  }
  say(`The desktop app cannot start: ${outcome.obstacle}. Serving the workbench to a browser instead.`);
  await serveOpening(opening, options);
}

/** Records the input, or analyses it if it is several shaders. An unreadable input or history thus fails on the terminal, before anything starts. */
function prepareHistory(input: string | undefined, options: LaunchOptions): Promise<Opening> {
  return withHistory(options, async () => {
    if (input === undefined) return {};
    const shelf = await shelfOf(input, options);
    if (shelf) {
      const { analysisWork } = await import('../../features/analysis/folder');
      const work = analysisWork({ ...shelf, options: sourceOptionsOf(options) }, { options: {}, budgets: {} });
      return { analysis: (await runInTerminal(work, { db: options.db, save: true })).id };
    }
    const { shader, scene, settings } = await readShaderAndScene(input, options, 'variables');
    const recording = await namingFile(inputName(input), () =>
      record({ request: { ...shader, flags: settings.optimize ?? ['-O'] }, showsInvalid: true }),
    );
    if (recording.failure) warnAbout(inputName(input), [recording.failure.message]);
    return { session: (await saveRun({ ...recording, compilation: shader.compilation, scene }, options)).id };
  });
}

async function serveOpening(opening: Opening, { db, port }: ServeOptions): Promise<void> {
  const host = await startBrowserHost(db ?? defaultHistoryPath(), port);
  const stopped = new Promise((stop) => process.once('SIGINT', stop).once('SIGTERM', stop).once('SIGHUP', stop));
  stdout().write(`${host.url}${pageFragment(opening)}\n`);
  say('Open this address in a browser. Ctrl+C stops the server.');
  await stopped;
  await host.close();
}
