import type { Rule } from '../../../core/ir/journal';
import type { ModuleCounts } from '../../../core/ir/snapshot';
import type { Compilation } from './compilation';
import type { Statements } from './database';
import { DamageError } from './faults';
import { searchTextOf } from './search';
import {
  NO_LABELS,
  type Labels,
  type Parent,
  type PassSummary,
  type Recording,
  type RunDescription,
  type RunFailure,
  type SessionSummary,
} from './session';

interface SessionRow {
  readonly id: number;
  readonly parent_id: number | null;
  readonly parent_pass: number | null;
  readonly created_at: string;
  readonly file_name: string;
  readonly file_path: string | null;
  readonly compilation: string | null;
  readonly input_hash: string;
  /** Null only while the row is being added. */
  readonly shader_id: number | null;
  readonly optimizer_name: string;
  readonly optimizer_version: string;
  readonly optimizer_hash: string | null;
  readonly optimizer_path: string | null;
  readonly flags: string;
  readonly target_env: string | null;
  readonly warnings: string;
  readonly failure: string | null;
  readonly pass_count: number;
  readonly milliseconds: number;
  readonly name: string;
  readonly tags: string;
  readonly note: string;
  readonly search_text: string;
  readonly imported_at: string | null;
}

interface PassRow {
  readonly name: string;
  readonly argument: string | null;
  readonly milliseconds: number;
  readonly steps: number;
  readonly remark_count: number;
}

type WithCounts<Row, Column extends string> = Row & Readonly<Record<Column, string>>;

function selectCounts(session: string, pass: string): string {
  return `(SELECT json_object('instructions', instructions, 'words', words, 'blocks', blocks, 'functions', functions)
    FROM counts WHERE counts.session_id = ${session} AND counts.pass = ${pass})`;
}

const SELECT_SESSIONS = `SELECT *, ${selectCounts('id', '0')} AS input, ${selectCounts('id', 'pass_count')} AS output,
  (SELECT id FROM sessions AS parent WHERE parent.id = sessions.parent_id AND parent.deleted_at IS NULL) AS kept_parent
  FROM sessions`;

type SelectedRow = WithCounts<SessionRow, 'input' | 'output'> & {
  readonly kept_parent: number | null;
  readonly deleted_at: string | null;
};

/** SQLite notices damage to its trees, but not to the text in them. */
function parsed(json: unknown): unknown {
  try {
    const value: unknown = JSON.parse(json as string);
    if (value) return value;
  } catch {
    // Refused below, as a missing row is.
  }
  throw new DamageError('a row cannot be read');
}

function toSummary(row: SelectedRow): SessionSummary {
  return {
    id: row.id,
    name: row.name,
    tags: parsed(row.tags) as string[],
    note: row.note,
    shaderId: row.shader_id!,
    inputHash: row.input_hash,
    importedAt: row.imported_at ?? undefined,
    deletedAt: row.deleted_at ?? undefined,
    parent: row.kept_parent === null ? undefined : { id: row.kept_parent, pass: row.parent_pass! },
    createdAt: row.created_at,
    fileName: row.file_name,
    filePath: row.file_path ?? undefined,
    compilation: row.compilation === null ? undefined : (parsed(row.compilation) as Compilation),
    optimizer: {
      name: row.optimizer_name,
      version: row.optimizer_version,
      hash: row.optimizer_hash ?? undefined,
      path: row.optimizer_path ?? undefined,
    },
    flags: parsed(row.flags) as string[],
    targetEnv: row.target_env ?? undefined,
    warnings: parsed(row.warnings) as string[],
    failure: row.failure === null ? undefined : (parsed(row.failure) as RunFailure),
    passCount: row.pass_count,
    milliseconds: row.milliseconds,
    inputCounts: parsed(row.input) as ModuleCounts,
    outputCounts: parsed(row.output) as ModuleCounts,
  };
}

function labelColumns(run: RunDescription, labels: Labels): Pick<SessionRow, 'name' | 'tags' | 'note' | 'search_text'> {
  const { name, tags, note } = labels;
  return { name, tags: JSON.stringify(tags), note, search_text: searchTextOf(run, labels) };
}

/** All of a session but its chunks. A deleted session keeps its rows for a while, but is not found. */
export class SessionRows {
  constructor(private readonly statements: Statements) {}

  all(): SessionSummary[] {
    return this.select('WHERE +deleted_at IS NULL ORDER BY id DESC');
  }

  has(id: number): boolean {
    return this.statements.prepare('SELECT 1 FROM sessions WHERE id = ? AND deleted_at IS NULL').get(id) !== undefined;
  }

  find(id: number): SessionSummary | undefined {
    return this.select('WHERE +deleted_at IS NULL AND id = ?', id).at(0);
  }

  /** In the order given, and deleted ones too. */
  findAll(ids: readonly number[]): SessionSummary[] {
    const found = this.select('WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids));
    const byId = new Map(found.map((session) => [session.id, session]));
    return ids.flatMap((id) => byId.get(id) ?? []);
  }

  passes(id: number): PassSummary[] {
    const query = `SELECT name, argument, milliseconds, steps, remark_count,
      ${selectCounts('passes.session_id', 'passes.pass')} AS counts FROM passes WHERE session_id = ? ORDER BY pass`;
    return this.statements
      .prepare<[number], WithCounts<PassRow, 'counts'>>(query)
      .all(id)
      .map((row) => ({
        name: row.name,
        argument: row.argument ?? undefined,
        milliseconds: row.milliseconds,
        steps: row.steps,
        remarkCount: row.remark_count,
        counts: parsed(row.counts) as ModuleCounts,
      }));
  }

  rules(id: number, pass: number): Rule[] {
    const rules = this.statements
      .prepare('SELECT rules FROM passes WHERE session_id = ? AND pass = ?')
      .pluck()
      .get(id, pass);
    return parsed(rules) as Rule[];
  }

  /** Returns the new session's id. */
  add(recording: Recording, parent: Parent | undefined): number {
    const { passes, labels = NO_LABELS } = recording;
    // The parent may have been removed while the run went on.
    const keptParent = parent && this.find(parent.id);
    const id = this.insert('sessions', {
      parent_id: keptParent?.id ?? null,
      parent_pass: parent?.pass ?? null,
      created_at: recording.createdAt,
      file_name: recording.fileName,
      file_path: recording.filePath ?? null,
      compilation: recording.compilation ? JSON.stringify(recording.compilation) : null,
      input_hash: recording.input.words.hash,
      shader_id: keptParent?.shaderId ?? this.knownShader(recording),
      optimizer_name: recording.optimizer.name,
      optimizer_version: recording.optimizer.version,
      optimizer_hash: recording.optimizer.hash ?? null,
      optimizer_path: recording.optimizer.path ?? null,
      flags: JSON.stringify(recording.flags),
      target_env: recording.targetEnv ?? null,
      warnings: JSON.stringify(recording.warnings),
      failure: recording.failure ? JSON.stringify(recording.failure) : null,
      pass_count: passes.length,
      milliseconds: passes.reduce((sum, pass) => sum + pass.milliseconds, 0),
      ...labelColumns(recording, labels),
      imported_at: recording.importedAt ?? null,
    } satisfies Omit<SessionRow, 'id'>);
    this.statements.prepare('UPDATE sessions SET shader_id = id WHERE id = ? AND shader_id IS NULL').run(id);
    this.insert('counts', { session_id: id, pass: 0, ...recording.inputCounts });
    passes.forEach(({ name, argument = null, milliseconds, steps, remarkCount, rules, counts }, index) => {
      const key = { session_id: id, pass: index + 1 };
      const row: PassRow = { name, argument, milliseconds, steps, remark_count: remarkCount };
      this.insert('passes', { ...key, ...row, rules: JSON.stringify(rules) });
      this.insert('counts', { ...key, ...counts });
    });
    return id;
  }

  relabel(session: SessionSummary, labels: Labels): void {
    this.statements
      .prepare(
        'UPDATE sessions SET name = @name, tags = @tags, note = @note, search_text = @search_text WHERE id = @id',
      )
      .run({ id: session.id, ...labelColumns(session, labels) });
  }

  markDeleted(id: number, now: Date): void {
    this.statements
      .prepare('UPDATE sessions SET deleted_at = coalesce(deleted_at, ?) WHERE id = ?')
      .run(now.toISOString(), id);
  }

  /** Returns whether the session's rows were still there. */
  unmarkDeleted(id: number): boolean {
    return this.statements.prepare('UPDATE sessions SET deleted_at = NULL WHERE id = ?').run(id).changes > 0;
  }

  deletedBefore(time: Date, limit: number): number[] {
    return this.statements
      .prepare<unknown[], number>('SELECT id FROM sessions WHERE deleted_at < ? LIMIT ?')
      .pluck()
      .all(time.toISOString(), limit);
  }

  remove(id: number): void {
    this.statements.prepare('DELETE FROM sessions WHERE id = ?').run(id);
  }

  /** The same module is the same shader wherever it lies, and so is the same file after an edit. */
  private knownShader({ input, filePath }: Recording): number | null {
    const latestWith = (column: string): string =>
      `(SELECT shader_id FROM sessions WHERE ${column} = ? ORDER BY id DESC LIMIT 1)`;
    return this.statements
      .prepare(`SELECT coalesce(${latestWith('input_hash')}, ${latestWith('file_path')})`)
      .pluck()
      .get(input.words.hash, filePath ?? null) as number | null;
  }

  private select(clause: string, ...parameters: (number | string)[]): SessionSummary[] {
    const query = this.statements.prepare<unknown[], SelectedRow>(`${SELECT_SESSIONS} ${clause}`);
    return query.all(...parameters).map(toSummary);
  }

  private insert(table: string, row: Readonly<Record<string, string | number | null>>): number {
    const columns = Object.keys(row);
    const query = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map((column) => `@${column}`).join()})`;
    return Number(this.statements.prepare(query).run(row).lastInsertRowid);
  }
}
