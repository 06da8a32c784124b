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

const BUSY_MILLISECONDS = 15_000;
/** Checking takes a few milliseconds per megabyte, and every command that writes would pay them. */
const WHOLLY_CHECKED_BYTES = 32 * 1024 * 1024;

/** Version 13 needs Node-API 10 and crashes without it; version 12 serves Node 20. */
const DRIVER = Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20';
const Sqlite = createRequire(import.meta.url)(DRIVER) as typeof BetterSqlite3;

/** Opens a history, and creates or migrates it as needed. Any other file is refused before anything is written. */
export function openDatabase(
  path: string,
  { busyMilliseconds = BUSY_MILLISECONDS, migrations = MIGRATIONS }: OpenOptions = {},
): Database {
  mkdirSync(dirname(path), { recursive: true });
  // Resolved, because SQLite takes "" and ":memory:" for databases that vanish on closing.
  const database = new Sqlite(resolve(path), { timeout: busyMilliseconds });
  try {
    const format = database.transaction(formatOf)(database, migrations.length);
    // The file shrinks when sessions go. This can be chosen only before the first table.
    if (format === 0) database.pragma('auto_vacuum = FULL');
    if (format < migrations.length) database.transaction(migrate).immediate(database, migrations);
    enableWriteAheadLog(database, busyMilliseconds);
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Compiles each text once. For a fixed set of queries, which cost less to run than to compile. */
export function statementsOf(database: Database): Statements {
  const compiled = new Map<string, unknown>();
  const prepare = (sql: string): unknown => compiled.get(sql) ?? compiled.set(sql, database.prepare(sql)).get(sql);
  return { prepare } as Statements;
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

/** When two processes switch a new file at once, SQLite fails one of them without waiting, to avoid a deadlock. */
function enableWriteAheadLog(database: Database, busyMilliseconds: number): void {
  const deadline = Date.now() + busyMilliseconds;
  for (;;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (sqliteCodeOf(error) !== 'BUSY' || Date.now() > deadline) throw error;
    }
  }
}
