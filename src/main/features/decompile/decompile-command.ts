import { parseModule } from '../../../core/ir/parse';
import { loadWords } from '../../../core/spirv/loading/load';
import { chosenEntryPoint, sourceOf } from '../../../core/tools/decompile';
import { withInput, writeOutput } from '../../platform/io';
import type { CrossLanguage } from '../../toolchains/spirv-cross/spirv-cross';

export interface DecompileOptions {
  readonly output: string;
  readonly as: 'glsl' | CrossLanguage;
  readonly entry?: string;
  readonly targetEnv?: string;
}

export async function decompile(input: string, { output, as, entry, targetEnv }: DecompileOptions): Promise<void> {
  const text = await withInput(input, async (bytes) => {
    const { words } = loadWords(bytes, { targetEnv, skipValidation: true });
    const ir = parseModule(words);
    if (as === 'glsl') return sourceOf(ir, { entry }).text();
    const { crossCompile } = await import('../../toolchains/spirv-cross/spirv-cross');
    return crossCompile(words, as, entry && chosenEntryPoint(ir, entry)?.name);
  });
  writeOutput(output, text);
}
