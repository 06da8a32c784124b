import { mixHash } from '../base/hash';
import { append } from '../base/maps';
import type { Op } from '../spirv/generated/enums';
import { isDecorated } from './decorations';
import { NO_ID, type Id, type Inst } from './handles';
import type { Module } from './module';
import { Section } from './sections';

function hashOf(op: Op, type: Id, args: readonly number[]): number {
  return args.reduce(mixHash, mixHash(mixHash(0, op), type));
}

/** Finds a global by its words. An entry may be stale, so each is compared before it is returned. */
export class GlobalIndex {
  private readonly buckets = new Map<number, Inst[]>();

  constructor(private readonly ir: Module) {
    for (const inst of ir.section(Section.Globals)) this.add(inst);
  }

  add(inst: Inst): void {
    const { ir } = this;
    if (ir.id(inst)) append(this.buckets, hashOf(ir.op(inst), ir.type(inst), ir.args(inst)), inst);
  }

  find(op: Op, type: Id, args: readonly number[]): Id {
    const { ir } = this;
    for (const inst of this.buckets.get(hashOf(op, type, args)) ?? []) {
      const isEqual =
        ir.op(inst) === op &&
        ir.type(inst) === type &&
        ir.argCount(inst) === args.length &&
        args.every((word, i) => ir.literal(inst, i) === word >>> 0);
      if (isEqual && ir.isAttached(inst) && !isDecorated(ir, ir.id(inst))) return ir.id(inst);
    }
    return NO_ID;
  }
}
