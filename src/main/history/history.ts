import { join } from 'node:path';
import envPaths from 'env-paths';
import { InputError } from '../../core/errors';
import type { PassJournal } from '../../core/trace/journal';
import type { Snapshot } from '../../core/trace/snapshot';
import { aboutFile } from '../file-errors';
import { ChunkStore } from './chunk-store';
import { unpack, unpackRemarks, unpackWords } from './chunks';
import { Cursor } from './cursor';
import { isStorageFault, openDatabase, type Database } from './database';
import type { Checkpoint, Parent, Recording, Session, SessionSummary } from './session';
import { SessionRows } from './session-rows';

/** Each cursor holds a whole module. Two sessions side by side must not push each other out. */
const MAX_CURSORS = 3;

/** The session, pass or step that was asked for does not exist. */
export class NotFoundError extends InputError {}

/** The per-user history that the desktop app and the command line share. */
export function defaultHistoryPath(): string {
  return join(envPaths('spirscope', { suffix: '' }).data, 'history.db');
}

/** The saved sessions, in one SQLite file that several processes may use at once. Pass 0 is a session's input. */
export class History {
  private readonly database: Database;
  private readonly rows: SessionRows;
  private readonly chunks: ChunkStore;
  /** By session, the one last used at the end. */
  private readonly cursors = new Map<number, Cursor>();

  constructor(private readonly path: string) {
    this.database = this.guarded(() => openDatabase(path));
    this.rows = new SessionRows(this.database);
    this.chunks = new ChunkStore(this.database);
  }

  /** Newest first. */
  sessions(): SessionSummary[] {
    return this.read(() => this.rows.all());
  }

  session(id: number): Session {
    return this.read(() => {
      const summary = this.rows.find(id);
      if (!summary) throw new NotFoundError(`there is no session ${id}`);
      return { ...summary, passes: this.rows.passes(id) };
    });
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
      return id;
    });
  }

  /** Does nothing if the session is already gone. */
  remove(id: number): void {
    this.cursors.delete(id);
    this.write(() => {
      this.chunks.release(id);
      this.rows.remove(id);
    });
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
        : { rules: this.rows.rules(id, pass), remarks: unpackRemarks(this.chunks.get(id, pass, 'remarks')) },
    );
  }

  /** The module after a pass, or after that many of its steps. */
  snapshot(id: number, pass: number, step?: number): Snapshot {
    return this.readAt(id, pass, step, () => this.cursorOf(id).snapshot(pass, step));
  }

  close(): void {
    this.cursors.clear();
    this.database.close();
  }

  private addCheckpoint(id: number, pass: number, { words, uids }: Checkpoint): void {
    this.chunks.add(id, pass, 'words', words);
    this.chunks.add(id, pass, 'uids', uids);
  }

  private cursorOf(id: number): Cursor {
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

  /** In one transaction, so that another process cannot remove a session halfway through. */
  private read<Result>(action: () => Result): Result {
    return this.database.inTransaction ? action() : this.guarded(this.database.transaction(action));
  }

  private write<Result>(action: () => Result): Result {
    return this.guarded(() => this.database.transaction(action).immediate());
  }

  private guarded<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      if (error instanceof NotFoundError) throw error;
      throw aboutFile(this.path, isStorageFault(error) ? new InputError(error.message, { cause: error }) : error);
    }
  }
}

function isUpTo(value: number, last: number): boolean {
  return Number.isInteger(value) && value >= 0 && value <= last;
}
