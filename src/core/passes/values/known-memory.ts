import type { Cfg, Node } from '../../analysis/cfg';
import { NO_INST, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { isPlainAccess } from '../../semantics/accesses';
import { mayForward } from '../../semantics/obligations';
import { storageOf } from '../../semantics/pointers';
import { Op, StorageClass } from '../../spirv/generated/enums';

/** No pointer into one of these can reach another. */
enum Region {
  Local,
  Output,
  Shared,
}

const REGION_COUNT = 3;

function regionOf(ir: Module, pointer: Id): Region | undefined {
  switch (storageOf(ir, pointer)) {
    case StorageClass.Function:
    case StorageClass.Private:
      return Region.Local;
    case StorageClass.Output:
      return Region.Output;
    case StorageClass.Generic:
      return undefined;
    default:
      return Region.Shared;
  }
}

/**
 * Follows a walk down the dominator tree, and knows which loads and stores still show what memory holds. A region's
 * version changes at each write to it, at each other effect, and wherever paths join.
 */
export class KnownMemory {
  private readonly witnesses = new Map<Id, { access: Inst; version: number }>();
  private readonly versionsAtEnd: Int32Array;
  private at = 0;
  private lastVersion = 0;

  constructor(
    private readonly ir: Module,
    private readonly cfg: Cfg,
  ) {
    this.versionsAtEnd = new Int32Array(cfg.size * REGION_COUNT);
  }

  enterBlock(node: Node): void {
    const predecessors = this.cfg.predecessors[node];
    this.at = node * REGION_COUNT;
    if (predecessors.length !== 1) return this.forgetAll();
    const from = predecessors[0] * REGION_COUNT;
    this.versionsAtEnd.copyWithin(this.at, from, from + REGION_COUNT);
  }

  /** For any instruction that may write or synchronize. */
  passEffect(inst: Inst): void {
    const { ir } = this;
    const region = ir.op(inst) === Op.Store && isPlainAccess(ir, inst) ? regionOf(ir, ir.arg(inst, 0)) : undefined;
    if (region === undefined) return this.forgetAll();
    this.versionsAtEnd[this.at + region] = ++this.lastVersion;
    if (mayForward(ir, inst)) this.witnesses.set(ir.arg(inst, 0), { access: inst, version: this.lastVersion });
  }

  /** An earlier load or store through the same pointer that `isAvailable`. Otherwise `load` is remembered. */
  findOrEnter(load: Inst, isAvailable: (earlier: Inst, load: Inst) => boolean): Inst {
    const pointer = this.ir.arg(load, 0);
    const region = regionOf(this.ir, pointer);
    if (region === undefined || !isPlainAccess(this.ir, load)) return NO_INST;
    const version = this.versionsAtEnd[this.at + region];
    const witness = this.witnesses.get(pointer);
    if (witness?.version === version && isAvailable(witness.access, load)) return witness.access;
    this.witnesses.set(pointer, { access: load, version });
    return NO_INST;
  }

  private forgetAll(): void {
    this.versionsAtEnd.fill(++this.lastVersion, this.at, this.at + REGION_COUNT);
  }
}
