import { InputError } from '../../../core/base/errors';

export const NOT_A_HISTORY = 'not a SpirScope history; it was left as it is';

const UNCHANGED = 'nothing was saved, and the history is as it was';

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

const EXPLANATIONS: Readonly<Partial<Record<string, string>>> = {
  FULL: `the disk is full: ${UNCHANGED}`,
  IOERR: `the disk refused a read or a write, as it does when it is full: ${UNCHANGED}`,
  BUSY: `the history is locked by another program: ${UNCHANGED}; try again when that program has finished`,
  READONLY: `the history or its folder is read-only: ${UNCHANGED}`,
  CANTOPEN: 'the history cannot be opened: it must be a file, in a folder that you may write to',
  NOTADB: NOT_A_HISTORY,
};

/** Puts a failure of SQLite into words that say what happened to the user's work. Any other error stays as it is. */
export function explained(error: unknown): unknown {
  const code = sqliteCodeOf(error);
  if (!code) return error;
  const { message } = error as Error;
  // The queries are fixed, so a general error such as "no such table" also means that the file is not as written.
  if (code === 'CORRUPT' || code === 'ERROR') return new DamageError(message, { cause: error });
  return new InputError(EXPLANATIONS[code] ?? message, { cause: error });
}
