import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import type BetterSqlite3 from 'better-sqlite3';
import { InputError } from '../../../core/base/errors';
import { DamageError, NOT_A_HISTORY, sqliteCodeOf } from './faults';
import { APPLICATION_ID, MIGRATIONS } from './schema';

export type Database = BetterSqlite3.Database;
export type Statements = Pick<Database, 'prepare'>;

export interface OpenOptions {
  /** How long to wait for another process that is writing. */
  readonly busyMilliseconds?: number;
  readonly migrations?: readonly string[];
}

export const BUSY_MILLISECONDS = 15_000;
/** Checking takes a few milliseconds per megabyte, and every command that writes would pay them. */
const WHOLLY_CHECKED_BYTES = 32 * 1024 * 1024;

/** Version 13 needs Node-API 10 and crashes without it; version 12 serves Node 20. */
const DRIVER = Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20';
const Sqlite = createRequire(import.meta.url)(DRIVER) as typeof BetterSqlite3;

/** Opens a history, and creates or migrates it as needed. Any other file is refused before anything is written. */
export function openDatabase(path: string, options: OpenOptions = {}): Database {
  mkdirSync(dirname(path), { recursive: true });
  // Resolved, because SQLite takes "" and ":memory:" for databases that vanish on closing.
  const connect = (): Database => new Sqlite(resolve(path), { timeout: options.busyMilliseconds ?? BUSY_MILLISECONDS });
  try {
    return prepared(connect(), options);
  } catch (error) {
    if (!lacksSharedMemory(error)) throw error;
    // With an exclusive lock, SQLite can read a write-ahead log without shared memory, and then end that mode.
    const alone = connect();
    alone.pragma('locking_mode = EXCLUSIVE');
    prepared(alone, options).close();
    return prepared(connect(), options);
  }
}

/** An empty history, or one with the given content. It cannot be written to, since nothing would keep the change. */
export function openInMemory(content: Buffer | undefined, options: OpenOptions = {}): Database {
  const database = prepared(new Sqlite(content), options);
  database.pragma('query_only = ON');
  return database;
}

export function hasWriteAheadLog(database: Database): boolean {
  return database.pragma('journal_mode', { simple: true }) === 'wal';
}

function prepared(database: Database, { migrations = MIGRATIONS }: OpenOptions): Database {
  try {
    const format = database.transaction(formatOf)(database, migrations.length);
    // The file shrinks when sessions go. This can be chosen only before the first table.
    if (format === 0) database.pragma('auto_vacuum = FULL');
    if (format < migrations.length) database.transaction(migrate).immediate(database, migrations);
    if (hasWriteAheadLog(database)) endWriteAheadLog(database);
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** As on a network folder, or where the file that holds it may not be written. */
function lacksSharedMemory(error: unknown): boolean {
  return /^SQLITE_(IOERR_SHM|CANTOPEN|READONLY)/.test(String((error as { code?: unknown }).code));
}

/** Writing to a damaged file could spoil what is left. Of a large one, only the list of sessions is checked. */
export function checkStructure(database: Database): void {
  const bytes = numberOf(database, 'page_count') * numberOf(database, 'page_size');
  const check = bytes <= WHOLLY_CHECKED_BYTES ? 'quick_check(1)' : 'quick_check(sessions)';
  if (database.pragma(check, { simple: true }) !== 'ok') throw new DamageError("it fails SQLite's integrity check");
}

function numberOf(database: Database, pragma: string): number {
  return database.pragma(pragma, { simple: true }) as number;
}

function formatOf(database: Database, latest: number): number {
  const application = numberOf(database, 'application_id');
  const format = numberOf(database, 'user_version');
  const isBlank = application === 0 && format === 0 && !database.prepare('SELECT 1 FROM sqlite_schema').get();
  if (isBlank) return 0;
  if (application !== APPLICATION_ID) throw new InputError(NOT_A_HISTORY);
  if (format < 1) throw new DamageError('it states no format');
  if (format > latest) {
    throw new InputError(
      `a newer SpirScope wrote this history: it has format ${format}, and this version reads up to ${latest}; upgrade, or name another history with --db`,
    );
  }
  return format;
}

function migrate(database: Database, migrations: readonly string[]): void {
  // Read again under the write lock: another process may have come first.
  const format = formatOf(database, migrations.length);
  if (format > 0) checkStructure(database);
  for (const migration of migrations.slice(format)) database.exec(migration);
  database.pragma(`application_id = ${APPLICATION_ID}`);
  database.pragma(`user_version = ${migrations.length}`);
}

/**
 * Format 1 had a write-ahead log. That needs memory which all users of the file share, and a network folder has none.
 * SQLite moves the log into the file first, and declines while another connection has it open.
 */
function endWriteAheadLog(database: Database): void {
  try {
    database.pragma('journal_mode = DELETE');
  } catch (error) {
    if (sqliteCodeOf(error) !== 'BUSY') throw error;
  }
}
