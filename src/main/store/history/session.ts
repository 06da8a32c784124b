import type { Rule } from '../../../core/ir/journal';
import type { ModuleCounts } from '../../../core/ir/snapshot';
import type { Measurement } from '../../../core/tools/gpu/measurement';
import type { Compilation } from './compilation';

/** What the command line, the API and sessions call the built-in optimizer. */
export const BUILT_IN = 'builtin';

export interface OptimizerIdentity {
  readonly name: string;
  readonly version: string;
  /** In hex: of an external optimizer's file, or of the sources that the built-in one was built from. */
  readonly hash?: string;
  /** Where an external optimizer was. It is only shown: nothing starts a program because a session names it. */
  readonly path?: string;
}

export const FAILURE_KINDS = ['error', 'crash', 'time-limit', 'no-output', 'invalid-module', 'invalid-input'] as const;

/** How a run went wrong. The session holds the passes that ended before that. */
export interface RunFailure {
  /** With `invalid-module` the optimizer noticed nothing, and the session holds the whole run and its output. */
  readonly kind: (typeof FAILURE_KINDS)[number];
  /** From 1, if it happened in a pass. */
  readonly pass?: number;
  /** With the optimizer's own words, which may take several lines. */
  readonly message: string;
}

/** What was run on what, and when. */
export interface RunDescription {
  /** In ISO 8601 form, UTC. */
  readonly createdAt: string;
  /** Without its folder. */
  readonly fileName: string;
  /** Where the file was, if it was on this machine. Nothing in a session depends on it. */
  readonly filePath: string | undefined;
  /** If the file was source. The session's input is then the module that the compiler wrote. */
  readonly compilation?: Compilation;
  readonly optimizer: OptimizerIdentity;
  /** In spirv-opt's syntax, options among them. */
  readonly flags: readonly string[];
  readonly targetEnv: string | undefined;
  readonly warnings: readonly string[];
  readonly failure?: RunFailure;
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

/** The session, and the pass of it, whose module another session took as its input. */
export interface Parent {
  readonly id: number;
  readonly pass: number;
}

/** What the user wrote about a session. Each is empty until then. */
export interface Labels {
  /** Shown in place of the file's name. */
  readonly name: string;
  readonly tags: readonly string[];
  readonly note: string;
}

export const NO_LABELS: Labels = { name: '', tags: [], note: '' };

export interface SessionSummary extends RunDescription, Labels {
  readonly id: number;
  /** Shared by sessions with the same input module or the same file, and by their branches. */
  readonly shaderId: number;
  /** SHA-256 of the input module's words, in hex. */
  readonly inputHash: string;
  /** If it came from a session file. All that it says about its origin is then only that file's claim. */
  readonly importedAt: string | undefined;
  /** Only in the list of deleted sessions. */
  readonly deletedAt?: string;
  /** Only while the history holds that session. */
  readonly parent: Parent | undefined;
  readonly passCount: number;
  /** The sum of the passes' times. */
  readonly milliseconds: number;
  /** After the last pass that ended. With a `failure`, that is no result. */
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

/** JSON, by name. */
export type AttachmentTexts = Readonly<Record<string, string>>;

/** What a plot needs of a driver's result. */
export type GpuFigures = Pick<Measurement, 'moduleHash' | 'target' | 'metrics' | 'failure'>;

export interface RecordedGpuResult {
  /** Those that have its module. */
  readonly passes: readonly number[];
  readonly figures: GpuFigures;
  /** The whole `Measurement`, as JSON. */
  readonly chunk: Chunk;
}

/** A session's scene. Nothing in it refers to a file that it does not hold. */
export interface KeptScene {
  /** The scene file's JSON. */
  readonly description: string;
  /** By plain paths. */
  readonly files: ReadonlyMap<string, Chunk>;
}

/** Whether a path stays inside a folder on every system. */
export function isPlainPath(path: string): boolean {
  return path.split('/').every((part) => /^[^\\:]+$/.test(part) && part !== '.' && part !== '..');
}

/** A run, ready to be saved. The thread that ran it has also compressed it, so saving holds nobody up. */
export interface Recording extends RunDescription {
  readonly labels?: Labels;
  readonly attachments?: AttachmentTexts;
  readonly gpuResults?: readonly RecordedGpuResult[];
  readonly scene?: KeptScene;
  readonly importedAt?: string;
  /** The input file as it was given, binary or text. */
  readonly file: Chunk;
  readonly input: Checkpoint;
  readonly passes: readonly RecordedPass[];
}
