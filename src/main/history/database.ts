import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import type BetterSqlite3 from 'better-sqlite3';
import { InputError } from '../../core/errors';
import { APPLICATION_ID, MIGRATIONS } from './schema';

export type Database = BetterSqlite3.Database;

/** How long to wait for another process that is writing. */
const BUSY_MILLISECONDS = 30_000;
const NOT_A_HISTORY = 'not a SpirScope history';

/** Version 13 needs Node-API 10 and crashes without it; version 12 serves Node 20. */
const DRIVER = Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20';
const Sqlite = createRequire(import.meta.url)(DRIVER) as typeof BetterSqlite3;

/** Opens a history, and creates or migrates it as needed. Any other file is refused before anything is written. */
export function openDatabase(path: string): Database {
  mkdirSync(dirname(path), { recursive: true });
  // Resolved, because SQLite takes "" and ":memory:" for databases that vanish on closing.
  const database = new Sqlite(resolve(path), { timeout: BUSY_MILLISECONDS });
  try {
    if (database.transaction(formatOf)(database) < MIGRATIONS.length) database.transaction(migrate).immediate(database);
    enableWriteAheadLog(database);
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database.close();
    throw hasCode(error, 'SQLITE_NOTADB') ? new InputError(NOT_A_HISTORY) : error;
  }
}

/** Whether SQLite failed for the state of the file or the disk: damaged, locked, read-only or full. */
export function isStorageFault(error: unknown): error is Error {
  return error instanceof Sqlite.SqliteError;
}

function hasCode(error: unknown, code: string): boolean {
  return error instanceof Sqlite.SqliteError && error.code === code;
}

function formatOf(database: Database): number {
  const application = database.pragma('application_id', { simple: true }) as number;
  const format = database.pragma('user_version', { simple: true }) as number;
  const isBlank = application === 0 && format === 0 && !database.prepare('SELECT 1 FROM sqlite_schema').get();
  if (!isBlank && application !== APPLICATION_ID) throw new InputError(NOT_A_HISTORY);
  if (format > MIGRATIONS.length) {
    throw new InputError(
      `a newer SpirScope wrote this history: it has format ${format}, and this version reads up to ${MIGRATIONS.length}`,
    );
  }
  return format;
}

function migrate(database: Database): void {
  // Read again under the write lock: another process may have come first.
  for (const migration of MIGRATIONS.slice(formatOf(database))) database.exec(migration);
  database.pragma(`application_id = ${APPLICATION_ID}`);
  database.pragma(`user_version = ${MIGRATIONS.length}`);
}

/** When two processes switch a new file at once, SQLite fails one of them without waiting, to avoid a deadlock. */
function enableWriteAheadLog(database: Database): void {
  const deadline = Date.now() + BUSY_MILLISECONDS;
  for (;;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!hasCode(error, 'SQLITE_BUSY') || Date.now() > deadline) throw error;
    }
  }
}
