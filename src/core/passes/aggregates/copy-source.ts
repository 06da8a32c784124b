import { hasDecoration } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementCountOf } from '../../ir/types';
import { isPlainAccess } from '../../semantics/accesses';
import { Decoration, Op } from '../../spirv/generated/enums';
import { isSamePath, literalIndex, placeOf, type Index, type Place } from './places';

/** The memory that a variable was filled from. */
export interface CopySource {
  readonly place: Place;
  /** The loads and copies that read it for that. */
  readonly reads: readonly Inst[];
}

/** A value that ends up at a path in the variable. */
interface Part {
  readonly value: Id;
  readonly at: readonly Index[];
}

/**
 * The one place from which some writes fill a variable, each part from the same part there: whole, member by member, or
 * through values that were taken apart and rebuilt. The writes must be reachable, so that no value is its own operand.
 */
export function copySourceOf(ir: Module, writes: readonly Inst[]): CopySource | undefined {
  const search = new SourceSearch(ir);
  if (!writes.every((write) => search.addWrite(write)) || !search.place) return undefined;
  return { place: search.place, reads: search.reads };
}

class SourceSearch {
  place: Place | undefined;
  readonly reads: Inst[] = [];
  private readonly pending: Part[] = [];

  constructor(private readonly ir: Module) {}

  addWrite(write: Inst): boolean {
    const { ir, pending } = this;
    const op = ir.op(write);
    const at = op === Op.Store || op === Op.CopyMemory ? placeOf(ir, ir.arg(write, 0))?.path : undefined;
    if (!at || at.some(({ value }) => value === undefined)) return false;
    if (op === Op.CopyMemory) return this.addRead(write, ir.arg(write, 1), [], at);
    pending.push({ value: ir.arg(write, 1), at });
    for (let part = pending.pop(); part; part = pending.pop()) if (!this.addPart(part)) return false;
    return true;
  }

  private addPart({ value, at }: Part): boolean {
    const { ir } = this;
    const within: Index[] = [];
    let isNonUniform = false;
    let def = ir.def(value);
    for (; ; def = ir.def(ir.arg(def, 0))) {
      const op = ir.op(def);
      isNonUniform ||= hasDecoration(ir, ir.id(def), Decoration.NonUniform);
      if (op === Op.CompositeExtract) within.unshift(...ir.args(def, 1).map(literalIndex));
      else if (op !== Op.CopyObject && op !== Op.CopyLogical) break;
    }
    switch (ir.op(def)) {
      case Op.Undef:
        return true;
      case Op.Load:
        return isPlainAccess(ir, def) && this.addRead(def, ir.arg(def, 0), within, at, isNonUniform);
      case Op.CompositeConstruct:
        if (within.length > 0 || ir.argCount(def) !== elementCountOf(ir, ir.type(def))) return false;
        ir.args(def).forEach((member, i) => this.pending.push({ value: member, at: [...at, literalIndex(i)] }));
        return true;
      case Op.CompositeInsert:
        if (within.length === 0) this.addInserts(def, at);
        return within.length === 0;
      default:
        return false;
    }
  }

  private addInserts(last: Inst, at: readonly Index[]): void {
    const { ir, pending } = this;
    const replaced = new Set<number>();
    let def = last;
    for (; ir.op(def) === Op.CompositeInsert; def = ir.def(ir.arg(def, 1))) {
      if (replaced.has(ir.literal(def, 2))) continue;
      if (ir.argCount(def) === 3) replaced.add(ir.literal(def, 2));
      pending.push({ value: ir.arg(def, 0), at: [...at, ...ir.args(def, 2).map(literalIndex)] });
    }
    if (replaced.size !== elementCountOf(ir, ir.type(last))) pending.push({ value: ir.id(def), at });
  }

  /** Whether what lies `within` the target of a pointer is the part `at` of the source. */
  private addRead(
    read: Inst,
    pointer: Id,
    within: readonly Index[],
    at: readonly Index[],
    isNonUniform = false,
  ): boolean {
    const from = placeOf(this.ir, pointer);
    if (!from) return false;
    const full = [...from.path, ...within];
    const depth = full.length - at.length;
    if (depth < 0 || !isSamePath(at, full.slice(depth))) return false;
    const place = this.place ?? { ...from, path: full.slice(0, depth) };
    if (place.variable !== from.variable || !isSamePath(place.path, full.slice(0, depth))) return false;
    this.place = { ...place, isNonUniform: place.isNonUniform || from.isNonUniform || isNonUniform };
    this.reads.push(read);
    return true;
  }
}
