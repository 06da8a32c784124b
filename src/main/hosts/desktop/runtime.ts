import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { packageRoot } from '../../platform/paths';
import { READY_LINE } from './launch-request';
import { stderr } from '../../platform/terminal';

// This file starts Electron from plain Node. It never imports `electron`: that blocks on the runtime's download.

const DOWNLOAD_WAIT_MILLISECONDS = 10_000;

function electronPackage(): string | undefined {
  const folders = createRequire(import.meta.url).resolve.paths('electron') ?? [];
  const manifest = folders.map((folder) => join(folder, 'electron', 'package.json')).find((path) => existsSync(path));
  return manifest && dirname(manifest);
}

/** The Electron executable, if it is on this machine. */
export function installedRuntime(): string | undefined {
  const folder = electronPackage();
  if (!folder) return undefined;
  // Electron's installer writes this file last.
  const pathFile = join(folder, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : undefined;
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const runtime = override ? join(override, name ?? 'electron') : name && join(folder, 'dist', name);
  return runtime && existsSync(runtime) ? runtime : undefined;
}

export function hasDisplay(): boolean {
  const needsServer = process.platform !== 'darwin' && process.platform !== 'win32';
  return !needsServer || Boolean(process.env.DISPLAY) || Boolean(process.env.WAYLAND_DISPLAY);
}

/** Runs the desktop app until it ends, and gives its exit status; or says why it cannot start. */
export async function runDesktopApp(
  args: readonly string[],
  onDownload: () => void,
): Promise<{ status: number } | { obstacle: string }> {
  if (!hasDisplay()) return { obstacle: 'there is no display' };
  const obstacle = installedRuntime() ? undefined : await download(onDownload);
  const runtime = installedRuntime();
  if (!runtime) return { obstacle: obstacle ?? "Electron's runtime is missing" };

  const stop = (): boolean => child.kill();
  process.on('SIGINT', stop).on('SIGTERM', stop);
  // The terminals of some editors set this variable, which turns Electron into plain Node.
  const child = spawn(runtime, [packageRoot, ...args], { env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } });
  let stdout = '';
  child.stdout.on('data', (data: Buffer) => (stdout += data.toString()));
  child.stderr.on('data', (data: Buffer) => stdout.includes(READY_LINE) && stderr().write(data));
  const failure = await failureOf(child);
  process.off('SIGINT', stop).off('SIGTERM', stop);
  if (failure === undefined || child.killed) return { status: 0 };
  return stdout.includes(READY_LINE) ? { status: 1 } : { obstacle: failure };
}

/** Returns why the runtime is still missing. A slow download goes on for as long as this process does. */
async function download(onDownload: () => void): Promise<string | undefined> {
  const folder = electronPackage();
  if (!folder) return 'the electron package is not installed';
  onDownload();
  const installer = spawn(process.execPath, [join(folder, 'install.js')], { stdio: ['ignore', 'ignore', 'pipe'] });
  installer.unref();
  if (installer.stderr instanceof Socket) installer.stderr.unref();
  process.once('exit', () => installer.kill());
  return new Promise((resolve) => {
    const timer = setTimeout(
      resolve,
      DOWNLOAD_WAIT_MILLISECONDS,
      "Electron's runtime is still downloading, for the next launch",
    );
    void failureOf(installer).then((failure) => {
      clearTimeout(timer);
      resolve(failure && `Electron's runtime could not be downloaded (${failure})`);
    });
  });
}

/** Waits for a program's end. If it failed, gives the line of its stderr that most likely says why. */
async function failureOf(child: ChildProcess): Promise<string | undefined> {
  let said = '';
  child.stderr?.on('data', (data: Buffer) => (said += data.toString()));
  try {
    await once(child, 'close');
  } catch (error) {
    return (error as Error).message;
  }
  if (child.exitCode === 0) return undefined;
  const lines = said.split(/\r?\n/).filter(Boolean);
  const ending = `it ended with ${child.signalCode ?? `status ${child.exitCode}`}`;
  return (
    lines.find((line) => line.includes('FATAL')) ?? lines.find((line) => /error/i.test(line)) ?? lines.at(0) ?? ending
  );
}
