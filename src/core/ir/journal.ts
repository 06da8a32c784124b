/**
 * Why a pass made a rewrite, or declined one. In `reason`, `{0}`, `{1}` and `{2}` stand for the step's arguments as
 * instructions, and `{#1}` and `{#2}` for them as plain numbers. Argument 0 is always an instruction.
 */
export interface Rule {
  readonly name: string;
  readonly reason: string;
  /** The rewrite can change a float result, in a way that Vulkan allows. */
  readonly inexact?: boolean;
  /** Of a rule in the simplifier's table: the pattern that matched, in the table's notation. */
  readonly line?: string;
}

export type RuleArguments = readonly [subject: number, second: number, third: number];

/** A rewrite that a pass considered and declined. */
export interface Remark {
  /** An index into `PassJournal.rules`. */
  readonly rule: number;
  readonly args: RuleArguments;
}

/**
 * The records of a journal. These numbers and layouts are a stored format. An instruction is named by its uid;
 * `after` is the uid of the instruction before it, or 0 at the start; `words…` is one whole SPIR-V instruction.
 * Every edit holds what is needed to undo it.
 */
export enum Entry {
  /** `rule, function id or 0, args[3]`. The records up to the next Step belong to it. */
  Step = 0,
  /** `uid, after, uid of its origin, words…` */
  Insert = 1,
  /** `uid, after, words…` */
  Remove = 2,
  /** `uid, old words…, new words…` */
  Rewrite = 3,
  /** `uid, index into the instruction's words, old word, new word`. Uid 0 stands for the header. */
  SetWord = 4,
  /** `first uid, last uid, old after, new after`: moves a run of instructions. */
  Move = 5,
  /** `old bound, new bound` */
  Bound = 6,
  /** `old uid, new uid`: the uses of one value went to another. Changes nothing by itself. */
  Replaced = 7,
}

/** All that one pass did. */
export interface PassJournal {
  readonly rules: readonly Rule[];
  readonly entries: Uint32Array;
  readonly remarks: readonly Remark[];
}
