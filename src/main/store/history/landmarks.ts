import type { Statements } from './database';

const MARKED_SESSIONS = 20;
const SELECT_MARKS = 'SELECT id, created_at || input_hash FROM sessions';

/** What tells a history from another, and from an earlier copy of itself: there, its ids would mean something else. */
export interface Landmarks {
  /** The last id that each table gave out. */
  readonly lastIds: ReadonlyMap<string, number>;
  /** Of the latest sessions. */
  readonly marks: ReadonlyMap<number, string>;
}

export function landmarksOf(statements: Statements): Landmarks {
  return {
    lastIds: lastIdsOf(statements),
    marks: mapOf(statements, `${SELECT_MARKS} ORDER BY id DESC LIMIT ${MARKED_SESSIONS}`),
  };
}

/** Whether the history can have come from the one that had these landmarks, by saving and purging. */
export function continues({ lastIds, marks }: Landmarks, statements: Statements): boolean {
  const query = `${SELECT_MARKS} WHERE id IN (SELECT value FROM json_each(?))`;
  const marksNow = mapOf<number, string>(statements, query, JSON.stringify([...marks.keys()]));
  const lastIdsNow = lastIdsOf(statements);
  return (
    [...lastIds].every(([table, id]) => id <= (lastIdsNow.get(table) ?? 0)) &&
    [...marksNow].every(([id, mark]) => mark === marks.get(id))
  );
}

function lastIdsOf(statements: Statements): Map<string, number> {
  return mapOf(statements, 'SELECT name, seq FROM sqlite_sequence');
}

function mapOf<Key, Value>(statements: Statements, sql: string, ...values: string[]): Map<Key, Value> {
  const query = statements.prepare<string[], [Key, Value]>(sql);
  return new Map(query.raw().all(...values));
}
