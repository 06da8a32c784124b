import { LRUCache } from 'lru-cache';
import { InputError } from '../../core/base/errors';
import { getOrAdd } from '../../core/base/maps';
import { whyNotRunnable } from '../../core/exec';
import { bindLeniently, type BoundScene, type LoadedScene } from '../../core/exec/scenes';
import type { Module } from '../../core/ir/module';
import { parseModule } from '../../core/ir/parse';
import type { Jobs } from '../platform/jobs/jobs';
import type { History } from '../store/history/history';
import type { SceneOutline } from '../store/history/scenes';
import { SceneFiles } from './files';
import { keptReader, loadDescription } from './kept';
import type { Scene } from './schema';
import * as tasks from './tasks';

/** Two sessions beside each other, and the one before them. */
const KEPT_SCENES = 3;
/** Decoded textures are large, so those that nobody looks at go. */
const IDLE_MILLISECONDS = 10 * 60_000;

const NO_SCENE: SceneOutline = { revision: '', description: '{}', files: new Map() };

export interface SessionScene {
  /** It changes with any part of the scene, and is empty for a session without one. */
  readonly revision: string;
  readonly scene: Scene;
  readonly loaded: LoadedScene;
}

interface Held {
  readonly revision: string;
  readonly loading: Promise<SessionScene>;
  /** Its files, by their hashes. */
  readonly contents: Map<string, Uint8Array>;
  /** By entry point. */
  readonly bound: Map<string | undefined, BoundScene>;
  module?: Module;
}

/** The scenes of sessions, decoded. They are read from the history alone, whatever paths they name. */
export class SessionScenes {
  private readonly held = new LRUCache<number, Held>({
    max: KEPT_SCENES,
    ttl: IDLE_MILLISECONDS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(
    private readonly history: History,
    private readonly jobs: Jobs,
  ) {}

  /** A session without a scene has an empty one. */
  load(id: number): Promise<SessionScene> {
    return this.hold(id).loading;
  }

  /**
   * With its names resolved against the session's input, so that `input` serves every pass. An entry that does not fit
   * is an InputError.
   */
  async bind(id: number, entry?: string): Promise<SessionScene & BoundScene> {
    const bound = await this.bindLeniently(id, entry);
    if (bound.faults.length > 0) throw new InputError(`the scene does not fit: ${bound.faults[0].message}`);
    return bound;
  }

  async bindLeniently(id: number, entry?: string): Promise<SessionScene & BoundScene> {
    const held = this.hold(id);
    const scene = await held.loading;
    const bind = (): BoundScene =>
      bindLeniently({ ...scene.loaded, entry: entry ?? scene.loaded.entry }, this.moduleOf(id));
    return { ...scene, ...getOrAdd(held.bound, entry, bind) };
  }

  /** The session's input. One that cannot run is an InputError. */
  moduleOf(id: number): Module {
    const held = this.hold(id);
    if (held.module) return held.module;
    // The bound was checked against the user's limit when the session was recorded.
    const ir = parseModule(this.history.snapshot(id, 0).words, { maxIdBound: Infinity });
    const reason = whyNotRunnable({ ir });
    if (reason) throw new InputError(reason);
    return (held.module = ir);
  }

  /** Reads the files that an outline lists. `contents` gives some by their hashes, and takes the others. */
  filesOf({ files }: Pick<SceneOutline, 'files'>, contents: Map<string, Uint8Array>): SceneFiles {
    const { history, jobs } = this;
    const known = [contents, ...Array.from(this.held.values(), (held) => held.contents)];
    const read = async ({ hash }: { hash: string }): Promise<Uint8Array> => {
      const bytes =
        known.find((each) => each.has(hash))?.get(hash) ??
        (await jobs.run(tasks.unpackSceneFile, history.scenes.content(hash)));
      contents.set(hash, bytes);
      return bytes;
    };
    return new SceneFiles(keptReader(files, read), (bytes, options) =>
      jobs.run(tasks.decodeSceneFile, { bytes, ...options }),
    );
  }

  /** Takes up the history's scene. `contents` has files that are at hand, by their hashes. */
  hold(id: number, contents = new Map<string, Uint8Array>()): Held {
    const older = this.held.get(id);
    if (older?.revision === this.history.scenes.revision(id)) return older;
    const outline = this.history.scenes.outline(id) ?? NO_SCENE;
    const { revision, description } = outline;
    const files = this.filesOf(outline, contents);
    const loading = loadDescription(description, files).then(
      (scene) => ({ revision, ...scene }),
      (error: unknown) => {
        // A scene that is replaced while it loads takes its files along.
        if (this.history.scenes.revision(id) === revision) throw error;
        return this.load(id);
      },
    );
    const held = { revision, loading, contents, bound: new Map(), module: older?.module };
    this.held.set(id, held);
    // The cause may pass, as a lock on the history does.
    loading.catch(() => this.held.peek(id) === held && this.held.delete(id));
    return held;
  }
}
