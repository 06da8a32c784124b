export const DEFAULT_TIME_LIMIT_SECONDS = 300;

/** A spirv-opt binary that the user chose. */
export interface ExternalChoice {
  readonly path: string;
  /** What its sessions call it; by default `spirv-opt`. */
  readonly name?: string;
  /** For each run of the binary. */
  readonly timeLimitSeconds?: number;
}

export interface RecordRequest {
  /** Without its folder. */
  readonly fileName: string;
  /** Where the file is, if it is on this machine. */
  readonly filePath?: string;
  /** A binary or assembly text. */
  readonly bytes: Uint8Array;
  /** In spirv-opt's syntax: passes, and options such as `--target-env=vulkan1.2`. */
  readonly flags: readonly string[];
}

/** Sent as a pass starts. */
export interface Progress {
  /** From 1. */
  readonly pass: number;
  readonly passCount: number;
  readonly name: string;
}

export interface RecordListener {
  /** Ends an external optimizer. The built-in one holds its thread, and ends only with that. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Gets the text of `--print-all` and `--time-report`. */
  readonly onReport?: (text: string) => void;
}
