import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../core/base/errors';
import { writeBinary } from '../../../core/spirv/binary';
import { findTools } from '../../platform/find-tools';
import { runProgram } from '../../platform/processes';
import { withScratchFolder } from '../../platform/scratch';
import { writeTemporaryFile } from '../../platform/temporary-space';

export type CrossLanguage = 'hlsl' | 'msl';

/** Its own defaults, shader model 3 and Metal 1.2, refuse most of today's shaders. */
const FLAGS: Readonly<Record<CrossLanguage, readonly string[]>> = {
  hlsl: ['--hlsl', '--shader-model', '65', '--hlsl-enable-16bit-types'],
  msl: ['--msl', '--msl-version', '20400'],
};

const TIME_LIMIT_SECONDS = 300;

/** A module as the installed spirv-cross writes it. */
export async function crossCompile(
  words: Uint32Array,
  language: CrossLanguage,
  entry?: string,
  signal?: AbortSignal,
): Promise<string> {
  const program = findTools('spirv-cross').at(0)?.path;
  if (!program) {
    throw new InputError(
      `${language.toUpperCase()} needs spirv-cross, which is neither on PATH nor in $VULKAN_SDK. Install it, or the Vulkan SDK.`,
    );
  }
  return withScratchFolder(async (folder) => {
    const [input, output] = ['module.spv', 'source'].map((name) => join(folder, name));
    await writeTemporaryFile(input, writeBinary(words));
    const args = [input, ...FLAGS[language], ...(entry ? ['--entry', entry] : []), '--output', output];
    const { kind, description, stderr } = await runProgram(program, args, {
      signal,
      timeLimitSeconds: TIME_LIMIT_SECONDS,
    });
    if (kind === 'done') return readFile(output, 'utf8');
    const reason = stderr.trim().replace(/\s+/g, ' ').replace('SPIRV-Cross threw an exception: ', '');
    throw new InputError(`spirv-cross ${description}${reason && `: ${reason}`}`);
  });
}
