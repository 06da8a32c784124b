import type { Recording } from '../../store/history/session';
import { readSessionFile } from '../../store/session-file/read';

export const importSession = (bytes: Uint8Array): Recording => readSessionFile(bytes);
