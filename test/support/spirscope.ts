import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { packageRoot } from '../../src/main/platform/paths';
import { SAMPLE, scratchFolder } from '../main/store/fixtures';

export const BIN = join(packageRoot, 'bin', 'spirscope.js');

/** Valid but for line 10, which adds a float to an integer. */
export const INVALID_TEXT = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid  %fn = OpTypeFunction %void
%int = OpTypeInt 32 1  %one = OpConstant %int 1
%float = OpTypeFloat 32  %half = OpConstant %float 0.5
%main = OpFunction %void None %fn
%entry = OpLabel
%sum = OpIAdd %int %one %half
OpReturn
OpFunctionEnd
`;

export const VALID_TEXT = INVALID_TEXT.replace('%one %half', '%one %one');

/** A scratch folder that holds the sample as in.spv, and ways to run the built program there. */
export function workspace(files: Record<string, string | Uint8Array> = {}) {
  const folder = scratchFolder();
  const path = (name: string) => join(folder, name);
  for (const [name, content] of Object.entries({ 'in.spv': SAMPLE, ...files })) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }
  // Keeps the per-user history inside the folder, on every platform.
  const env = {
    ...process.env,
    HOME: folder,
    XDG_DATA_HOME: path('data'),
    XDG_CACHE_HOME: path('cache'),
    LOCALAPPDATA: path('data'),
    NODE: process.execPath,
    BIN,
  };
  const spawn = (program: string, args: string[], input?: string | Uint8Array) => {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, input, maxBuffer: Infinity });
    return { status, stdout, text: stdout.toString(), stderr: stderr.toString() };
  };
  const run = (args: string | string[], input?: string | Uint8Array) =>
    spawn(process.execPath, [BIN, ...(typeof args === 'string' ? args.split(' ') : args)], input);

  return {
    path,
    run,
    read: (name: string) => readFileSync(path(name)),
    has: (name: string) => existsSync(path(name)),
    /** Runs a POSIX shell script in which `spirscope` is the program. */
    shell: (script: string) => spawn('sh', ['-c', `spirscope() { "$NODE" "$BIN" "$@"; }; ${script}`]),
    succeed: (...args: Parameters<typeof run>) => {
      const result = run(...args);
      expect(result.status, result.stderr).toBe(0);
      return result;
    },
    /** Expects the status, nothing on stdout and one line on stderr, and returns that line. */
    refuse: (status: number, ...args: Parameters<typeof run>) => {
      const result = run(...args);
      expect(result).toMatchObject({ status, text: '', stderr: expect.stringMatching(/^error: .+\n$/) as string });
      return result.stderr;
    },
  };
}
