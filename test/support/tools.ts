import { spawnSync } from 'node:child_process';
import { findTool } from '../../scripts/find-tool.js';

/** Whether an outside program such as spirv-val is installed. CI may not skip a suite, so there a missing one throws. */
export function hasTool(name: string): boolean {
  if (process.env.CI === 'true') toolPath(name);
  return findTool(name) !== undefined;
}

export function toolPath(name: string): string {
  const path = findTool(name);
  if (!path) throw new Error(`${name} is neither in .tools/ nor on PATH. \`npm test\` installs it.`);
  return path;
}

export interface ToolResult {
  /** Null if a signal ended the tool. */
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs a tool to its end with `input` on its stdin. A failing status is a result, not an exception. */
export function runTool(name: string, args: readonly string[], input?: string | Uint8Array | Uint32Array): ToolResult {
  const bytes = typeof input === 'object' ? Buffer.from(input.buffer, input.byteOffset, input.byteLength) : input;
  const { status, stdout, stderr, error } = spawnSync(toolPath(name), args, { input: bytes, maxBuffer: Infinity });
  // A tool that refuses its arguments closes stdin early, and its status and message say more than EPIPE does.
  if (error && status === null) throw error;
  return { status, stdout, stderr: stderr.toString() };
}
