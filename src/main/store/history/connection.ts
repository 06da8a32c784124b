import { existsSync, statSync } from 'node:fs';
import { aboutFile } from '../../platform/file-errors';
import {
  BUSY_MILLISECONDS,
  checkStructure,
  hasWriteAheadLog,
  openDatabase,
  type Database,
  type OpenOptions,
  type Statements,
} from './database';
import { explained, NotFoundError, READ_ONLY, UnavailableError } from './faults';
import { continues, landmarksOf, type Landmarks } from './landmarks';
import { isReadOnly, openForReading } from './read-only';

interface Opened {
  readonly database: Database;
  readonly compiled: Map<string, unknown>;
  /** The file's, from just before it was opened. */
  readonly status: string;
  readonly isForWriting: boolean;
  /** Only a connection that is alone can end that mode, so none stays open in it. */
  readonly hasWriteAheadLog: boolean;
}

/**
 * The way to the history that is at a path now. SQLite itself would hold on to a file that was moved, deleted or
 * overwritten, and stay read-only for good, so the file is opened anew whenever its status has changed.
 */
export class Connection {
  /** For use inside `read` and `write`. Each text is compiled once, which costs more than running it. */
  readonly statements = {
    prepare: (sql: string): unknown => {
      const { database, compiled } = this.opened!;
      return compiled.get(sql) ?? compiled.set(sql, database.prepare(sql)).get(sql);
    },
  } as Statements;

  private opened: Opened | undefined;
  private landmarks: Landmarks | undefined;
  private replacements = 0;
  private checkedGeneration: number | undefined;
  private isClosed = false;

  constructor(
    readonly path: string,
    private options: OpenOptions = {},
  ) {
    this.guarded(() => this.open(!existsSync(path)));
  }

  /** It grows when another history has taken this one's place. All that is remembered by an id is then void. */
  get generation(): number {
    try {
      if (!this.opened?.database.inTransaction) this.waitingAtMost(0, () => this.guarded(() => this.open(false)));
    } catch {
      // The next read or write says what is wrong.
    }
    return this.replacements;
  }

  /** In one transaction, so that another process cannot remove a session halfway through. */
  read<Result>(action: (statements: Statements) => Result): Result {
    if (this.opened?.database.inTransaction) return action(this.statements);
    return this.guarded(() => this.open(false).transaction(action)(this.statements));
  }

  /** All of it or nothing. Inside another `write`, it is a part of that one. */
  write<Result>(action: (statements: Statements) => Result): Result {
    if (this.opened?.database.inTransaction) return action(this.statements);
    if (isReadOnly(this.path)) throw new UnavailableError(`${this.path}: ${READ_ONLY}`);
    return this.guarded(() => {
      const database = this.open(true);
      if (this.checkedGeneration !== this.replacements) database.transaction(checkStructure)(database);
      this.checkedGeneration = this.replacements;
      const [result, landmarks] = database
        .transaction(() => [action(this.statements), landmarksOf(this.statements)] as const)
        .immediate();
      this.landmarks = landmarks;
      return result;
    });
  }

  /** Waiting for a lock stops the whole thread, so what will try again anyway should wait only briefly. */
  waitingAtMost<Result>(busyMilliseconds: number, work: () => Result): Result {
    const usual = this.options;
    const adopt = (options: OpenOptions): void => {
      this.options = options;
      this.opened?.database.pragma(`busy_timeout = ${options.busyMilliseconds ?? BUSY_MILLISECONDS}`);
    };
    adopt({ ...usual, busyMilliseconds });
    try {
      return work();
    } finally {
      adopt(usual);
    }
  }

  close(): void {
    this.isClosed = true;
    this.release();
  }

  private open(isForWriting: boolean): Database {
    if (this.isClosed) throw new Error('the history has been closed');
    const status = statusOf(this.path);
    if (this.opened?.status === status && (this.opened.isForWriting || !isForWriting)) return this.opened.database;
    this.release();
    const database = (isForWriting ? openDatabase : openForReading)(this.path, this.options);
    this.opened = { database, compiled: new Map(), status, isForWriting, hasWriteAheadLog: hasWriteAheadLog(database) };
    try {
      database.transaction(() => {
        if (this.landmarks && !continues(this.landmarks, this.statements)) this.replacements++;
        this.landmarks = landmarksOf(this.statements);
      })();
    } catch (error) {
      this.release();
      throw error;
    }
    return database;
  }

  private release(): void {
    this.opened?.database.close();
    this.opened = undefined;
  }

  private guarded<Result>(action: () => Result): Result {
    try {
      const result = action();
      if (this.opened?.hasWriteAheadLog) this.release();
      return result;
    } catch (cause) {
      if (cause instanceof NotFoundError) throw cause;
      this.release();
      const error = explained(cause);
      const named = aboutFile(this.path, error);
      throw error instanceof UnavailableError ? new UnavailableError((named as Error).message, { cause }) : named;
    }
  }
}

function statusOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats ? [stats.dev, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join() : 'missing';
}
