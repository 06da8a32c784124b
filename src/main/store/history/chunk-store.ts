import type { Statements } from './database';
import { DamageError } from './faults';
import type { Chunk } from './session';

/** What a chunk is to a pass of a session. */
export type ChunkRole = 'file' | 'words' | 'uids' | 'journal' | 'remarks';

const USED_CHUNKS = 'chunk_uses JOIN chunks ON chunks.id = chunk_id';

/** The chunks of all sessions. Equal content is stored once, and goes with its last user. */
export class ChunkStore {
  constructor(private readonly statements: Statements) {}

  add(session: number, pass: number, role: ChunkRole, { hash, size, data }: Chunk): void {
    // A stored copy that has been damaged must not spoil a new session, so one that differs gives way.
    this.statements
      .prepare(
        `INSERT INTO chunks (hash, size, data) VALUES (?, ?, ?) ON CONFLICT DO
         UPDATE SET size = excluded.size, data = excluded.data WHERE size != excluded.size OR data != excluded.data`,
      )
      .run(hash, size, data);
    this.statements
      .prepare('INSERT INTO chunk_uses SELECT ?, ?, ?, id FROM chunks WHERE hash = ?')
      .run(session, pass, role, hash);
  }

  get(session: number, pass: number, role: ChunkRole): Chunk {
    const chunk = this.statements
      .prepare<unknown[], Chunk>(
        `SELECT hash, size, data FROM ${USED_CHUNKS} WHERE session_id = ? AND pass = ? AND role = ?`,
      )
      .get(session, pass, role);
    if (!chunk) throw new DamageError(`pass ${pass} of session ${session} has no ${role}`);
    return chunk;
  }

  /** The uncompressed size of each chunk in a role, by pass. */
  sizes(session: number, role: ChunkRole): Map<number, number> {
    const query = `SELECT pass, size FROM ${USED_CHUNKS} WHERE session_id = ? AND role = ?`;
    return new Map(this.statements.prepare<unknown[], [number, number]>(query).raw().all(session, role));
  }

  release(session: number): void {
    const released = this.statements
      .prepare('DELETE FROM chunk_uses WHERE session_id = ? RETURNING chunk_id')
      .pluck()
      .all(session);
    const removeIfUnused = this.statements.prepare(
      'DELETE FROM chunks WHERE id = ? AND NOT EXISTS (SELECT 1 FROM chunk_uses WHERE chunk_id = chunks.id)',
    );
    for (const chunk of released) removeIfUnused.run(chunk);
  }
}
