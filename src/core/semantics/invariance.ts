import { append } from '../base/maps';
import type { Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { Section } from '../ir/sections';
import { isPointerType } from '../ir/types';
import { Op, StorageClass } from '../spirv/generated/enums';
import { isVariable } from '../spirv/opcodes';
import { Effect, effectOf, readsTexels } from './effects';
import { Obligation } from './obligation';
import { dataTypeOf, isPerInvocation, rootOf, storageOf } from './pointers';
import { statedAnywhere, statedInType, statedOn } from './stated';

/**
 * Flags, by instruction, all that may bear on an Invariant output: through operands, memory, calls and branches.
 * Empty if the module has no such output.
 */
export function invariantSliceOf(ir: Module): Uint8Array {
  const globals = statedAnywhere(ir) & Obligation.Invariant ? ir.section(Section.Globals) : [];
  const outputs = globals.filter((inst) => isInvariantOutput(ir, inst));
  return outputs.length > 0 ? new Slice(ir).from(outputs) : new Uint8Array();
}

function isInvariantOutput(ir: Module, inst: Inst): boolean {
  const id = ir.id(inst);
  if (!isVariable(ir.op(inst)) || storageOf(ir, id) !== StorageClass.Output) return false;
  return ((statedOn(ir, id) | statedInType(ir, dataTypeOf(ir, id))) & Obligation.Invariant) !== 0;
}

/** A variable, or a name for memory that is known only by its storage class. */
type Memory = Id | `${'unknown' | 'variables'} ${StorageClass}` | 'resources';

class Slice {
  private readonly marks: Uint8Array;
  private readonly pending: Inst[] = [];
  /** Each list is taken out when it is first needed. Returns are filed under their function. */
  private readonly writers = new Map<Memory, Inst[]>();

  constructor(private readonly ir: Module) {
    this.marks = new Uint8Array(ir.instLimit);
  }

  from(outputs: readonly Inst[]): Uint8Array {
    const { ir, pending } = this;
    for (const inst of ir.instructions()) if (ir.blockOf(inst) && !ir.isDebugInfo(inst)) this.file(inst);
    for (const output of outputs) this.read(ir.id(output));
    for (let inst = pending.pop(); inst; inst = pending.pop()) this.follow(inst);
    return this.marks;
  }

  private file(inst: Inst): void {
    const { ir } = this;
    const op = ir.op(inst);
    // Any branch may decide which value is written, in its own function or in one that it calls.
    if (op === Op.BranchConditional || op === Op.Switch) return this.mark(inst);
    if (op === Op.ReturnValue) return append(this.writers, ir.functionOf(inst), inst);
    if (op === Op.ImageWrite) return append(this.writers, 'resources', inst);
    if (op === Op.FunctionCall || effectOf(ir, inst) !== Effect.Observable) return;
    for (const pointer of op === Op.Store ? [ir.arg(inst, 0)] : ir.idArgs(inst)) {
      if (!isPointerType(ir, ir.typeOf(pointer))) continue;
      const memory = this.memoryOf(pointer);
      append(this.writers, memory, inst);
      // A read through a pointer of unknown origin may see the writes to any variable of its class.
      if (typeof memory === 'number') append(this.writers, `variables ${storageOf(ir, pointer)}`, inst);
    }
  }

  private memoryOf(pointer: Id): Memory {
    const { ir } = this;
    if (!isPerInvocation(ir, pointer)) return 'resources';
    const root = rootOf(ir, pointer);
    return isVariable(ir.opOf(root)) ? root : `unknown ${storageOf(ir, pointer)}`;
  }

  private take(memory: Memory): void {
    for (const writer of this.writers.get(memory) ?? []) this.mark(writer);
    this.writers.delete(memory);
  }

  private read(pointer: Id): void {
    const memory = this.memoryOf(pointer);
    this.take(memory);
    this.take(`${typeof memory === 'number' ? 'unknown' : 'variables'} ${storageOf(this.ir, pointer)}`);
  }

  private mark(inst: Inst): void {
    if (this.marks[inst]) return;
    this.marks[inst] = 1;
    this.pending.push(inst);
  }

  private follow(inst: Inst): void {
    const { ir } = this;
    const op = ir.op(inst);
    if (op === Op.FunctionCall) return this.take(ir.arg(inst, 0));
    if (op === Op.FunctionParameter) {
      const func = ir.functionOf(inst);
      const index = ir.parameters(func).indexOf(ir.id(inst));
      for (const call of ir.users(func))
        if (ir.op(call) === Op.FunctionCall) this.mark(ir.def(ir.arg(call, index + 1)));
    }
    if (readsTexels(op)) this.take('resources');
    for (const operand of ir.idArgs(inst)) {
      this.mark(ir.def(operand));
      if (isPointerType(ir, ir.typeOf(operand))) this.read(operand);
    }
  }
}
