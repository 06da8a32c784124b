import { version } from '../../../package.json';
import { parseFlags } from '../../core/flags';
import type { Module } from '../../core/ir/module';
import { runOptimizer } from '../../core/optimize';
import type { PassResult } from '../../core/passes/driver';
import { readModule } from '../../core/read-module';
import { countsOf, snapshotOf, type ModuleCounts } from '../../core/trace/snapshot';
import { pack, packRemarks, packSnapshot } from '../history/chunks';
import type { Checkpoint, RecordedPass, Recording } from '../history/session';
import type { Optimizer, RecordListener, RecordRequest } from './optimizer';

/** A checkpoint is due once the journals since the last one are this many times as long as the module. */
const JOURNAL_PER_CHECKPOINT = 3;

/** Packs each pass as it ends, so that only one journal is ever held uncompressed. */
class PassPacker {
  readonly passes: RecordedPass[] = [];
  readonly input: Checkpoint;
  readonly inputCounts: ModuleCounts;
  private wordsSinceCheckpoint = 0;

  constructor(
    private readonly ir: Module,
    private readonly passCount: number,
  ) {
    this.input = packSnapshot(snapshotOf(ir));
    this.inputCounts = countsOf(ir);
  }

  add({ invocation, index, milliseconds, steps, journal }: PassResult): void {
    if (!journal) throw new Error('the run is not being recorded');
    const counts = steps > 0 ? countsOf(this.ir) : (this.passes.at(-1)?.counts ?? this.inputCounts);
    this.wordsSinceCheckpoint += journal.entries.length;
    const isCheckpointDue =
      index === this.passCount - 1 || this.wordsSinceCheckpoint > JOURNAL_PER_CHECKPOINT * counts.words;
    if (isCheckpointDue) this.wordsSinceCheckpoint = 0;
    this.passes.push({
      name: invocation.pass.name,
      argument: invocation.argument,
      milliseconds,
      steps,
      remarkCount: journal.remarks.length,
      counts,
      // A pass may keep more in a rule than is stored, such as the code that applies it.
      rules: journal.rules.map(({ name, reason, inexact }) => ({ name, reason, inexact })),
      journal: pack(journal.entries),
      remarks: packRemarks(journal.remarks),
      checkpoint: isCheckpointDue ? packSnapshot(snapshotOf(this.ir)) : undefined,
    });
  }
}

function record(
  { fileName, filePath, bytes, flags }: RecordRequest,
  { onProgress, onReport }: RecordListener = {},
): Recording {
  const createdAt = new Date().toISOString();
  const settings = parseFlags(flags);
  const passCount = settings.pipeline.length;
  const source = readModule(bytes, settings);
  const packer = new PassPacker(source.ir, passCount);
  const warnings = runOptimizer(source, settings, {
    record: true,
    onReport,
    beforePass: ({ pass }, index) => onProgress?.({ pass: index + 1, passCount, name: pass.name }),
    afterPass: (result) => packer.add(result),
  });
  const { input, inputCounts, passes } = packer;
  const optimizer = { name: 'builtin', version };
  const { targetEnv } = settings;
  return {
    createdAt,
    fileName,
    filePath,
    optimizer,
    flags,
    targetEnv,
    warnings,
    file: pack(bytes),
    input,
    inputCounts,
    passes,
  };
}

export const builtInOptimizer: Optimizer = { record };
