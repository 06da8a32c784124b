import type { Rule } from '../../core/trace/journal';
import type { ModuleCounts } from '../../core/trace/snapshot';
import type { Compilation } from '../compilers/compilation';
import type { Database } from './database';
import type { Parent, PassSummary, Recording, RunFailure, SessionSummary } from './session';

interface SessionRow {
  readonly id: number;
  readonly parent_id: number | null;
  readonly parent_pass: number | null;
  readonly created_at: string;
  readonly file_name: string;
  readonly file_path: string | null;
  readonly compilation: string | null;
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

const SELECT_SESSIONS = `SELECT *, ${selectCounts('id', '0')} AS input, ${selectCounts('id', 'pass_count')} AS output FROM sessions`;

function toSummary(row: WithCounts<SessionRow, 'input' | 'output'>): SessionSummary {
  return {
    id: row.id,
    parent: row.parent_id === null ? undefined : { id: row.parent_id, pass: row.parent_pass! },
    createdAt: row.created_at,
    fileName: row.file_name,
    filePath: row.file_path ?? undefined,
    compilation: row.compilation === null ? undefined : (JSON.parse(row.compilation) as Compilation),
    optimizer: {
      name: row.optimizer_name,
      version: row.optimizer_version,
      hash: row.optimizer_hash ?? undefined,
      path: row.optimizer_path ?? undefined,
    },
    flags: JSON.parse(row.flags) as string[],
    targetEnv: row.target_env ?? undefined,
    warnings: JSON.parse(row.warnings) as string[],
    failure: row.failure === null ? undefined : (JSON.parse(row.failure) as RunFailure),
    passCount: row.pass_count,
    milliseconds: row.milliseconds,
    inputCounts: JSON.parse(row.input) as ModuleCounts,
    outputCounts: JSON.parse(row.output) as ModuleCounts,
  };
}

/** All of a session but its chunks. */
export class SessionRows {
  constructor(private readonly database: Database) {}

  all(): SessionSummary[] {
    return this.select('ORDER BY id DESC');
  }

  find(id: number): SessionSummary | undefined {
    return this.select('WHERE id = ?', id).at(0);
  }

  passes(id: number): PassSummary[] {
    const query = `SELECT name, argument, milliseconds, steps, remark_count,
      ${selectCounts('passes.session_id', 'passes.pass')} AS counts FROM passes WHERE session_id = ? ORDER BY pass`;
    return this.database
      .prepare<[number], WithCounts<PassRow, 'counts'>>(query)
      .all(id)
      .map((row) => ({
        name: row.name,
        argument: row.argument ?? undefined,
        milliseconds: row.milliseconds,
        steps: row.steps,
        remarkCount: row.remark_count,
        counts: JSON.parse(row.counts) as ModuleCounts,
      }));
  }

  rules(id: number, pass: number): Rule[] {
    const rules = this.database
      .prepare('SELECT rules FROM passes WHERE session_id = ? AND pass = ?')
      .pluck()
      .get(id, pass);
    return JSON.parse(rules as string) as Rule[];
  }

  /** Returns the new session's id. */
  add(recording: Recording, parent: Parent | undefined): number {
    const { passes } = recording;
    const id = this.insert('sessions', {
      // The parent may have been removed while the run went on.
      parent_id: (parent && this.find(parent.id)?.id) ?? null,
      parent_pass: parent?.pass ?? null,
      created_at: recording.createdAt,
      file_name: recording.fileName,
      file_path: recording.filePath ?? null,
      compilation: recording.compilation ? JSON.stringify(recording.compilation) : null,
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
    } satisfies Omit<SessionRow, 'id'>);
    this.insert('counts', { session_id: id, pass: 0, ...recording.inputCounts });
    passes.forEach(({ name, argument = null, milliseconds, steps, remarkCount, rules, counts }, index) => {
      const key = { session_id: id, pass: index + 1 };
      const row: PassRow = { name, argument, milliseconds, steps, remark_count: remarkCount };
      this.insert('passes', { ...key, ...row, rules: JSON.stringify(rules) });
      this.insert('counts', { ...key, ...counts });
    });
    return id;
  }

  remove(id: number): void {
    this.database.prepare('DELETE FROM sessions WHERE id = ?').run(id);
  }

  private select(clause: string, ...parameters: number[]): SessionSummary[] {
    const query = this.database.prepare<number[], WithCounts<SessionRow, 'input' | 'output'>>(
      `${SELECT_SESSIONS} ${clause}`,
    );
    return query.all(...parameters).map(toSummary);
  }

  private insert(table: string, row: Readonly<Record<string, string | number | null>>): number {
    const columns = Object.keys(row);
    const query = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map((column) => `@${column}`).join()})`;
    return Number(this.database.prepare(query).run(row).lastInsertRowid);
  }
}
