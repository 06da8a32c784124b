import { loadWords } from '../../../core/spirv/loading/load';
import { disassemble } from '../../../core/spirv/text/disassembler';
import { writeOutput } from '../../platform/io';
import { withModule } from '../../sources/input';
import type { SourceOptions } from '../../sources/options';

export interface DisOptions extends SourceOptions {
  readonly output: string;
  readonly rawId?: boolean;
  readonly header: boolean;
  readonly indent: boolean;
}

export async function disassembleFile(input: string, options: DisOptions): Promise<void> {
  const { output, rawId, header, indent } = options;
  writeOutput(
    output,
    await withModule(input, options, (bytes) => disassemble(loadWords(bytes).words, { rawIds: rawId, header, indent })),
  );
}
