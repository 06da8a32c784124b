import { closeSync, openSync, readSync } from 'node:fs';
import { extname } from 'node:path';
import { languageOfFile } from '../../../core/analysis/source/languages';
import { SESSION_FILE_EXTENSION, SESSION_FILE_MAGIC } from '../../../core/base/session-file';
import { isBinary } from '../../../core/spirv/binary';
import { looksLikeModule, moduleFormOf } from '../../../core/spirv/loading/load';

/** What a file holds, as messages name it. */
export const FILE_FORMS = {
  binary: 'a SPIR-V binary',
  assembly: 'SPIR-V assembly',
  array: 'SPIR-V as a C array',
  source: 'shader source',
  session: 'an exported session',
  database: 'a history or another database',
  settings: 'settings',
  other: 'a file of another kind',
} as const;

export type FileForm = keyof typeof FILE_FORMS;

const SQLITE_MAGIC = 'SQLite format 3\0';
/** Room for the comments that may precede a module. */
const HEAD_BYTES = 4 << 20;

/** By its content, or by its name where that tells nothing. */
export function formOfFile(path: string, size: number): FileForm {
  const head = headOf(path, Math.min(size, HEAD_BYTES));
  if (head.length === 0) return 'other';
  if (head.length >= 4 && isBinary(head)) return 'binary';
  const start = head.toString('latin1', 0, 32);
  if (start.startsWith(SQLITE_MAGIC)) return 'database';
  if (start.startsWith(SESSION_FILE_MAGIC)) return 'session';
  const form = moduleFormOf(head);
  // A report can start with a name such as OpPhi.spv.
  if (form === 'array' || (form === 'assembly' && (looksLikeModule(head) || formOfName(path) === form))) return form;
  return formOfName(path) === 'source' ? 'source' : 'other';
}

/** What a file of this name is meant to hold. */
export function formOfName(name: string): FileForm {
  const extension = extname(name).slice(1).toLowerCase();
  if (extension === 'spv') return 'binary';
  if (extension === 'spvasm') return 'assembly';
  if (extension === SESSION_FILE_EXTENSION) return 'session';
  return languageOfFile(name) ? 'source' : 'other';
}

function headOf(path: string, length: number): Buffer {
  const head = Buffer.allocUnsafe(length);
  const file = openSync(path, 'r');
  try {
    return head.subarray(0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}
