import type { GpuTarget, Measurement } from '../../../core/tools/gpu/measurement';
import { pack, unpack } from './chunks';
import type { Connection } from './connection';
import { DamageError } from './faults';
import type { Chunk, GpuFigures, RecordedGpuResult } from './session';

/** Results of one target by two versions of its driver are kept apart. */
type TargetKey = Pick<GpuTarget, 'name' | 'driver'>;

export interface PassFigures extends GpuFigures {
  readonly pass: number;
}

const USED_RESULTS = 'gpu_uses JOIN gpu_results ON id = result_id';

export function packGpuResult(measurement: Measurement, passes: readonly number[]): RecordedGpuResult {
  const { moduleHash, target, metrics, failure } = measurement;
  return {
    passes,
    figures: { moduleHash, target, metrics, failure },
    chunk: pack(Buffer.from(JSON.stringify(measurement))),
  };
}

export function unpackGpuResult(chunk: Chunk): Measurement {
  return parsed(new TextDecoder().decode(unpack(chunk))) as Measurement;
}

/**
 * What drivers made of the modules of sessions. A result is stored once for all passes that have its module, and goes
 * with the last of them. One that was imported is only that file's claim, so it serves no other session.
 */
export class GpuResults {
  constructor(
    private readonly connection: Connection,
    private readonly requireSession: (id: number) => void,
  ) {}

  /** For every target, in the order of passes. It inflates nothing, and so is quick. */
  figures(session: number): PassFigures[] {
    return this.connection.read((statements) => {
      this.requireSession(session);
      return statements
        .prepare<[number], [number, string]>(
          `SELECT pass, figures FROM ${USED_RESULTS} WHERE session_id = ? ORDER BY pass, id`,
        )
        .raw()
        .all(session)
        .map(([pass, figures]) => ({ ...(parsed(figures) as GpuFigures), pass }));
    });
  }

  get(session: number, pass: number, { name, driver }: TargetKey): Measurement | undefined {
    const from = `${USED_RESULTS} WHERE session_id = ? AND pass = ? AND target = ? AND driver = ?`;
    return this.one(from, session, pass, name, driver);
  }

  /** Of any session, if it was measured here. */
  find(moduleHash: string, { name, driver }: TargetKey): Measurement | undefined {
    const from = 'gpu_results WHERE module_hash = ? AND target = ? AND driver = ? AND NOT is_imported';
    return this.one(from, moduleHash, name, driver);
  }

  /** It takes the place of an earlier result for that module, target and driver. */
  save(session: number, pass: number, measurement: Measurement): void {
    const result = packGpuResult(measurement, [pass]);
    this.connection.write(() => {
      this.requireSession(session);
      this.add(session, result, false);
    });
  }

  /** As a recording holds them. */
  recorded(session: number): RecordedGpuResult[] | undefined {
    const query = `SELECT json_group_array(pass) AS passes, figures, hash, size, data FROM ${USED_RESULTS}
      WHERE session_id = ? GROUP BY id ORDER BY min(pass), id`;
    const rows = this.connection.read((statements) =>
      statements.prepare<[number], Chunk & { passes: string; figures: string }>(query).all(session),
    );
    if (rows.length === 0) return undefined;
    return rows.map(({ passes, figures, ...chunk }) => ({
      passes: parsed(passes) as number[],
      figures: parsed(figures) as GpuFigures,
      chunk,
    }));
  }

  addRecorded(session: number, results: readonly RecordedGpuResult[]): void {
    this.connection.write(() => results.forEach((result) => this.add(session, result, true)));
  }

  private add(session: number, { passes, figures, chunk }: RecordedGpuResult, isImported: boolean): void {
    const { statements } = this.connection;
    const { name, driver } = figures.target;
    const id = statements
      .prepare(
        `INSERT INTO gpu_results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
         SET figures = excluded.figures, hash = excluded.hash, size = excluded.size, data = excluded.data RETURNING id`,
      )
      .pluck()
      .get(
        figures.moduleHash,
        name,
        driver,
        Number(isImported),
        JSON.stringify(figures),
        chunk.hash,
        chunk.size,
        chunk.data,
      );
    const dropOther = statements.prepare(
      `DELETE FROM gpu_uses WHERE session_id = ? AND pass = ? AND result_id != ?
       AND EXISTS (SELECT 1 FROM gpu_results WHERE id = result_id AND target = ? AND driver = ?)`,
    );
    for (const pass of passes) {
      dropOther.run(session, pass, id, name, driver);
      statements.prepare('INSERT OR IGNORE INTO gpu_uses VALUES (?, ?, ?)').run(session, pass, id);
    }
  }

  private one(from: string, ...values: unknown[]): Measurement | undefined {
    return this.connection.read((statements) => {
      const chunk = statements.prepare<unknown[], Chunk>(`SELECT hash, size, data FROM ${from}`).get(...values);
      return chunk && unpackGpuResult(chunk);
    });
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new DamageError("a driver's result cannot be read", { cause });
  }
}
