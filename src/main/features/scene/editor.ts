import { InputError } from '../../../core/base/errors';
import { bindLeniently } from '../../../core/exec/scenes';
import { sha256 } from '../../platform/hash';
import { loadScene } from '../../scenes/load';
import { checkScene } from '../../scenes/schema';
import * as tasks from '../../scenes/tasks';
import type { ViewServices } from '../../sessions/view-server';
import type { DraftFile, SceneDraft } from '../../store/history/scenes';
import type { Edited } from './edits';
import type { Addition } from './uploads';

/** Changes the scenes of sessions. A change that does not load, or that adds a wrong entry, changes nothing. */
export class SceneEditor {
  private queue: Promise<unknown> = Promise.resolve();
  /** The latest change, with the bytes of the files that it dropped. */
  private latest: { id: number; revision: string; before: SceneDraft | undefined } | undefined;

  constructor(private readonly services: ViewServices) {}

  canUndo(id: number): boolean {
    return this.latest?.id === id && this.latest.revision === this.services.history.scenes.revision(id);
  }

  undo(id: number): Promise<void> {
    return this.inTurn(() => {
      if (!this.canUndo(id)) throw new InputError('there is no change to undo');
      this.services.history.scenes.set(id, this.latest!.before);
      this.latest = undefined;
    });
  }

  /** Undefined removes the scene. */
  replace(id: number, scene: SceneDraft | undefined): Promise<void> {
    return this.inTurn(() => this.write(id, scene));
  }

  /** `make` gets the scene, and the paths of its files. */
  change(id: number, make: (edited: Edited, held: readonly string[]) => Addition): Promise<void> {
    const { history, scenes, jobs } = this.services;
    return this.inTurn(async () => {
      const before = await scenes.bindLeniently(id);
      const held = history.scenes.outline(id)?.files ?? new Map<string, DraftFile>();
      const { scene: next, files: added } = make(before, [...held.keys()]);
      const scene = checkScene(JSON.parse(JSON.stringify(next)));

      const [listed, contents] = [new Map(held), new Map<string, Uint8Array>()];
      for (const [path, bytes] of added) {
        listed.set(path, { hash: sha256(bytes), size: bytes.length });
        contents.set(listed.get(path)!.hash, bytes);
      }
      const files = scenes.filesOf({ files: listed }, contents);
      const { faults } = bindLeniently(await loadScene(scene, files), scenes.moduleOf(id));
      // An entry that was there before may cease to fit, as when the other stage goes. The editor then lists it.
      const isNew = ({ section, name }: (typeof faults)[number]): boolean =>
        JSON.stringify(scene[section]?.[name]) !== JSON.stringify(before.scene[section]?.[name]) ||
        (section === 'bind' &&
          [...added.keys()].some((path) => JSON.stringify(scene.bind![name]).includes(JSON.stringify(path))));
      const fault = faults.find(isNew);
      if (fault) throw new InputError(fault.message);

      const kept = new Map<string, DraftFile>();
      for (const [path, bytes] of files.contents)
        kept.set(path, added.has(path) ? await jobs.run(tasks.packSceneFile, bytes) : held.get(path)!);
      this.write(id, { description: JSON.stringify(scene), files: kept }, before.revision);
      scenes.hold(id, new Map(Array.from(files.contents, ([path, bytes]) => [listed.get(path)!.hash, bytes])));
    });
  }

  private write(id: number, scene: SceneDraft | undefined, expected?: string): void {
    const { scenes, connection } = this.services.history;
    this.latest = connection.write(() => {
      const older = scenes.outline(id);
      if (expected !== undefined && expected !== (older?.revision ?? ''))
        throw new InputError('another window has changed the scene meanwhile; try again');
      const staying = new Set(Array.from(scene?.files.values() ?? [], ({ hash }) => hash));
      const files = Array.from(
        older?.files ?? [],
        ([path, file]) => [path, staying.has(file.hash) ? file : scenes.content(file.hash)] as const,
      );
      scenes.set(id, scene);
      return {
        id,
        revision: scenes.revision(id),
        before: older && { description: older.description, files: new Map(files) },
      };
    });
  }

  /** Each change starts from the one before it. */
  private inTurn(work: () => void | Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }
}
