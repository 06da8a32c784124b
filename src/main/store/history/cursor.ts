import { stepBoundaries } from '../../../core/ir/records';
import { Replay } from '../../../core/session/replay';
import type { Snapshot } from '../../../core/ir/snapshot';
import type { ChunkStore } from './chunk-store';
import { unpackWords } from './chunks';

/** The module is at `offset` of the journal of `pass`. */
interface Position {
  readonly replay: Replay;
  readonly pass: number;
  readonly entries: Uint32Array;
  readonly offset: number;
}

/** Gives one session's module at any pass and step. It stays where it last was, so neighbours come quickly. */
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

  snapshot(pass: number, step: number | undefined): Snapshot {
    let position = this.cheapestStart(pass);
    // If a damaged chunk stops us on the way, the old position no longer describes its replay.
    this.position = undefined;
    while (position.pass !== pass)
      position = position.pass < pass ? this.enterNext(position) : this.enterPrevious(position);
    const { replay, entries } = position;
    const offset = step === undefined ? entries.length : stepBoundaries(entries)[step];
    replay.seek(entries, position.offset, offset);
    this.position = { ...position, offset };
    return replay.snapshot();
  }

  private enterNext({ replay, pass, entries, offset }: Position): Position {
    replay.seek(entries, offset, entries.length);
    return { replay, pass: pass + 1, entries: this.entriesOf(pass + 1), offset: 0 };
  }

  private enterPrevious({ replay, pass, entries, offset }: Position): Position {
    replay.seek(entries, offset, 0);
    return this.endOf(pass - 1, replay);
  }

  private endOf(pass: number, replay: Replay): Position {
    const entries = this.entriesOf(pass);
    return { replay, pass, entries, offset: entries.length };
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
    return this.endOf(nearest, new Replay({ words, uids }));
  }

  private journalBytes(from: number, to: number): number {
    let bytes = 0;
    for (let pass = Math.min(from, to); pass <= Math.max(from, to); pass++) bytes += this.journalSizes.get(pass) ?? 0;
    return bytes;
  }
}
