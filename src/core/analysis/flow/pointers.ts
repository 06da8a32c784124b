import { integerValue } from '../../ir/constants';
import { SetKind } from '../../ir/extended-sets';
import type { Func, Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { containsType, isPointerType, pointeeOf } from '../../ir/types';
import { isVolatileAccess } from '../../semantics/accesses';
import { isPerInvocation } from '../../semantics/pointers';
import { Op } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import type { Part, Shapes } from './shapes';

/** A part of a cell: a variable or a pointer parameter that only this invocation writes, and only in plain sight. */
export interface Address {
  readonly cell: Id;
  readonly part: Part;
}

/** Finds out which pointers can be followed, and where they point. */
export class Pointers {
  private readonly addresses = new Map<Id, Address | undefined>();

  constructor(
    private readonly ir: Module,
    private readonly shapes: Shapes,
    private readonly usesGlobal: (func: Func, variable: Id) => boolean,
  ) {}

  /** Ask about the parameters of a function before the pointers of its callers, which keeps this from recursing. */
  addressOf(pointer: Id): Address | undefined {
    const { ir, addresses } = this;
    const op = ir.opOf(pointer);
    if ((op === Op.Variable || op === Op.FunctionParameter) && !addresses.has(pointer)) {
      const canBeCell = ir.opOf(ir.typeOf(pointer)) === Op.TypePointer && isPerInvocation(ir, pointer);
      const derived = canBeCell ? this.follow(pointer) : undefined;
      addresses.set(pointer, undefined);
      for (const [id, part] of derived ?? []) addresses.set(id, { cell: pointer, part });
    }
    return addresses.get(pointer);
  }

  /** Every pointer into a cell; undefined if one gets out of sight. */
  private follow(cell: Id): Map<Id, Part> | undefined {
    const { ir, shapes } = this;
    const parts = new Map([[cell, shapes.whole(pointeeOf(ir, ir.typeOf(cell)))]]);
    const calls = new Set<Inst>();
    for (const [pointer, part] of parts) {
      for (const use of ir.uses(pointer)) {
        const user = ir.user(use);
        const op = ir.op(user);
        if (isPlainAccessChain(op) || op === Op.CopyObject) {
          const indices = ir.args(user, 1).map((index) => integerValue(ir, index));
          const inner = indices.reduce((outer, index) => shapes.descend(outer, index), part);
          parts.set(ir.id(user), inner);
        } else if (op === Op.FunctionCall) {
          // Two names for one memory in the callee would hide the writes through each from the other.
          const callee = ir.arg(user, 0);
          if (calls.has(user) || this.usesGlobal(callee, cell)) return undefined;
          if (!ir.entryBlock(callee) || !this.addressOf(ir.parameters(callee)[ir.argIndex(use) - 1])) return undefined;
          calls.add(user);
        } else if (this.leaks(user, ir.argIndex(use))) {
          return undefined;
        }
      }
    }
    return parts;
  }

  private leaks(user: Inst, operand: number): boolean {
    const { ir } = this;
    switch (ir.op(user)) {
      case Op.Load:
      case Op.CopyMemory:
        return isVolatileAccess(ir, user);
      case Op.Store:
        return operand !== 0 || isVolatileAccess(ir, user);
      case Op.ExtInst:
        return ir.setKind(user) !== SetKind.Glsl && ir.setKind(user) !== SetKind.NonSemantic;
      case Op.ReturnValue:
      case Op.ConvertPtrToU:
      case Op.Bitcast:
      case Op.CopyMemorySized:
        return true;
      default:
        return containsType(ir, ir.type(user), (type) => isPointerType(ir, type));
    }
  }
}
