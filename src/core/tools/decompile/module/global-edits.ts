import { mixHash } from '../../../base/hash';
import { NO_ID, type Func, type Id, type Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Section } from '../../../ir/sections';
import { Op } from '../../../spirv/generated/enums';
import { isFixedConstant } from '../../../spirv/opcodes';

/** In place of a function: all of them, or none. */
const [ALL, NONE] = [NO_ID, -1 as Func];

interface Entry {
  readonly hash: number;
  /** Whose text may change when the instruction comes or goes. */
  readonly reach: Func;
  round: number;
}

/**
 * Tells which functions an edit outside them may change. Most such edits add a constant or drop a local's name, and
 * should not have the whole module written again.
 */
export class GlobalEdits {
  private readonly entries = new Map<Inst, Entry>();
  private readonly counts = new Map<Func, number>();
  private revision = -1;

  constructor(private readonly ir: Module) {}

  /** Grows with each edit that may change the text of every function, or of one: by a name or a decoration in it. */
  countFor(func = ALL): number {
    if (this.revision !== this.ir.revision(NO_ID)) this.update();
    return this.counts.get(func) ?? 0;
  }

  private update(): void {
    const { ir, entries, counts } = this;
    const round = (this.revision = ir.revision(NO_ID));
    const touch = (func: Func): void => void counts.set(func, (counts.get(func) ?? 0) + 1);
    for (let section = 0; section < (Section.Functions as number); section++) {
      for (const inst of section === (Section.Sources as number) ? [] : ir.section(section)) {
        const [known, hash] = [entries.get(inst), this.hashOf(inst)];
        if (known?.hash === hash) {
          known.round = round;
          continue;
        }
        const reach = this.reachOf(inst, section);
        touch(known ? ALL : reach);
        entries.set(inst, { hash, reach, round });
      }
    }
    for (const [inst, entry] of entries) if (entry.round !== round && entries.delete(inst)) touch(entry.reach);
  }

  private hashOf(inst: Inst): number {
    const { ir } = this;
    let hash = mixHash(mixHash(mixHash(0, ir.op(inst)), ir.id(inst)), ir.type(inst));
    for (let i = 0, count = ir.argCount(inst); i < count; i++) hash = mixHash(hash, ir.literal(inst, i));
    return hash;
  }

  private reachOf(inst: Inst, section: Section): Func {
    const { ir } = this;
    const op = ir.op(inst);
    if (section === Section.Globals) {
      const isUnnamed = isFixedConstant(op) || op === Op.Undef || op === Op.TypeFunction || op === Op.TypePointer;
      return isUnnamed ? NONE : ALL;
    }
    const target = (op === Op.Name || op === Op.Decorate ? ir.arg(inst, 0) : 0) as Id;
    return ir.opOf(target) === Op.Function ? ALL : ir.functionOf(ir.def(target));
  }
}
