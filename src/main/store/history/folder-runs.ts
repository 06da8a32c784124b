import { hostname } from 'node:os';
import { InputError } from '../../../core/base/errors';
import { pack, unpack } from './chunks';
import type { Connection } from './connection';
import { DamageError, NotFoundError } from './faults';
import {
  byFile,
  folderRunName,
  type FileRow,
  type FolderRun,
  type FolderRunKind,
  type FolderRunSummary,
} from './folder-run';
import { conditionsOf, folded } from './search';
import type { Chunk } from './session';

/** A run that goes on is saved at least this often. One that misses several turns has lost its process. */
export const HEARTBEAT_MILLISECONDS = 10_000;
const SILENT_MILLISECONDS = 4 * HEARTBEAT_MILLISECONDS;

const KIND_NAMES: Readonly<Record<FolderRunKind, string>> = { survey: 'a survey', analysis: 'an analysis' };

const SUMMARY = `SELECT id, kind, created_at AS createdAt, folder, version, title, outcome, status, failure,
  module_count AS moduleCount, done_count AS doneCount, deleted_at AS deletedAt,
  machine, process_id AS processId, saved_at AS savedAt FROM folder_runs`;

interface SummaryRow extends Omit<FolderRunSummary, 'failure' | 'deletedAt'> {
  readonly failure: string | null;
  readonly deletedAt: string | null;
  readonly machine: string;
  readonly processId: number;
  readonly savedAt: string;
}

export interface FolderRunQuery {
  readonly search?: string;
  /** Lists those that can be restored, in place of the others. */
  readonly isDeleted?: boolean;
}

/** The surveys and folder analyses in a history. Each is saved as it goes, with its rows in batches. */
export class FolderRuns {
  constructor(private readonly connection: Connection) {}

  /** Newest first. */
  list({ search = '', isDeleted = false }: FolderRunQuery = {}): FolderRunSummary[] {
    // `#12` is a session.
    const conditions = conditionsOf(search).map((term) => (term.sql === 'id = ?' ? { sql: '0', values: [] } : term));
    const where = [`deleted_at IS ${isDeleted ? 'NOT ' : ''}NULL`, ...conditions.map(({ sql }) => sql)].join(' AND ');
    return this.connection.read((statements) =>
      statements
        .prepare<unknown[], SummaryRow>(`${SUMMARY} WHERE ${where} ORDER BY id DESC`)
        .all(...conditions.flatMap(({ values }) => values))
        .map(summaryOf),
    );
  }

  summary(id: number): FolderRunSummary {
    const row = this.connection.read((statements) =>
      statements.prepare<[number], SummaryRow>(`${SUMMARY} WHERE id = ?`).get(id),
    );
    if (!row) throw new NotFoundError(`there is no survey or analysis ${folderRunName(id)}`);
    if (row.deletedAt) throw new NotFoundError(`${folderRunName(id)} has been deleted; restore it first`);
    return summaryOf(row);
  }

  /** Its rows are sorted by file. */
  whole<Setup, Row extends FileRow>(id: number, kind: FolderRunKind): FolderRun<Setup, Row> {
    return this.connection.read((statements) => {
      const summary = this.summary(id);
      requireKind(summary, kind);
      const details = statements.prepare<[number], string>('SELECT details FROM folder_runs WHERE id = ?').pluck();
      const batches = statements.prepare<[number], Chunk>('SELECT hash, size, data FROM folder_rows WHERE run_id = ?');
      const rows = batches.all(id).flatMap((batch) => parsed(new TextDecoder().decode(unpack(batch))) as Row[]);
      const { setup, leftOut } = parsed(details.get(id)!) as FolderRun<Setup, Row>;
      return { ...summary, setup, leftOut, rows: byFile(rows) };
    });
  }

  /**
   * Adds a run, or brings it up to date; its rows must be those of the last time, and then the new ones. Returns its id,
   * which is another if the history no longer has the run, as after its file was moved away.
   */
  save(run: FolderRun): number {
    return this.connection.write((statements) => {
      const { setup, leftOut, rows, failure = null, ...state } = run;
      const fields = { ...state, failure, ...writer(), details: JSON.stringify({ setup, leftOut }) };
      const { id, savedCount } = this.earlier(run) ?? {
        savedCount: 0,
        id: Number(
          statements
            .prepare(
              `INSERT INTO folder_runs (kind, created_at, folder, version, machine, process_id)
              VALUES (@kind, @createdAt, @folder, @version, @machine, @processId)`,
            )
            .run(fields).lastInsertRowid,
        ),
      };
      const searchText = folded([`#${folderRunName(id)}`, run.kind, run.folder, run.title].join(' '));
      statements
        .prepare(
          `UPDATE folder_runs SET title = @title, outcome = @outcome, status = @status, failure = @failure,
            module_count = @moduleCount, done_count = @doneCount, saved_at = @savedAt, search_text = @searchText,
            details = @details WHERE id = @id`,
        )
        .run({ ...fields, id, doneCount: rows.length, savedAt: new Date().toISOString(), searchText });
      if (rows.length > savedCount) {
        const { hash, size, data } = pack(Buffer.from(JSON.stringify(rows.slice(savedCount))));
        statements.prepare('INSERT INTO folder_rows VALUES (?, ?, ?, ?, ?)').run(id, savedCount, hash, size, data);
      }
      return id;
    });
  }

  /** Takes out at once what this process has saved of a run. */
  discard(run: FolderRun): void {
    this.connection.write((statements) =>
      statements.prepare('DELETE FROM folder_runs WHERE id = ?').run(this.earlier(run)?.id ?? null),
    );
  }

  /** Hides runs, which can be restored until they are purged. Those already gone are passed over. */
  delete(ids: readonly number[]): void {
    const query = 'UPDATE folder_runs SET deleted_at = ? WHERE id = ? AND deleted_at IS NULL';
    const now = new Date().toISOString();
    this.connection.write((statements) => ids.forEach((id) => statements.prepare(query).run(now, id)));
  }

  /** All of them, or none. */
  restore(ids: readonly number[]): void {
    this.connection.write((statements) => {
      const restore = statements.prepare('UPDATE folder_runs SET deleted_at = NULL WHERE id = ?');
      const lost = ids.find((id) => restore.run(id).changes === 0);
      if (lost !== undefined) throw new NotFoundError(`${folderRunName(lost)} is gone for good`);
    });
  }

  /** Erases runs for good. Those that have not been deleted are passed over. */
  purge(ids: readonly number[]): void {
    const query = 'DELETE FROM folder_runs WHERE id = ? AND deleted_at IS NOT NULL';
    this.connection.write((statements) => ids.forEach((id) => statements.prepare(query).run(id)));
  }

  purgeDeletedBefore(date: Date): void {
    this.connection.write((statements) =>
      statements.prepare('DELETE FROM folder_runs WHERE deleted_at < ?').run(date.toISOString()),
    );
  }

  /** The id alone could be that of another run, in a history that has taken this one's place. */
  private earlier({ id, createdAt }: FolderRun): { id: number; savedCount: number } | undefined {
    return this.connection.statements
      .prepare<unknown[], { id: number; savedCount: number }>(
        `SELECT id, done_count AS savedCount FROM folder_runs
        WHERE id = @id AND created_at = @createdAt AND machine = @machine AND process_id = @processId`,
      )
      .get({ id: id ?? null, createdAt, ...writer() });
  }
}

export function requireKind({ id, kind }: Pick<FolderRunSummary, 'id' | 'kind'>, wanted: FolderRunKind): void {
  if (kind !== wanted) throw new InputError(`${folderRunName(id)} is ${KIND_NAMES[kind]}, not ${KIND_NAMES[wanted]}`);
}

function writer(): { machine: string; processId: number } {
  return { machine: hostname(), processId: process.pid };
}

/** A process that is killed cannot say so. Reading never writes, so this is judged each time. */
function summaryOf({ machine, processId, savedAt, failure, deletedAt, ...row }: SummaryRow): FolderRunSummary {
  const isAbandoned =
    row.status === 'running' &&
    (Date.now() - Date.parse(savedAt) > SILENT_MILLISECONDS || (machine === hostname() && !isAlive(processId)));
  const status = isAbandoned ? 'interrupted' : row.status;
  return { ...row, status, failure: failure ?? undefined, deletedAt: deletedAt ?? undefined };
}

function isAlive(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new DamageError('a survey or an analysis cannot be read', { cause });
  }
}
