import type { Kernel } from './kernel';
import type { Precision, Range } from './precision';
import type { Type } from './types';

/** One operation on one set of types. Its functions take the scalars of all operands as one list. */
export interface Case {
  /** Such as `OpIAdd`, or `Sin` for GLSL.std.450. */
  name: string;
  type: Type;
  operands: Type[];
  literals?: number[];
  /** Where the specifications leave the result undefined, or to the device. There alone the evaluator must give none. */
  isUndefined?: (numbers: number[], bits: bigint[]) => boolean;
  /** The evaluator may also give none wherever `allowed` has no bound, as for a matrix that is nearly singular. */
  mayBeUndefined?: boolean;
  /** What Vulkan allows for each number of the result. Without it, the result is exact. */
  allowed?: (precision: Precision, operands: Range[]) => Range[];
  /** The numbers of a result that packs several. */
  unpack?: (bits: bigint) => number[];
  /** Code that computes the same, where Vulkan does not have the operation for these types. */
  instead?: (kernel: Kernel, operands: string[]) => string;
}

/** A case for each of the names in a text. */
export function cases(names: string, type: Type, operands: Type[], rest: Partial<Case> = {}): Case[] {
  return names.split(/\s+/).map((name) => ({ name, type, operands, ...rest }));
}
