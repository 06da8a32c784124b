export const MAX_INPUT_BYTES = 256 * 1024 * 1024;
export const MAX_NESTING_DEPTH = 1023;
export const DEFAULT_MAX_ID_BOUND = 0x3fffff;
/** Tables are indexed by id, so not even `--max-id-bound` goes past this. */
export const LARGEST_ID_BOUND = 0x8000000;
/** An instruction's length is a 16-bit field. */
export const MAX_INSTRUCTION_WORDS = 0xffff;
/** The most instructions that one run of inlining or of unrolling may add. Either can grow a module out of all proportion. */
export const MAX_GROWTH = 1_000_000;
/** The most combinations that `--spec` may ask of one module. */
export const MAX_SPECIALIZATIONS = 1024;

/** How long a deleted session can be restored. */
export const DAYS_KEPT = 30;
