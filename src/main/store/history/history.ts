import { InputError } from '../../../core/base/errors';
import { DAYS_KEPT } from '../../../core/base/limits';
import type { PassJournal } from '../../../core/ir/journal';
import type { Snapshot } from '../../../core/ir/snapshot';
import { Attachments } from './attachments';
import { Catalogue, type Page, type SessionQuery, type ShaderSummary } from './catalogue';
import { ChunkStore, type ChunkRole } from './chunk-store';
import { remarksIn, unpack, unpackWords } from './chunks';
import { Connection } from './connection';
import { Cursor } from './cursor';
import type { OpenOptions } from './database';
import { NotFoundError } from './faults';
import { GpuResults } from './gpu-results';
import { FolderRuns } from './folder-runs';
import { Scenes } from './scenes';
import type { Checkpoint, Chunk, Labels, Parent, Recording, Session, SessionSummary } from './session';
import { SessionRows } from './session-rows';

/** Each cursor holds a whole module. Two sessions side by side must not push each other out. */
const MAX_CURSORS = 3;
const UNDO_MILLISECONDS = DAYS_KEPT * 24 * 60 * 60 * 1000;
/** So that no write holds the lock for long. */
const MAX_PURGED_AT_ONCE = 200;

export { NotFoundError };

export { defaultHistoryPath } from '../../platform/user-files';

/** The saved sessions, in one SQLite file that several processes may use at once. Pass 0 is a session's input. */
export class History {
  /** For other stores in the same file. */
  readonly connection: Connection;
  readonly attachments: Attachments;
  readonly gpu: GpuResults;
  readonly scenes: Scenes;
  readonly folderRuns: FolderRuns;
  private readonly rows: SessionRows;
  private readonly catalogue: Catalogue;
  private readonly chunks: ChunkStore;
  /** By session, the one last used at the end. */
  private readonly cursors = new Map<number, Cursor>();
  private cursorGeneration = 0;

  constructor(
    readonly path: string,
    options?: OpenOptions,
  ) {
    this.connection = new Connection(path, options);
    const { statements } = this.connection;
    this.attachments = new Attachments(this.connection, (id) => this.require(id));
    this.gpu = new GpuResults(this.connection, (id) => this.require(id));
    this.scenes = new Scenes(this.connection, (id) => this.require(id));
    this.folderRuns = new FolderRuns(this.connection);
    this.rows = new SessionRows(statements);
    this.catalogue = new Catalogue(statements);
    this.chunks = new ChunkStore(statements);
  }

  /** Newest first. */
  sessions(): SessionSummary[] {
    return this.read(() => this.rows.all());
  }

  /** A part of the sessions that a search finds. */
  page(query: SessionQuery): Page<SessionSummary> {
    return this.read(() => ({ total: this.catalogue.count(query), rows: this.rows.findAll(this.ids(query)) }));
  }

  /** Of the sessions that a search finds, in order. */
  ids(query: SessionQuery): number[] {
    return this.read(() => this.catalogue.sessionIds(query));
  }

  /** The shaders that have a session which a search finds, the one last used first. */
  shaders(search: string): ShaderSummary[] {
    return this.read(() => this.catalogue.shaders(search));
  }

  /** Of one shader, the latest finished session for each input, pipeline and optimizer. Oldest first. */
  distinctRuns(shaderId: number, limit: number): SessionSummary[] {
    return this.read(() => this.rows.findAll(this.catalogue.distinctRunIds(shaderId, limit)));
  }

  /** The tags in use, the commonest first. */
  tags(): string[] {
    return this.read(() => this.catalogue.tags());
  }

  /** The files last recorded from. */
  recentFiles(limit: number): string[] {
    return this.read(() => this.catalogue.recentFiles(limit));
  }

  find(id: number): SessionSummary | undefined {
    return this.read(() => this.rows.find(id));
  }

  /** Throws unless the history holds the session. It is quick enough for every request. */
  require(id: number): void {
    this.read(() => {
      if (!this.rows.has(id)) throw this.missing(id);
    });
  }

  session(id: number): Session {
    return this.read(() => ({ ...this.summary(id), passes: this.rows.passes(id) }));
  }

  /** Returns the new session's id. No id is ever used twice. */
  save(recording: Recording, parent?: Parent): number {
    return this.write(() => {
      const id = this.rows.add(recording, parent);
      this.chunks.add(id, 0, 'file', recording.file);
      this.addCheckpoint(id, 0, recording.input);
      recording.passes.forEach(({ journal, remarks, checkpoint }, index) => {
        this.chunks.add(id, index + 1, 'journal', journal);
        this.chunks.add(id, index + 1, 'remarks', remarks);
        if (checkpoint) this.addCheckpoint(id, index + 1, checkpoint);
      });
      this.attachments.addTexts(id, recording.attachments ?? {});
      this.gpu.addRecorded(id, recording.gpuResults ?? []);
      if (recording.scene) this.scenes.set(id, recording.scene);
      return id;
    });
  }

  /** A session as it was saved, but for the checkpoints after the input. */
  recording(id: number): Recording {
    return this.read(() => {
      const { name, tags, note, passes, ...run } = this.session(id);
      const chunk = (pass: number, role: ChunkRole): Chunk => this.chunks.get(id, pass, role);
      return {
        ...run,
        labels: { name, tags, note },
        attachments: this.attachments.texts(id),
        gpuResults: this.gpu.recorded(id),
        scene: this.scenes.get(id),
        file: chunk(0, 'file'),
        input: { words: chunk(0, 'words'), uids: chunk(0, 'uids') },
        passes: passes.map((pass, index) => ({
          ...pass,
          rules: this.rows.rules(id, index + 1),
          journal: chunk(index + 1, 'journal'),
          remarks: chunk(index + 1, 'remarks'),
          checkpoint: undefined,
        })),
      };
    });
  }

  /** Labels that are not given stay as they are. */
  relabel(id: number, labels: Partial<Labels>): SessionSummary {
    return this.write(() => {
      const session = this.summary(id);
      const { name = session.name, tags = session.tags, note = session.note } = labels;
      this.rows.relabel(session, { name, tags, note });
      return this.summary(id);
    });
  }

  /** Hides sessions at once, and leaves time in which to `restore` them. Those already gone are passed over. */
  delete(ids: readonly number[]): void {
    const now = new Date();
    this.write(() => ids.forEach((id) => this.rows.markDeleted(id, now)));
  }

  /** All of them, or none. */
  restore(ids: readonly number[]): void {
    this.write(() => {
      const lost = ids.find((id) => !this.rows.unmarkDeleted(id));
      if (lost !== undefined) throw new NotFoundError(`session ${lost} is gone for good, or never existed`);
    });
  }

  /** Erases deleted sessions for good, and shrinks the file. None goes unless all of them are deleted. */
  purge(ids: readonly number[]): void {
    const deleted = new Set(this.ids({ deleted: true, ids }));
    const other = ids.find((id) => !deleted.has(id));
    if (other !== undefined) throw new InputError(`session ${other} is not among the deleted ones; nothing was purged`);
    for (let from = 0; from < ids.length; from += MAX_PURGED_AT_ONCE) {
      this.write(() => {
        // Another process may have restored one since.
        for (const id of this.ids({ deleted: true, ids: ids.slice(from, from + MAX_PURGED_AT_ONCE) })) this.erase(id);
      });
    }
  }

  /** The input file as it was given, binary or text. */
  inputFile(id: number): Uint8Array {
    return this.readAt(id, 0, undefined, () => unpack(this.chunks.get(id, 0, 'file')));
  }

  /** What a pass did. For pass 0 that is nothing. */
  journal(id: number, pass: number): PassJournal {
    return this.read(() => ({
      ...this.remarks(id, pass),
      entries: pass === 0 ? new Uint32Array() : unpackWords(this.chunks.get(id, pass, 'journal')),
    }));
  }

  /** What a pass declined, without the cost of reading what it did. */
  remarks(id: number, pass: number): Omit<PassJournal, 'entries'> {
    return this.readAt(id, pass, undefined, () =>
      pass === 0
        ? { rules: [], remarks: [] }
        : { rules: this.rows.rules(id, pass), remarks: remarksIn(unpackWords(this.chunks.get(id, pass, 'remarks'))) },
    );
  }

  /** The module after a pass, or after that many of its steps. */
  snapshot(id: number, pass: number, step?: number): Snapshot {
    return this.readAt(id, pass, step, () => this.cursorOf(id).snapshot(pass, step));
  }

  close(): void {
    this.cursors.clear();
    this.connection.close();
  }

  private summary(id: number): SessionSummary {
    const summary = this.rows.find(id);
    if (!summary) throw this.missing(id);
    return summary;
  }

  private missing(id: number): NotFoundError {
    const isDeleted = this.catalogue.count({ deleted: true, ids: [id] }) > 0;
    return new NotFoundError(`there is no session ${id}${isDeleted ? ': it was deleted, and can be restored' : ''}`);
  }

  private erase(id: number): void {
    this.cursors.delete(id);
    this.chunks.release(id);
    this.rows.remove(id);
  }

  private addCheckpoint(id: number, pass: number, { words, uids }: Checkpoint): void {
    this.chunks.add(id, pass, 'words', words);
    this.chunks.add(id, pass, 'uids', uids);
  }

  private cursorOf(id: number): Cursor {
    if (this.cursorGeneration !== this.connection.generation) this.cursors.clear();
    this.cursorGeneration = this.connection.generation;
    const cursor = this.cursors.get(id) ?? new Cursor(this.chunks, id);
    this.cursors.delete(id);
    this.cursors.set(id, cursor);
    const [oldest] = this.cursors.keys();
    if (this.cursors.size > MAX_CURSORS) this.cursors.delete(oldest);
    return cursor;
  }

  private readAt<Result>(id: number, pass: number, step: number | undefined, action: () => Result): Result {
    return this.read(() => {
      const { passes } = this.session(id);
      if (!isUpTo(pass, passes.length))
        throw new NotFoundError(`session ${id} has no pass ${pass}: its last is ${passes.length}`);
      const steps = pass === 0 ? 0 : passes[pass - 1].steps;
      if (step !== undefined && !isUpTo(step, steps)) {
        throw new NotFoundError(`pass ${pass} of session ${id} has no step ${step}: it made ${steps}`);
      }
      return action();
    });
  }

  private read<Result>(action: () => Result): Result {
    return this.connection.read(action);
  }

  /** Also erases what was deleted long enough ago, since reading never writes. */
  private write<Result>(action: () => Result): Result {
    return this.connection.write(() => {
      const result = action();
      const expiry = new Date(Date.now() - UNDO_MILLISECONDS);
      for (const id of this.rows.deletedBefore(expiry, MAX_PURGED_AT_ONCE)) this.erase(id);
      this.folderRuns.purgeDeletedBefore(expiry);
      return result;
    });
  }
}

function isUpTo(value: number, last: number): boolean {
  return Number.isInteger(value) && value >= 0 && value <= last;
}
