import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasTool, runTool } from './tools';

/** What spirv-val has against a module. Without the tool, which CI always has, only our own verifier judges. */
export function spirvValComplaint(words: Uint32Array, env: string, flags: string[] = []) {
  if (!hasTool('spirv-val')) return undefined;
  const { status, stdout, stderr } = runTool('spirv-val', ['--target-env', env, ...flags, '-'], words);
  return status === 0 ? undefined : `${stderr}${stdout.toString()}`.trim();
}

/** As `spirvValComplaint`, for many modules in one process. It names a module by its key. */
export function spirvValComplaints(modules: ReadonlyMap<string, Uint32Array>, env: string) {
  if (!hasTool('spirv-val')) return undefined;
  const folder = mkdtempSync(join(tmpdir(), 'spirscope-val-'));
  try {
    for (const [name, words] of modules) writeFileSync(join(folder, `${name}.spv`), words);
    const { status, stdout, stderr } = runTool('spirv-val', ['--target-env', env, folder]);
    return status === 0 ? undefined : `${stderr}${stdout.toString()}`.trim();
  } finally {
    rmSync(folder, { recursive: true });
  }
}
