import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../main/store/fixtures';
import { runTool } from '../../../support/tools';

/** Throws the compiler's messages, with the text. */
export function compile(source: string, stage: string, flags: string[] = []) {
  const path = join(scratchFolder(), `shader.${stage}`);
  writeFileSync(path, source);
  const { status, stdout, stderr } = runTool('glslangValidator', [
    '--target-env',
    'vulkan1.2',
    ...flags,
    path,
    '-o',
    `${path}.spv`,
  ]);
  if (status !== 0) throw new Error(`${stdout.toString()}${stderr}\n${source}`);
  return readFileSync(`${path}.spv`);
}
