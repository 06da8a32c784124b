import { readSessionFile, type ReadOptions } from '../../store/session-file/read';
import { withInput } from '../../platform/io';
import { printJson, stdout } from '../../platform/terminal';
import { withHistory, type HistoryOptions } from '../../store/history/with-history';
import { MAX_BUNDLE_BYTES } from '../../store/history/scenes';

export interface ImportOptions extends HistoryOptions, ReadOptions {
  readonly json?: boolean;
}

export async function importSession(path: string, options: ImportOptions): Promise<void> {
  const recording = await withInput(path, (bytes) => readSessionFile(bytes, options), MAX_BUNDLE_BYTES);
  const session = await withHistory(options, (history) => history.session(history.save(recording)));
  if (options.json) printJson(session);
  else stdout().write(`${session.id}\n`);
}
