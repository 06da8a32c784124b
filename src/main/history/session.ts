import type { Rule } from '../../core/trace/journal';
import type { ModuleCounts } from '../../core/trace/snapshot';

export interface OptimizerIdentity {
  readonly name: string;
  readonly version: string;
}

/** What was run on what, and when. */
export interface RunDescription {
  /** In ISO 8601 form, UTC. */
  readonly createdAt: string;
  /** Without its folder. */
  readonly fileName: string;
  /** Where the file was, if it was on this machine. Nothing in a session depends on it. */
  readonly filePath: string | undefined;
  readonly optimizer: OptimizerIdentity;
  /** In spirv-opt's syntax, options among them. */
  readonly flags: readonly string[];
  readonly targetEnv: string | undefined;
  readonly warnings: readonly string[];
  readonly inputCounts: ModuleCounts;
}

export interface PassSummary {
  /** The flag, without the dashes and the argument. */
  readonly name: string;
  readonly argument: string | undefined;
  readonly milliseconds: number;
  readonly steps: number;
  readonly remarkCount: number;
  /** Of the module that the pass left. */
  readonly counts: ModuleCounts;
}

export interface SessionSummary extends RunDescription {
  readonly id: number;
  readonly passCount: number;
  /** The sum of the passes' times. */
  readonly milliseconds: number;
  readonly outputCounts: ModuleCounts;
}

export interface Session extends SessionSummary {
  /** Pass N is `passes[N - 1]`. */
  readonly passes: readonly PassSummary[];
}

/** Compressed bytes, named by their content. */
export interface Chunk {
  /** SHA-256 of the bytes before compression, in hex. */
  readonly hash: string;
  /** Before compression. */
  readonly size: number;
  readonly data: Uint8Array;
}

/** A whole snapshot, for replay to start from. */
export interface Checkpoint {
  readonly words: Chunk;
  readonly uids: Chunk;
}

export interface RecordedPass extends PassSummary {
  readonly rules: readonly Rule[];
  readonly journal: Chunk;
  readonly remarks: Chunk;
  readonly checkpoint: Checkpoint | undefined;
}

/** A run, ready to be saved. The thread that ran it has also compressed it, so saving holds nobody up. */
export interface Recording extends RunDescription {
  /** The input file as it was given, binary or text. */
  readonly file: Chunk;
  readonly input: Checkpoint;
  readonly passes: readonly RecordedPass[];
}
