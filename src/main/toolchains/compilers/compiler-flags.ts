import type { Command } from 'commander';
import { DEFAULT_VULKAN_VERSION } from '../../../core/analysis/source/languages';

export interface CompilerFlags {
  readonly stage?: string;
  readonly entryPoint?: string;
  readonly define?: readonly string[];
  readonly include?: readonly string[];
  readonly vulkan?: string;
}

/** Lets a command say how an input that is source gets compiled. */
export function takeCompilerFlags(command: Command): Command {
  const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];
  return command
    .option('--stage <STAGE>', 'For source: vert, frag, comp and so on (default: guessed from the name)')
    .option('--entry-point <NAME>', 'For source: the entry point')
    .option('-D, --define <NAME[=VALUE]>', 'For source: a macro; may be repeated', collect)
    .option('-I, --include <DIR>', 'For source: a folder of included files; may be repeated', collect)
    .option('--vulkan <VERSION>', `For source: the Vulkan version to compile for (default: ${DEFAULT_VULKAN_VERSION})`);
}
