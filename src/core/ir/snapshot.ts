import { NO_INST } from './handles';
import type { Module } from './module';
import { HEADER_WORDS } from '../spirv/binary';
import { Op } from '../spirv/generated/enums';

/** A module at one moment of a run. */
export interface Snapshot {
  readonly words: Uint32Array;
  /** The lasting identity of each instruction, in file order. */
  readonly uids: Uint32Array;
}

export interface ModuleCounts {
  readonly instructions: number;
  /** With the header. */
  readonly words: number;
  readonly blocks: number;
  readonly functions: number;
}

export function snapshotOf(ir: Module): Snapshot {
  return { words: ir.toWords(), uids: new Uint32Array(ir.instructions()) };
}

export function countsOf(ir: Module): ModuleCounts {
  const counts = { instructions: 0, words: HEADER_WORDS, blocks: 0, functions: 0 };
  for (let inst = ir.next(NO_INST); inst; inst = ir.next(inst)) {
    counts.instructions++;
    counts.words += ir.wordCount(inst);
    if (ir.op(inst) === Op.Label) counts.blocks++;
    else if (ir.op(inst) === Op.Function) counts.functions++;
  }
  return counts;
}

export function largestOf(uids: Uint32Array): number {
  let largest = 0;
  for (let index = 0; index < uids.length; index++) if (uids[index] > largest) largest = uids[index];
  return largest;
}
