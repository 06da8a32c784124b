import type { PassJournal } from '../../../core/ir/journal';
import type { ModuleCounts, Snapshot } from '../../../core/ir/snapshot';
import { pack, packRemarks, packSnapshot } from './chunks';
import type { Checkpoint, PassSummary, RecordedPass } from './session';

/** A checkpoint is due once the journals since the last one are this many times as long as the module. */
const JOURNAL_PER_CHECKPOINT = 3;

/** A module at one moment. Both take time, so they are asked for only when needed. */
export interface ModuleState {
  snapshot(): Snapshot;
  counts(): ModuleCounts;
}

/** Packs each pass as it ends, so that only one journal is ever held uncompressed. */
export class PassPacker {
  readonly passes: RecordedPass[] = [];
  readonly input: Checkpoint;
  readonly inputCounts: ModuleCounts;
  private wordsSinceCheckpoint = 0;

  constructor(
    input: ModuleState,
    private readonly passCount: number,
  ) {
    this.input = packSnapshot(input.snapshot());
    this.inputCounts = input.counts();
  }

  add(pass: Omit<PassSummary, 'remarkCount' | 'counts'>, journal: PassJournal, after: ModuleState): void {
    const counts = pass.steps > 0 ? after.counts() : (this.passes.at(-1)?.counts ?? this.inputCounts);
    this.wordsSinceCheckpoint += journal.entries.length;
    const isCheckpointDue =
      this.passes.length === this.passCount - 1 || this.wordsSinceCheckpoint > JOURNAL_PER_CHECKPOINT * counts.words;
    if (isCheckpointDue) this.wordsSinceCheckpoint = 0;
    this.passes.push({
      ...pass,
      remarkCount: journal.remarks.length,
      counts,
      // A pass may keep more in a rule than is stored, such as the code that applies it.
      rules: journal.rules.map(({ name, reason, inexact, line }) => ({ name, reason, inexact, line })),
      journal: pack(journal.entries),
      remarks: packRemarks(journal.remarks),
      checkpoint: isCheckpointDue ? packSnapshot(after.snapshot()) : undefined,
    });
  }
}
