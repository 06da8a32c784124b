import { InputError } from '../../../core/base/errors';
import { loadWords, type LoadOptions } from '../../../core/spirv/loading/load';
import { isBinary, writeBinary } from '../../../core/spirv/binary';
import { withInput, writeOutput } from '../../platform/io';

export interface AsOptions extends LoadOptions {
  readonly output: string;
}

export async function assembleFile(input: string, options: AsOptions): Promise<void> {
  const { words } = await withInput(input, (bytes) => {
    if (isBinary(bytes)) throw new InputError('word 0: this is a SPIR-V binary already, not assembly text');
    return loadWords(bytes, options);
  });
  writeOutput(options.output, writeBinary(words));
}
