import { getSystemErrorMap } from 'node:util';
import { InputError } from '../../../core/base/errors';

export const NOT_A_HISTORY = 'not a SpirScope history; it was left as it is';

const UNCHANGED = 'nothing was saved, and the history is as it was';

export const READ_ONLY = `the history or its folder is read-only: ${UNCHANGED}`;

/** The session, pass or step that was asked for does not exist. */
export class NotFoundError extends InputError {}

/** The history is locked, full, read-only or out of reach, so the same action may work later. */
export class UnavailableError extends InputError {}

/** What the history holds cannot be what was written. */
export class DamageError extends InputError {
  constructor(symptom: string, options?: ErrorOptions) {
    super(
      `the history is damaged (${symptom}) and was left as it is; move it away to start a new one, or name another with --db`,
      options,
    );
  }
}

/** The primary result code, such as `IOERR` for SQLITE_IOERR_WRITE. Undefined for an error that is not SQLite's. */
export function sqliteCodeOf(error: unknown): string | undefined {
  return /^SQLITE_([A-Z]+)/.exec(String((error as { code?: unknown }).code))?.[1];
}

const OBSTACLES: Readonly<Partial<Record<string, string>>> = {
  FULL: `the disk is full: ${UNCHANGED}`,
  IOERR: `the disk refused a read or a write, as it does when it is full: ${UNCHANGED}`,
  BUSY: `the history is locked by another program: ${UNCHANGED}`,
  READONLY: READ_ONLY,
  CANTOPEN: 'the history cannot be opened: it must be a file, in a folder that you may write to',
};

/** Puts a failure of SQLite or the system into words that say what happened to the user's work. Any other stays as it is. */
export function explained(error: unknown): unknown {
  const code = sqliteCodeOf(error);
  const [, refusal] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  if (!code) return refusal ? new UnavailableError(refusal, { cause: error }) : error;
  const { message } = error as Error;
  // The queries are fixed, so a general error such as "no such table" also means that the file is not as written.
  if (code === 'CORRUPT' || code === 'ERROR') return new DamageError(message, { cause: error });
  if (OBSTACLES[code]) return new UnavailableError(OBSTACLES[code], { cause: error });
  return new InputError(code === 'NOTADB' ? NOT_A_HISTORY : message, { cause: error });
}
