import { hasTool, runTool } from './tools';

/** What spirv-val has against a module. Without the tool, which CI always has, only our own verifier judges. */
export function spirvValComplaint(words: Uint32Array, env: string, flags: string[] = []) {
  if (!hasTool('spirv-val')) return undefined;
  const { status, stdout, stderr } = runTool('spirv-val', ['--target-env', env, ...flags, '-'], words);
  return status === 0 ? undefined : `${stderr}${stdout.toString()}`.trim();
}
