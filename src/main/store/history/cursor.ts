import { stepBoundaries } from '../../../core/ir/records';
import { Replay } from '../../../core/ir/replay';
import type { Snapshot } from '../../../core/ir/snapshot';
import type { ChunkStore } from './chunk-store';
import { unpackWords } from './chunks';

/** The module is as `pass` left it. */
interface Position {
  readonly replay: Replay;
  readonly pass: number;
}

/** Gives one session's module at any pass and step. It stays at the pass where it last was, so neighbours come quickly. */
export class Cursor {
  private position: Position | undefined;
  private readonly journalSizes: ReadonlyMap<number, number>;
  private readonly checkpointSizes: ReadonlyMap<number, number>;

  constructor(
    private readonly chunks: ChunkStore,
    private readonly session: number,
  ) {
    this.journalSizes = chunks.sizes(session, 'journal');
    this.checkpointSizes = chunks.sizes(session, 'words');
  }

  snapshot(target: number, step: number | undefined): Snapshot {
    const pass = step === undefined ? target : Math.max(0, target - 1);
    const start = this.cheapestStart(pass);
    const { replay } = start;
    // If a damaged chunk stops us on the way, the old position no longer describes its replay.
    this.position = undefined;
    for (let at = start.pass; at !== pass; at += Math.sign(pass - at)) {
      const entries = this.entriesOf(at < pass ? at + 1 : at);
      if (at < pass) replay.seek(entries, 0, entries.length);
      else replay.seek(entries, entries.length, 0);
    }
    const entries = this.entriesOf(step === undefined ? 0 : target);
    const offset = stepBoundaries(entries)[step ?? 0];
    replay.seek(entries, 0, offset);
    const snapshot = replay.snapshot();
    replay.seek(entries, offset, 0);
    this.position = { replay, pass };
    return snapshot;
  }

  private entriesOf(pass: number): Uint32Array {
    return pass === 0 ? new Uint32Array() : unpackWords(this.chunks.get(this.session, pass, 'journal'));
  }

  /** The present position or a checkpoint, whichever leaves fewer bytes to read. */
  private cheapestStart(target: number): Position {
    let nearest = 0;
    let leastCost = Infinity;
    for (const [pass, size] of this.checkpointSizes) {
      const cost = size + this.journalBytes(pass, target);
      if (cost < leastCost) [nearest, leastCost] = [pass, cost];
    }
    if (this.position && this.journalBytes(this.position.pass, target) <= leastCost) return this.position;
    const words = unpackWords(this.chunks.get(this.session, nearest, 'words'));
    const uids = unpackWords(this.chunks.get(this.session, nearest, 'uids'));
    return { replay: new Replay({ words, uids }), pass: nearest };
  }

  private journalBytes(from: number, to: number): number {
    let bytes = 0;
    for (let pass = Math.min(from, to) + 1; pass <= Math.max(from, to); pass++)
      bytes += this.journalSizes.get(pass) ?? 0;
    return bytes;
  }
}
