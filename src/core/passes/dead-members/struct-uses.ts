import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { Op } from '../../spirv/generated/enums';
import type { Rule } from '../../ir/journal';
import { OPAQUE_USE } from './obstacles';

/** An operand that selects a member, as a literal or as the id of a constant. */
export interface Selector {
  readonly inst: Inst;
  readonly operand: number;
  readonly member: number;
}

/** All that a module does with one struct type. */
export interface StructUse {
  readonly type: Id;
  /** By member: whether code selects it for anything but a write that only this module could read. */
  readonly isRead: boolean[];
  readonly selectors: Selector[];
  /** The constants and constructions that list its members. */
  readonly builders: Inst[];
  /** The types that must keep the same members, each with a copy that says so. */
  readonly twins: Map<StructUse, Inst>;
  /** Why every member stays. */
  obstacle: { readonly rule: Rule; readonly inst: Inst } | undefined;
}

/** The uses of every struct type, and the two ways in which a use spreads to the types inside it. */
export class StructUses {
  readonly byType = new Map<Id, StructUse>();
  private readonly isWhole: Uint8Array;

  constructor(private readonly ir: Module) {
    this.isWhole = new Uint8Array(ir.bound);
    for (const inst of ir.section(Section.Globals)) {
      if (ir.op(inst) !== Op.TypeStruct) continue;
      const type = ir.id(inst);
      const isRead = new Array<boolean>(ir.argCount(inst)).fill(false);
      this.byType.set(type, { type, isRead, selectors: [], builders: [], twins: new Map(), obstacle: undefined });
    }
  }

  /** Keeps every member of every struct that a type holds, points to, takes or returns. */
  keepWhole(root: Id, rule: Rule, inst: Inst): void {
    const { ir, isWhole } = this;
    if (isWhole[root]) return;
    const pending = [root];
    for (let type = pending.pop(); type !== undefined; type = pending.pop()) {
      if (isWhole[type]) continue;
      isWhole[type] = 1;
      const struct = this.byType.get(type);
      if (struct) struct.obstacle = { rule, inst };
      for (const part of ir.idArgs(ir.def(type))) if (!ir.typeOf(part)) pending.push(part);
    }
  }

  /** Keeps two types in step, because `copy` turns a value of one into a value of the other. */
  keepAlike(first: Id, second: Id, copy: Inst): void {
    if (first === second) return;
    const { ir } = this;
    const pairs = [[first, second]];
    for (const [a, b] of pairs) {
      if (a === b) continue;
      const [defA, defB] = [ir.def(a), ir.def(b)];
      const [structA, structB] = [this.byType.get(a), this.byType.get(b)];
      const op = ir.op(defA) === ir.op(defB) ? ir.op(defA) : Op.Nop;
      if (structA && structB && ir.argCount(defA) === ir.argCount(defB)) {
        if (structA.twins.has(structB)) continue;
        structA.twins.set(structB, copy);
        structB.twins.set(structA, copy);
        ir.args(defA).forEach((member, i) => pairs.push([member, ir.arg(defB, i)]));
      } else if (op === Op.TypeArray || op === Op.TypeRuntimeArray || op === Op.TypePointer) {
        const inner = op === Op.TypePointer ? 1 : 0;
        pairs.push([ir.arg(defA, inner), ir.arg(defB, inner)]);
      } else {
        this.keepWhole(a, OPAQUE_USE, copy);
        this.keepWhole(b, OPAQUE_USE, copy);
      }
    }
  }
}
