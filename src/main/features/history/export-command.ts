import { writeSessionFile } from '../../store/session-file/write';
import { UsageError } from '../../../core/base/errors';
import { isStdout, writeOutput } from '../../platform/io';
import { printJson } from '../../platform/terminal';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';

export interface ExportOptions extends HistoryOptions {
  readonly output: string;
  readonly json?: boolean;
}

export async function exportSession(id: number, options: ExportOptions): Promise<void> {
  if (options.json && isStdout(options.output)) throw new UsageError('--json and the session cannot both go to stdout');
  await withHistory(options, (history) => writeOutput(options.output, writeSessionFile(history.recording(id))));
  if (options.json) printJson({ id });
}
