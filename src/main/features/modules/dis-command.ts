import { loadWords } from '../../../core/spirv/loading/load';
import { disassemble } from '../../../core/spirv/text/disassembler';
import { withInput, writeOutput } from '../../platform/io';

export interface DisOptions {
  readonly output: string;
  readonly rawId?: boolean;
  readonly header: boolean;
  readonly indent: boolean;
}

export async function disassembleFile(input: string, { output, rawId, header, indent }: DisOptions): Promise<void> {
  writeOutput(
    output,
    await withInput(input, (bytes) => disassemble(loadWords(bytes).words, { rawIds: rawId, header, indent })),
  );
}
