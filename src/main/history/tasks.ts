import type { Recording } from './session';
import { readSessionFile } from './session-file/read';

export { writeSessionFile as exportSession } from './session-file/write';

export function importSession(bytes: Uint8Array): Recording {
  return readSessionFile(bytes);
}
