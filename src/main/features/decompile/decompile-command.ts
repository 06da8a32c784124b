import { parseModule } from '../../../core/ir/parse';
import { loadWords } from '../../../core/spirv/loading/load';
import { chosenEntryPoint, sourceOf } from '../../../core/tools/decompile';
import { writeOutput } from '../../platform/io';
import type { CrossLanguage } from '../../toolchains/spirv-cross/spirv-cross';
import { withModule } from '../../sources/input';
import type { SourceOptions } from '../../sources/options';

export interface DecompileOptions extends SourceOptions {
  readonly output: string;
  readonly as: 'glsl' | CrossLanguage;
  readonly entry?: string;
}

export async function decompile(input: string, options: DecompileOptions): Promise<void> {
  const { output, as, entry, targetEnv } = options;
  const text = await withModule(input, options, async (bytes) => {
    const { words } = loadWords(bytes, { targetEnv, skipValidation: true });
    const ir = parseModule(words);
    if (as === 'glsl') return sourceOf(ir, { entry }).text();
    const { crossCompile } = await import('../../toolchains/spirv-cross/spirv-cross');
    return crossCompile(words, as, entry && chosenEntryPoint(ir, entry)?.name);
  });
  writeOutput(output, text);
}
