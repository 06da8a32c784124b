import type { Recording } from '../../store/history/session';
import { readSessionFile } from '../../store/session-file/read';

export { writeSessionFile as exportSession } from '../../store/session-file/write';

export function importSession(bytes: Uint8Array): Recording {
  return readSessionFile(bytes);
}
