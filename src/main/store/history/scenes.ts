import { InputError } from '../../../core/base/errors';
import { MAX_INPUT_BYTES } from '../../../core/base/limits';
import { sha256 } from '../../platform/hash';
import type { Connection } from './connection';
import { DamageError } from './faults';
import type { Chunk, KeptScene } from './session';

export const MAX_SCENE_FILES = 10_000;
/** Of a scene's files together, before compression. */
export const MAX_KEPT_BYTES = 2 ** 30;
/** Of an archive or a session file, which may hold all of them. */
export const MAX_BUNDLE_BYTES = MAX_KEPT_BYTES + MAX_INPUT_BYTES;
const MAX_DESCRIPTION_BYTES = 32 * 2 ** 20;

/** A kept scene without the bytes of its files. */
export interface SceneOutline {
  /** It changes with any part of the scene. */
  readonly revision: string;
  readonly description: string;
  readonly files: ReadonlyMap<string, Omit<Chunk, 'data'>>;
}

/** A file that the history holds already needs no `data`. */
export type DraftFile = Omit<Chunk, 'data'> & Partial<Chunk>;

export interface SceneDraft {
  readonly description: string;
  readonly files: ReadonlyMap<string, DraftFile>;
}

export function checkSceneSize(description: string, files: Iterable<{ readonly size: number }>): void {
  const sizes = Array.from(files, ({ size }) => size);
  if (sizes.length > MAX_SCENE_FILES || sizes.reduce((sum, size) => sum + size, 0) > MAX_KEPT_BYTES)
    throw new InputError(
      `a session keeps at most ${MAX_SCENE_FILES} files of a scene, of ${MAX_KEPT_BYTES >> 20} MB in all`,
    );
  if (Buffer.byteLength(description) > MAX_DESCRIPTION_BYTES)
    throw new InputError(`a session keeps a scene of at most ${MAX_DESCRIPTION_BYTES >> 20} MB without its files`);
}

/** The scenes of sessions. Files with equal content are stored once, and go with their last user. */
export class Scenes {
  constructor(
    private readonly connection: Connection,
    private readonly requireSession: (id: number) => void,
  ) {}

  /** Empty for a session without a scene. */
  revision(id: number): string {
    return this.connection.read((statements) => {
      this.requireSession(id);
      const query = 'SELECT revision FROM scenes WHERE session_id = ?';
      return statements.prepare<[number], string>(query).pluck().get(id) ?? '';
    });
  }

  outline(id: number): SceneOutline | undefined {
    return this.connection.read((statements) => {
      const scene = statements
        .prepare<[number], Omit<SceneOutline, 'files'>>('SELECT revision, description FROM scenes WHERE session_id = ?')
        .get(id);
      const files = statements
        .prepare<[number], { path: string; hash: string; size: number }>(
          'SELECT path, hash, size FROM scene_files JOIN scene_contents USING (hash) WHERE session_id = ? ORDER BY path',
        )
        .all(id);
      return scene && { ...scene, files: new Map(files.map(({ path, ...file }) => [path, file])) };
    });
  }

  content(hash: string): Chunk {
    const query = 'SELECT hash, size, data FROM scene_contents WHERE hash = ?';
    const chunk = this.connection.read((statements) => statements.prepare<[string], Chunk>(query).get(hash));
    if (!chunk) throw new DamageError('a file of the scene is missing');
    return chunk;
  }

  /** As a recording holds it. */
  get(id: number): KeptScene | undefined {
    return this.connection.read(() => {
      const outline = this.outline(id);
      if (!outline) return undefined;
      const files = Array.from(outline.files, ([path, { hash }]) => [path, this.content(hash)] as const);
      return { description: outline.description, files: new Map(files) };
    });
  }

  /** Undefined removes the scene. */
  set(id: number, scene: SceneDraft | undefined): void {
    if (scene) checkSceneSize(scene.description, scene.files.values());
    this.connection.write((statements) => {
      this.requireSession(id);
      if (!scene) return void statements.prepare('DELETE FROM scenes WHERE session_id = ?').run(id);
      const uses = Array.from(scene.files, ([path, { hash }]) => JSON.stringify([path, hash])).sort();
      statements
        .prepare(
          `INSERT INTO scenes VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET revision = excluded.revision, description = excluded.description`,
        )
        .run(id, sha256(scene.description + uses.join()), scene.description);
      for (const [path, { hash, size, data }] of scene.files) {
        // A stored copy that has been damaged gives way.
        if (data)
          statements
            .prepare(
              `INSERT INTO scene_contents VALUES (?, ?, ?) ON CONFLICT DO
               UPDATE SET size = excluded.size, data = excluded.data WHERE size != excluded.size OR data != excluded.data`,
            )
            .run(hash, size, data);
        statements.prepare('INSERT OR IGNORE INTO scene_files VALUES (?, ?, ?)').run(id, path, hash);
      }
      // Last, so that a content which only changes its path is never without a user.
      statements
        .prepare(
          'DELETE FROM scene_files WHERE session_id = ? AND (path, hash) NOT IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))',
        )
        .run(id, `[${uses.join()}]`);
    });
  }
}
