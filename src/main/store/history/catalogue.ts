import type { Statements } from './database';
import { conditionsOf, type Condition } from './search';

const instructionsAfter = (pass: string): string =>
  `(SELECT instructions FROM counts WHERE session_id = id AND pass = ${pass})`;

/** A failed run has none. */
const RESULT = `iif(failure IS NULL, ${instructionsAfter('pass_count')}, NULL)`;

const SORT_EXPRESSIONS = {
  id: ['id'],
  date: ['created_at'],
  name: [`iif(name = '', file_name, name) COLLATE NOCASE`],
  optimizer: ['optimizer_name COLLATE NOCASE', 'optimizer_version'],
  flags: ['flags'],
  input: [instructionsAfter('0')],
  output: [RESULT],
  growth: [`1.0 * ${RESULT} / ${instructionsAfter('0')}`],
  time: ['iif(failure IS NULL, milliseconds, NULL)'],
};

export type SortKey = keyof typeof SORT_EXPRESSIONS;
export const SORT_KEYS = Object.keys(SORT_EXPRESSIONS) as SortKey[];

export interface Page<Row> {
  /** In all pages together. */
  readonly total: number;
  readonly rows: readonly Row[];
}

/** By default it finds all sessions, the one last added first. */
export interface SessionQuery {
  readonly search?: string;
  readonly ids?: readonly number[];
  readonly shader?: number;
  /** Those that can still be restored, in place of the others. */
  readonly deleted?: boolean;
  readonly sort?: SortKey;
  readonly order?: 'ascending' | 'descending';
  readonly offset?: number;
  readonly limit?: number;
}

/** The count is of the sessions that the search found, and the file is that of the last of them. */
export interface ShaderSummary {
  readonly id: number;
  readonly fileName: string;
  readonly filePath: string | null;
  readonly sessionCount: number;
}

function whereOf({ search = '', shader, ids, deleted }: SessionQuery): Condition {
  const state = `deleted_at IS ${deleted ? 'NOT NULL' : 'NULL'}`;
  // The plus keeps SQLite off the index, which is slower than the table when nearly all rows match.
  const scope: Condition =
    shader === undefined ? { sql: `+${state}`, values: [] } : { sql: `${state} AND shader_id = ?`, values: [shader] };
  const conditions = [scope, ...conditionsOf(search)];
  if (ids) conditions.push({ sql: 'id IN (SELECT value FROM json_each(?))', values: [JSON.stringify(ids)] });
  return {
    sql: `WHERE ${conditions.map(({ sql }) => sql).join(' AND ')}`,
    values: conditions.flatMap(({ values }) => values),
  };
}

/** Searches, sorts and groups the sessions inside SQLite, so that only one page of them is ever read out. */
export class Catalogue {
  constructor(private readonly statements: Statements) {}

  count(query: SessionQuery): number {
    const { sql, values } = whereOf(query);
    return this.column<number>(`SELECT count(*) FROM sessions ${sql}`, ...values)[0];
  }

  sessionIds(query: SessionQuery): number[] {
    const { sort = 'id', order = 'descending', offset = 0, limit = -1 } = query;
    const { sql, values } = whereOf(query);
    const keys = SORT_EXPRESSIONS[sort].map((key) => `${key} ${order === 'ascending' ? 'ASC' : 'DESC'} NULLS LAST`);
    const ordered = `SELECT id FROM sessions ${sql} ORDER BY ${keys.join()}, id DESC LIMIT ? OFFSET ?`;
    return this.column(ordered, ...values, limit, offset);
  }

  shaders(search: string): ShaderSummary[] {
    const { sql, values } = whereOf({ search });
    const query = `SELECT shader_id AS id, file_name AS fileName, file_path AS filePath, sessionCount
      FROM (SELECT max(id) AS latest, count(*) AS sessionCount FROM sessions ${sql} GROUP BY +shader_id)
      JOIN sessions ON sessions.id = latest ORDER BY latest DESC`;
    return this.statements.prepare<unknown[], ShaderSummary>(query).all(...values);
  }

  /** A run that stopped early has no output to set beside the others, and an invalid one none worth it. */
  distinctRunIds(shader: number, limit: number): number[] {
    const { sql, values } = whereOf({ shader });
    const latest = `SELECT max(id) AS latest FROM sessions ${sql} AND failure IS NULL
      GROUP BY input_hash, flags, optimizer_name, optimizer_version, optimizer_hash ORDER BY latest DESC LIMIT ?`;
    return this.column<number>(latest, ...values, limit).reverse();
  }

  tags(): string[] {
    return this.column(`SELECT value FROM sessions, json_each(tags) WHERE +deleted_at IS NULL AND tags != '[]'
      GROUP BY value ORDER BY count(*) DESC, value`);
  }

  recentFiles(limit: number): string[] {
    return this.column(
      `SELECT file_path FROM sessions WHERE +deleted_at IS NULL AND file_path IS NOT NULL
       GROUP BY file_path ORDER BY max(id) DESC LIMIT ?`,
      limit,
    );
  }

  private column<Value>(sql: string, ...values: readonly unknown[]): Value[] {
    return this.statements
      .prepare<unknown[], Value>(sql)
      .pluck()
      .all(...values);
  }
}
