import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, win32 } from 'node:path';
import { expect } from '@playwright/test';
import { APP_FOLDER, hostPath, NODE_FOLDER, wineEnvironment } from '../../scripts/wine.js';
import { samplePath } from '../../src/main/features/record/samples';

export const NODE = `${NODE_FOLDER}\\node.exe`;
export const SAMPLE = readFileSync(samplePath('lighting.frag.spv'));

const HOME = 'C:\\Größe & Co';
const TEMP = `${HOME}\\temp`;

export interface Running {
  readonly child: ChildProcess;
  readonly stdout: () => Buffer;
  readonly ended: Promise<{ status: number | null; bytes: Buffer; stdout: string; stderr: string }>;
}

/** A folder on drive C that holds the sample as in.spv, and ways to run Node for Windows there. */
export class Windows {
  readonly folder = `${HOME}\\my shaders`;
  /** Added to the environment. WINEPATH goes before Windows' own PATH. */
  readonly env: Record<string, string> = { WINEPATH: NODE_FOLDER };
  private readonly started: Running[] = [];

  constructor() {
    rmSync(hostPath(HOME), { recursive: true, force: true });
    mkdirSync(hostPath(TEMP), { recursive: true });
    this.write('in.spv', SAMPLE);
  }

  path(name: string) {
    return win32.resolve(this.folder, name);
  }

  write(name: string, content: string | Uint8Array) {
    const path = hostPath(this.path(name));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return this.path(name);
  }

  read(name: string) {
    return readFileSync(hostPath(this.path(name)));
  }

  has(name: string) {
    return existsSync(hostPath(this.path(name)));
  }

  list(name = '.') {
    return readdirSync(hostPath(this.path(name)));
  }

  /** Writes NAME.cmd, which hands its arguments to a script, as the wrappers that npm installs do. */
  batchTool(name: string, script: string) {
    this.write(`${name}.cjs`, script);
    return this.write(`${name}.cmd`, `@"${NODE}" "%~dpn0.cjs" %*\r\n`);
  }

  startNode(args: string[], input?: string): Running {
    // Under Wine, Node cannot use a Unix pipe.
    const paths = ['out', 'err'].map((name) => hostPath(`${HOME}\\${this.started.length}.${name}`));
    const files = [
      openSync(input ? hostPath(this.path(input)) : '/dev/null', 'r'),
      ...paths.map((path) => openSync(path, 'w')),
    ];
    const child = spawn('wine', [NODE, ...args], {
      cwd: hostPath(this.folder),
      env: {
        PATH: process.env.PATH,
        HOME: process.env.HOME,
        ...wineEnvironment,
        WINETEMP: TEMP,
        WINETMP: TEMP,
        ...this.env,
      },
      stdio: files,
    });
    files.forEach((file) => closeSync(file));
    const stdout = () => readFileSync(paths[0]);
    const ended = once(child, 'exit').then(() => ({
      status: child.exitCode,
      bytes: stdout(),
      stdout: stdout().toString(),
      stderr: readFileSync(paths[1], 'utf8'),
    }));
    this.started.push({ child, stdout, ended });
    return { child, stdout, ended };
  }

  start(args: string[], input?: string) {
    return this.startNode(
      [`${APP_FOLDER}\\bin\\spirscope.js`, '--db', this.path('..\\data\\history.db'), ...args],
      input,
    );
  }

  run(...args: string[]) {
    return this.start(args).ended;
  }

  async succeed(...args: string[]) {
    const result = await this.run(...args);
    expect(result.status, result.stderr).toBe(0);
    return result;
  }

  async json<Result = unknown>(...args: string[]) {
    return JSON.parse((await this.succeed(...args, '--json')).stdout) as Result;
  }

  scratchFolders() {
    return this.list(TEMP).filter((name) => name.startsWith('spirscope'));
  }

  async close() {
    for (const { child } of this.started) child.kill('SIGKILL');
    await Promise.all(this.started.map(({ ended }) => ended));
  }
}
