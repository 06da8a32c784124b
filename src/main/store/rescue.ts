import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../core/base/errors';
import { SESSION_FILE_EXTENSION } from '../../core/base/session-file';
import { writeOutputFile } from '../platform/files';
import { defaultHistoryPath } from './history/history';
import type { Recording } from './history/session';
import { writeSessionFile } from './session-file/write';

/** Writes a run that the history refused as a session file, in the first place that takes it. Returns its path. */
export function rescue(recording: Recording, historyPath: string): string | undefined {
  const time = recording.createdAt.replace(/[:.]/g, '-');
  const name = `unsaved-${time}-${process.pid}.${SESSION_FILE_EXTENSION}`;
  let content: Uint8Array | undefined;
  for (const folder of [dirname(historyPath), dirname(defaultHistoryPath()), tmpdir()]) {
    try {
      // The history's own folder may be missing because its drive is.
      if (folder === dirname(defaultHistoryPath())) mkdirSync(folder, { recursive: true });
      writeOutputFile(resolve(folder, name), (content ??= writeSessionFile(recording)));
      return resolve(folder, name);
    } catch {
      // On to the next. The user is told why the history refused, and whether there is a file.
    }
  }
  return undefined;
}

/** Rescues a run, and adds to the history's refusal where the run is now. */
export function rescuedFrom(refusal: unknown, recording: Recording, historyPath: string): unknown {
  if (!(refusal instanceof InputError)) return refusal;
  const file = rescue(recording, historyPath);
  const fate = file ? `is kept in ${file}, which you can import` : 'could not be kept in a file either';
  return new InputError(`${refusal.message}. The run ${fate}`, { cause: refusal });
}
