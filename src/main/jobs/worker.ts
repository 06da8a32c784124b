import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { optimizeBytes } from '../../core/optimize';
import { isBinary, readBinary } from '../../core/spirv/binary';
import { disassemble } from '../../core/spirv/text/disassembler';
import { namingFile } from '../file-errors';
import { readInputFile, writeOutputFile } from '../files';
import type { Recording } from '../history/session';
import { builtInOptimizer } from '../optimizers/built-in';
import { toOutcome, type FileResult, type FileTask, type Outcome, type RecordTask } from './protocol';

export function record({ request, progress }: RecordTask): Promise<Outcome<Recording>> {
  return toOutcome(() => builtInOptimizer.record(request, { onProgress: (update) => progress.postMessage(update) }));
}

export function optimizeFile({ input, output, flags }: FileTask): Promise<Outcome<FileResult>> {
  return toOutcome(async () => {
    let report = '';
    const bytes = await namingFile(input, () => readInputFile(input));
    const { binary, warnings } = await namingFile(input, () => optimizeBytes(bytes, flags, (text) => (report += text)));
    await namingFile(dirname(output), () => mkdirSync(dirname(output), { recursive: true }));
    // The output has the input's name, so text stays text.
    writeOutputFile(output, isBinary(bytes) ? binary : disassemble(readBinary(binary)));
    return { warnings, report };
  });
}
