import { InputError, UsageError } from '../../../core/base/errors';
import { isBinary, writeBinary } from '../../../core/spirv/binary';
import type { History } from '../../store/history/history';
import { writeOutput } from '../../platform/io';
import { warnAbout } from '../../platform/terminal';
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
  return writeBinary(history.snapshot(id, pass ?? outputPass(history, id), step).words);
}

/** What a failed run had made until then must not pass for its output. An invalid output is the bug to look at. */
function outputPass(history: History, id: number): number {
  const { passCount, failure } = history.session(id);
  if (!failure) return passCount;
  const [summary] = failure.message.split('\n');
  if (failure.kind !== 'invalid-module') {
    throw new InputError(
      `session ${id} has no output, since its run failed (${summary}); --pass ${passCount} gives the last module that it holds`,
    );
  }
  warnAbout(`session ${id}`, [summary]);
  return passCount;
}
