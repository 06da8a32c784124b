import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

/** The app prints this line once its window shows the page. An exit before that means that it could not start. */
export const READY_LINE = 'SpirScope is ready';

/** What one launch of the app asks for. Its paths are absolute, because an instance that already runs may serve it. */
export interface LaunchRequest {
  readonly db?: string;
  readonly session?: number;
  /** That of a folder, in the history. */
  readonly analysis?: number;
  readonly file?: string;
}

export function launchArguments({ db, session, analysis }: Omit<LaunchRequest, 'file'>): string[] {
  return Object.entries({ db, session, analysis }).flatMap(([name, value]) =>
    value === undefined ? [] : `--${name}=${value}`,
  );
}

/** `isDefaultApp` says that Electron was given the app's folder as its first argument. */
export function parseLaunchRequest(argv: readonly string[], isDefaultApp: boolean): LaunchRequest {
  const { values, positionals } = parseArgs({
    args: argv.slice(1),
    options: { db: { type: 'string' }, session: { type: 'string' }, analysis: { type: 'string' } },
    // Chromium's switches come on the same command line.
    strict: false,
  });
  const file = positionals.at(isDefaultApp ? 1 : 0);
  return {
    db: typeof values.db === 'string' ? resolve(values.db) : undefined,
    session: typeof values.session === 'string' ? Number(values.session) : undefined,
    analysis: typeof values.analysis === 'string' ? Number(values.analysis) : undefined,
    file: file === undefined ? undefined : pathOf(file),
  };
}

/** A Linux desktop may name the file by its URL. */
function pathOf(file: string): string {
  return file.startsWith('file:///') ? fileURLToPath(file) : resolve(file);
}
