import { integerValue } from '../../ir/constants';
import { memberDecorationsOf } from '../../ir/decorations';
import { linkageOf } from '../../ir/entry-points';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { elementTypeOf, isLogicalPointerType, pointeeOf } from '../../ir/types';
import { mustHappen } from '../../semantics/accesses';
import { Obligation } from '../../semantics/obligation';
import { rootOf, withoutArrays, writeTargetOf } from '../../semantics/pointers';
import { statedInType } from '../../semantics/stated';
import { Decoration, Op } from '../../spirv/generated/enums';
import { isContinuation, isPlainAccessChain } from '../../spirv/opcodes';
import {
  BUILT_IN_BLOCK,
  isOwnMemory,
  LINKED,
  obstacleOfVariable,
  OPAQUE_USE,
  PHYSICAL_POINTER,
  VOLATILE_ACCESS,
  WHOLE_WRITE,
} from './obstacles';
import { StructUses, type StructUse } from './struct-uses';

/** What a module does with each of its struct types, in the order of their declarations. */
export function surveyStructs(ir: Module): StructUse[] {
  const uses = new StructUses(ir);
  if (uses.byType.size > 0) new Survey(ir, uses).run();
  return [...uses.byType.values()];
}

/** The opcode that an instruction applies: its own, or the one inside an OpSpecConstantOp. */
export function operationOf(ir: Module, inst: Inst): Op {
  return ir.op(inst) === Op.SpecConstantOp ? ir.literal(inst, 0) : ir.op(inst);
}

export function firstOperandOf(ir: Module, inst: Inst): number {
  return ir.op(inst) === Op.SpecConstantOp ? 1 : 0;
}

class Survey {
  /** By instruction: an access chain into the module's own memory that is only ever written through. */
  private readonly isWriteOnly: Uint8Array;

  constructor(
    private readonly ir: Module,
    private readonly uses: StructUses,
  ) {
    this.isWriteOnly = new Uint8Array(ir.instLimit);
  }

  run(): void {
    const { ir } = this;
    // Declarations go first, because they make the clearest remarks.
    const globals = ir.section(Section.Globals);
    for (const inst of globals) if (ir.op(inst) === Op.Variable) this.visit(inst);
    for (const inst of globals) if (ir.op(inst) !== Op.Variable) this.visit(inst);
    for (const inst of ir.section(Section.EntryPoints)) {
      for (const id of ir.idArgs(inst)) if (ir.opOf(id) === Op.Function) this.keepOperandWhole(id, inst);
    }
    // Backwards, so that the users of an access chain are seen before it.
    const lastGlobal = ir.previous(ir.sectionEnd(Section.Globals));
    for (let inst = ir.previous(ir.sectionEnd(Section.Functions)); inst !== lastGlobal; inst = ir.previous(inst)) {
      this.visit(inst);
    }
  }

  private visit(inst: Inst): void {
    const { ir, uses } = this;
    const op = operationOf(ir, inst);
    const first = firstOperandOf(ir, inst);
    switch (op) {
      // These hand a value on as it is, with whichever members it has.
      case Op.TypeArray:
      case Op.TypeRuntimeArray:
      case Op.TypeFunction:
      case Op.TypeForwardPointer:
      case Op.ConstantNull:
      case Op.Undef:
      case Op.FunctionParameter:
      case Op.ReturnValue:
      case Op.CopyObject:
      case Op.Select:
      case Op.Phi:
        return;
      case Op.TypeStruct:
        if (memberDecorationsOf(ir, ir.id(inst)).some(({ decoration }) => decoration === Decoration.BuiltIn))
          uses.keepWhole(ir.id(inst), BUILT_IN_BLOCK, inst);
        if (statedInType(ir, ir.id(inst)) & Obligation.Opaque) uses.keepWhole(ir.id(inst), OPAQUE_USE, inst);
        return;
      case Op.TypePointer:
        if (!isLogicalPointerType(ir, ir.id(inst))) uses.keepWhole(ir.id(inst), PHYSICAL_POINTER, inst);
        return;
      case Op.Variable: {
        const rule = obstacleOfVariable(ir, ir.id(inst));
        if (rule) uses.keepWhole(ir.type(inst), rule, inst);
        return;
      }
      case Op.Function:
        if (linkageOf(ir, ir.id(inst)) !== undefined) uses.keepWhole(ir.arg(inst, 1), LINKED, inst);
        return;
      case Op.FunctionCall:
        return this.visitCall(inst);
      case Op.ConstantComposite:
      case Op.SpecConstantComposite:
      case Op.CompositeConstruct:
        uses.byType.get(ir.type(inst))?.builders.push(inst);
        return;
      case Op.CompositeExtract:
        return this.followPath(inst, ir.typeOf(ir.arg(inst, first)), first + 1, true);
      case Op.CompositeInsert:
        return this.followPath(inst, ir.type(inst), first + 2, false);
      case Op.AccessChain:
      case Op.InBoundsAccessChain:
      case Op.ArrayLength:
        return this.visitChain(inst, ir.arg(inst, first), first + 1);
      case Op.PtrAccessChain:
      case Op.InBoundsPtrAccessChain:
        return this.visitChain(inst, ir.arg(inst, first), first + 2);
      case Op.CopyLogical:
        return uses.keepAlike(ir.type(inst), ir.typeOf(ir.arg(inst, 0)), inst);
      case Op.Load:
        return this.visitTransfer(inst, ir.type(inst));
      case Op.Store:
        return this.visitTransfer(inst, ir.typeOf(ir.arg(inst, 1)));
      case Op.CopyMemory:
        return this.visitTransfer(inst, pointeeOf(ir, ir.typeOf(ir.arg(inst, 1))));
      default:
        if (!ir.isDebugInfo(inst)) this.visitOpaque(inst);
    }
  }

  /** Before HLSL is legalized, an argument need only look like its parameter. */
  private visitCall(call: Inst): void {
    const { ir } = this;
    const signature = ir.def(ir.arg(ir.def(ir.arg(call, 0)), 1));
    for (let i = 1; i < ir.argCount(call); i++) {
      this.uses.keepAlike(ir.arg(signature, i), ir.typeOf(ir.arg(call, i)), call);
    }
  }

  private visitChain(inst: Inst, base: Id, firstIndex: number): void {
    const { ir, isWriteOnly } = this;
    const pointer = ir.id(inst);
    const mayRead = (user: Inst): boolean =>
      !isWriteOnly[user] &&
      (writeTargetOf(ir, user) !== pointer ||
        ir.op(user) === Op.CopyMemorySized ||
        ir.arg(user, 1) === pointer ||
        mustHappen(ir, user));
    const isCandidate = isPlainAccessChain(ir.op(inst)) && ir.isUsed(pointer) && isOwnMemory(ir, pointer);
    if (isCandidate && !ir.hasUsers(pointer, mayRead)) isWriteOnly[inst] = 1;
    this.followPath(inst, pointeeOf(ir, ir.typeOf(base)), firstIndex, !isWriteOnly[inst]);
  }

  private followPath(inst: Inst, root: Id, firstIndex: number, isRead: boolean): void {
    const { ir, uses } = this;
    for (let operand = firstIndex, type = root; operand < ir.argCount(inst); operand++) {
      const struct = uses.byType.get(type);
      const word = ir.arg(inst, operand);
      const member = struct && ir.isIdArg(inst, operand) ? integerValue(ir, word) : word;
      if (member === undefined || (struct && !elementTypeOf(ir, type, member)))
        return uses.keepWhole(root, OPAQUE_USE, inst);
      struct?.selectors.push({ inst, operand, member });
      if (struct && isRead) struct.isRead[member] = true;
      type = elementTypeOf(ir, type, member);
    }
  }

  /** A load, store or copy that moves a value of `type` through its first operand. */
  private visitTransfer(inst: Inst, type: Id): void {
    const { ir, uses } = this;
    const pointer = ir.arg(inst, 0);
    const pointee = pointeeOf(ir, ir.typeOf(pointer));
    if (!type || !pointee) return this.visitOpaque(inst);
    uses.keepAlike(pointee, type, inst);
    if (!uses.byType.has(withoutArrays(ir, type))) return;
    if (mustHappen(ir, inst)) uses.keepWhole(type, VOLATILE_ACCESS, inst);
    else if (ir.op(inst) !== Op.Load && !isOwnMemory(ir, pointer)) uses.keepWhole(type, WHOLE_WRITE, inst);
  }

  private visitOpaque(inst: Inst): void {
    const { ir } = this;
    this.uses.keepWhole(ir.type(inst), OPAQUE_USE, inst);
    if (isContinuation(ir.op(inst))) this.keepOperandWhole(ir.id(ir.previous(inst)), inst);
    for (let i = 0, count = ir.argCount(inst); i < count; i++) {
      if (ir.isIdArg(inst, i)) this.keepOperandWhole(ir.arg(inst, i), inst);
    }
  }

  /** The operand is a value, a function or a type. */
  private keepOperandWhole(id: Id, user: Inst): void {
    const { ir, uses } = this;
    const def = ir.def(id);
    const type = ir.op(def) === Op.Function ? ir.arg(def, 1) : ir.type(def);
    uses.keepWhole(type || id, OPAQUE_USE, user);
    // Where memory has a layout, a cast or a sized copy can run on from one member into the next.
    if (pointeeOf(ir, type) && !isOwnMemory(ir, id)) uses.keepWhole(ir.typeOf(rootOf(ir, id)), OPAQUE_USE, user);
  }
}
