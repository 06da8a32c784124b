import { UsageError } from '../../../core/base/errors';
import { isBinary, writeBinary } from '../../../core/spirv/binary';
import type { History } from '../../store/history/history';
import { writeOutput } from '../../platform/io';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

export interface ShowOptions extends HistoryOptions {
  readonly output: string;
  readonly pass?: number;
  readonly step?: number;
}

export async function show(id: number, options: ShowOptions): Promise<void> {
  if (options.step !== undefined && options.pass === undefined) throw new UsageError('--step needs --pass');
  writeOutput(options.output, await withHistory(options, (history) => binaryAt(history, id, options)));
}

function binaryAt(history: History, id: number, { pass, step }: ShowOptions): Uint8Array {
  if (pass === 0 && step === undefined) {
    // The file itself, so that a big-endian input also comes back as it was.
    const file = history.inputFile(id);
    if (isBinary(file)) return file;
  }
  return writeBinary(history.snapshot(id, pass ?? history.session(id).passCount, step).words);
}
