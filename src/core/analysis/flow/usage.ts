import { memoized } from '../../base/maps';
import { integerValue } from '../../ir/constants';
import { bindingOf, hasDecoration } from '../../ir/decorations';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import { imageTypeOf } from '../../ir/image-types';
import type { Module } from '../../ir/module';
import { elementTypeOf, isPointerType } from '../../ir/types';
import { isReadOnlyMemory } from '../../semantics/constant-memory';
import { basePointerOf, dataTypeOf, storageOf } from '../../semantics/pointers';
import { Decoration, Op, StorageClass } from '../../spirv/generated/enums';
import { opName } from '../../spirv/grammar';
import { isPlainAccessChain, isVariable } from '../../spirv/opcodes';
import { initializerOf } from '../variable-accesses';
import type { Entry, ModuleFlow } from './module-flow';

/** Which members of a struct, or of the structs of an array, are touched. */
export class MemberUse {
  isWhole = false;
  private readonly members = new Map<number, MemberUse>();

  get isUsed(): boolean {
    return this.isWhole || this.members.size > 0;
  }

  /** Undefined if it is unused. */
  member(index: number): MemberUse | undefined {
    return this.isWhole ? this : this.members.get(index);
  }

  touch(index: number): MemberUse {
    if (!this.members.has(index)) this.members.set(index, new MemberUse());
    return this.members.get(index)!;
  }
}

export interface Usage {
  isUsed: boolean;
  isRead: boolean;
  isWritten: boolean;
  readonly parts: MemberUse;
}

/** A pointer into a variable, or a value that was loaded from it. */
interface Trace {
  readonly id: Id;
  readonly type: Id;
  readonly parts: MemberUse;
}

/** What one entry point does with each global variable, through access chains, copies and calls. */
export class Usages {
  private readonly ir: Module;
  private readonly usages = new Map<Id, Usage>();
  private readonly writtenBindings = new Set<string>();
  private writesBuffers = false;
  private writesAnywhere = false;
  writesImages = false;

  constructor(
    module: ModuleFlow,
    private readonly entry: Entry,
  ) {
    const ir = (this.ir = module.ir);
    for (const variable of module.variables) {
      const usage = this.follow(variable);
      this.usages.set(variable, usage);
      if (!usage.isWritten || !hasDecoration(ir, variable, Decoration.Binding)) continue;
      this.writtenBindings.add(bindingOf(ir, variable));
      this.writesBuffers = true;
      this.writesImages ||= storageOf(ir, variable) === StorageClass.UniformConstant;
    }
    for (const { values } of entry.functions)
      this.writesAnywhere ||= values.some(({ inst }) => this.writesByAddress(inst));
  }

  of(variable: Id): Usage {
    return this.usages.get(variable)!;
  }

  /** Whether the entry point may write the buffer that a pointer starts from. */
  mayWrite(root: Id): boolean {
    const { ir } = this;
    if (!isVariable(ir.opOf(root))) return this.writesAnywhere || this.writesBuffers;
    if (this.writtenBindings.has(bindingOf(ir, root))) return true;
    return (
      !isReadOnlyMemory(ir, root) &&
      (this.writesAnywhere || (this.writesBuffers && hasDecoration(ir, root, Decoration.Aliased)))
    );
  }

  private writesByAddress(inst: Inst): boolean {
    const { ir } = this;
    if (!writesFirstOperand(ir.op(inst))) return false;
    const storage = storageOf(ir, ir.arg(inst, 0));
    return (
      storage === StorageClass.PhysicalStorageBuffer ||
      storage === StorageClass.CrossWorkgroup ||
      storage === StorageClass.Generic
    );
  }

  private follow(variable: Id): Usage {
    const { ir } = this;
    const usage: Usage = { isUsed: false, isRead: false, isWritten: false, parts: new MemberUse() };
    if (storageOf(ir, variable) === StorageClass.Output && initializerOf(ir, variable))
      usage.isWritten = usage.parts.isWhole = true;
    const traces: Trace[] = [{ id: variable, type: dataTypeOf(ir, variable), parts: usage.parts }];
    const seen = new Map<Id, Set<MemberUse>>();
    for (const trace of traces) {
      for (const use of ir.uses(trace.id)) {
        const user = ir.user(use);
        if (!this.entry.named.has(ir.functionOf(user))) continue;
        usage.isUsed = true;
        const next = this.step(usage, trace, user, ir.argIndex(use));
        if (!next || seen.get(next.id)?.has(next.parts)) continue;
        seen.set(next.id, (seen.get(next.id) ?? new Set<MemberUse>()).add(next.parts));
        traces.push(next);
      }
    }
    return usage;
  }

  private step(usage: Usage, trace: Trace, user: Inst, operand: number): Trace | undefined {
    const { ir } = this;
    const op = ir.op(user);
    const id = ir.id(user);
    const isPointer =
      trace.type === NO_ID || (isPointerType(ir, ir.typeOf(trace.id)) && ir.typeOf(trace.id) !== trace.type);
    const isImage = imageTypeOf(ir, trace.type) !== undefined;
    if (op === Op.FunctionCall && ir.entryBlock(ir.arg(user, 0)))
      return { ...trace, id: ir.parameters(ir.arg(user, 0))[operand - 1] };
    if (op === Op.CopyObject || op === Op.Phi || op === Op.Select || op === Op.Image) return { ...trace, id };
    if (op === Op.CompositeExtract) return this.descend(trace, id, ir.args(user, 1));
    if (isPointer && isPlainAccessChain(op)) {
      const indices = ir.args(user, 1).map((index) => integerValue(ir, index) ?? 0);
      return this.descend(trace, id, indices);
    }
    if (op === Op.ArrayLength) {
      trace.parts.touch(ir.literal(user, 1));
      return undefined;
    }
    if (isPointer && op === Op.Load) {
      usage.isRead ||= !isImage;
      if (isImage || (ir.isUsed(id) && ir.type(user) === trace.type && hasMembers(ir, trace.type)))
        return { ...trace, id };
    }
    trace.parts.isWhole = true;
    if (isPointer && isPointerType(ir, ir.type(user)) && (basePointerOf(ir, user) || op !== Op.Load))
      return { id, type: NO_ID, parts: trace.parts };
    if (isPointer || isImage) this.access(usage, op, operand);
    return undefined;
  }

  private access(usage: Usage, op: Op, operand: number): void {
    if (/^OpImageQuery(?!Lod)|ArrayLength/.test(opName(op))) return;
    const isTarget = operand === 0 && (writesFirstOperand(op) || op === Op.ImageWrite || op === Op.TensorWriteARM);
    // What is stored away, or given to modf, frexp or an imported function, may be written where we do not see it.
    const isLost =
      (op === Op.Store && operand === 1) || op === Op.FunctionCall || op === Op.ReturnValue || op === Op.ExtInst;
    usage.isWritten ||= isTarget || isLost;
    usage.isRead ||= !isTarget || (op !== Op.AtomicStore && opName(op).startsWith('OpAtomic'));
  }

  private descend({ type, parts }: Trace, id: Id, indices: readonly number[]): Trace {
    return indices.reduce<Trace>(
      (outer, index) => ({
        id,
        type: elementTypeOf(this.ir, outer.type, index),
        parts: this.ir.opOf(outer.type) === Op.TypeStruct ? outer.parts.touch(index) : outer.parts,
      }),
      { id, type, parts },
    );
  }
}

function hasMembers(ir: Module, type: Id): boolean {
  const op = ir.opOf(type);
  return op === Op.TypeStruct || op === Op.TypeArray;
}

const writesFirstOperand = memoized((op: Op) =>
  /^Op(Store$|CopyMemory|Atomic(?!Load)|Cooperative\w+(Store|Accumulate))/.test(opName(op)),
);
