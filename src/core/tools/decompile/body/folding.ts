import { nameOf } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { basePointerOf } from '../../../semantics/pointers';
import { Op, StorageClass } from '../../../spirv/generated/enums';
import { isFixedConstant } from '../../../spirv/opcodes';
import { isAssigned } from '../expressions/assignments';
import { computes } from '../expressions/expression';
import { mayBeInParts } from '../expressions/memory';
import { isPlace } from '../expressions/operation';
import { Behaviour, isFixedMemory, localRootOf, nearRootOf } from '../module/behaviour';
import type { Context } from '../module/context';
import { isPrecise } from './idioms';
import type { Uses } from './uses';

/** How many instructions make one expression, before a part of it gets a name. */
const MAX_WEIGHT = 22;
/** An index of no more than this is written again with each use of its pointer. */
const MAX_REPEATED_WEIGHT = 4;
const NEVER = 2 ** 30;

/** What the uses of a value are like. */
enum Use {
  /** In another run. */
  Far = 1,
  Conditional = 2,
  /** Its user is written more than once. */
  Repeated = 4,
  InPointer = 8,
  /** By an expression that is written again in other runs, so it is needed for longer than its uses show. */
  Pinned = 16,
  /** By an operation that is not itself `precise`. */
  Loose = 32,
  /** By an expression of literals alone, which glslang would fold otherwise: floats in double precision, and `%` as a remainder. */
  Literal = 64,
  TooHeavy = 128,
}

/**
 * Decides which values are written inside their users. That evaluates them later than the module does, so it works
 * backwards through the function, and keeps the next place at which each kind of memory is written or read.
 */
export class Folding {
  readonly isFolded: Uint8Array;
  /** The position of the statement in which each instruction is evaluated last. */
  readonly root: Int32Array;
  /** Where its operands must be known: at its statement, or at an effect that it is folded into. */
  private readonly deadline: Int32Array;
  private readonly flags: Uint8Array;
  private readonly weight: Int32Array;
  private readonly isLiteral: Uint8Array;
  private readonly nextWriteOf = new Map<Id, number>();
  private nextAct = NEVER;
  private nextOutsideWrite = NEVER;
  private nextUnknownWrite = NEVER;
  private nextOutsideRead = NEVER;
  private nextLocalRead = NEVER;

  constructor(
    private readonly cx: Context,
    private readonly uses: Uses,
  ) {
    const { insts } = uses.runs;
    this.isFolded = new Uint8Array(insts.length);
    this.root = new Int32Array(insts.length);
    this.deadline = new Int32Array(insts.length);
    this.flags = new Uint8Array(insts.length);
    this.weight = new Int32Array(insts.length);
    this.isLiteral = new Uint8Array(insts.length);
    for (let at = 0; at < insts.length; at++) this.weigh(at);
    for (let at = insts.length - 1; at >= 0; at--) {
      if (uses.behaviour[at] !== (Behaviour.Silent as number) && !uses.isAbsorbed[at]) this.decide(insts[at], at);
    }
  }

  isPinned(at: number): boolean {
    return (this.flags[at] & Use.Pinned) !== 0;
  }

  private weigh(at: number): void {
    const { uses, weight, flags } = this;
    const { ir } = this.cx;
    const { operands, runAt, count } = uses;
    const inst = uses.runs.insts[at];
    const [first, end] = [uses.firstOperand[at], uses.endOperand[at]];
    const op = ir.op(inst);
    let total = op === Op.AccessChain || op === Op.Store ? 0 : 1;
    let isLiteral = op !== Op.Phi && op !== Op.Variable && op !== Op.Load && op !== Op.FunctionCall && op !== Op.Store;
    for (let i = first; i < end; i++) {
      const operand = operands[i] < 0 ? ~operands[i] : operands[i];
      if (operand >= at || runAt[operand] !== runAt[at]) flags[operand] |= Use.Far;
      else if (count[operand] === 1) total += weight[operand];
      isLiteral &&= this.isLiteral[operand] === 1;
    }
    if (isLiteral && ir.type(inst)) this.isLiteral[at] = Number(this.takesOnlyLiterals(inst));
    if (total > MAX_WEIGHT && op !== Op.Store && ir.id(inst)) {
      const parts = operands.slice(first, end).map((each) => (each < 0 ? ~each : each));
      for (const part of parts
        .filter((each) => count[each] === 1 && !(flags[each] & Use.Far))
        .sort((a, b) => weight[b] - weight[a])) {
        if (total <= MAX_WEIGHT || weight[part] <= MAX_REPEATED_WEIGHT) break;
        const isArgument = uses.arguments.has(uses.runs.insts[part]);
        flags[isArgument ? operands[uses.firstOperand[part]] : part] |= Use.TooHeavy;
        total -= weight[part];
      }
    }
    weight[at] = total;
  }

  private takesOnlyLiterals(inst: Inst): boolean {
    const { ir } = this.cx;
    for (let i = ir.op(inst) === Op.ExtInst ? 2 : 0; i < ir.argCount(inst); i++) {
      const def = ir.def(ir.arg(inst, i));
      if (ir.isIdArg(inst, i) && !ir.functionOf(def) && !isFixedConstant(ir.op(def))) return false;
      if (ir.isIdArg(inst, i) && ir.op(def) === Op.FunctionParameter) return false;
    }
    return true;
  }

  private decide(inst: Inst, at: number): void {
    const { cx, uses, flags, root, deadline } = this;
    const { ir } = cx;
    const [op, id] = [ir.op(inst), ir.id(inst)];
    const behaviour: Behaviour = uses.behaviour[at];
    const isReference = id !== 0 && op !== Op.Variable && this.isReference(inst, id, op);
    const isFolded =
      isReference || (op === Op.Store ? uses.arguments.has(inst) : id !== 0 && this.mayFold(inst, id, at));
    this.isFolded[at] = Number(isFolded);
    if (!isFolded || uses.count[at] === 0) root[at] = at;
    if (!isFolded || uses.count[at] === 0 || behaviour === Behaviour.Acts) deadline[at] = at;

    let passed = ir.isAnnotated(id) && isPrecise(ir, id) ? 0 : Use.Loose;
    if (isFolded) {
      passed |= flags[at] & (Use.Conditional | Use.Repeated | Use.InPointer);
      if (uses.count[at] > 1) passed |= Use.Repeated;
      if (isReference) passed |= Use.InPointer;
      if (flags[at] & Use.Far) passed |= Use.Far | Use.Pinned;
    }
    for (let i = uses.firstOperand[at]; i < uses.endOperand[at]; i++) {
      const entry = uses.operands[i];
      const operand = entry < 0 ? ~entry : entry;
      flags[operand] |= entry < 0 ? passed | Use.Conditional : passed;
      if (this.isLiteral[at] && (op === Op.SMod || cx.type(ir.type(uses.runs.insts[operand])).scalar === 'float'))
        flags[operand] |= Use.Literal;
      if (operand >= at) continue;
      root[operand] = Math.max(root[operand], root[at]);
      deadline[operand] = Math.max(deadline[operand], deadline[at]);
    }
    this.note(inst, at, op, behaviour);
  }

  /** GLSL has no variable for a pointer or a descriptor, so each use spells it out. An input is as short as a name. */
  private isReference(inst: Inst, id: Id, op: Op): boolean {
    const { cx } = this;
    const { ir } = cx;
    if (op === Op.SampledImage || op === Op.Image || op === Op.ConvertUToAccelerationStructureKHR || isPlace(cx, id))
      return true;
    if (op === Op.CopyObject) return cx.type(ir.type(inst)).isHandle;
    if (op === Op.Bitcast) return this.isSignOfPhi(inst, id);
    if (op === Op.Load && cx.type(ir.type(inst)).isHandle)
      return cx.typeOf(ir.arg(inst, 0)).storage === StorageClass.UniformConstant;
    const load = op === Op.CompositeExtract && !ir.isAnnotated(id) ? ir.def(ir.arg(inst, 0)) : inst;
    if (ir.op(load) !== Op.Load || cx.typeOf(ir.arg(load, 0)).storage !== StorageClass.Input) return false;
    return ir.isUsed(id) && cx.behaviourOf(load) === Behaviour.Loads && this.isCheapToRead(ir.arg(load, 0));
  }

  /** A counter with the other signedness. Under a name of its own it would stand between a loop and its test. */
  private isSignOfPhi(cast: Inst, id: Id): boolean {
    const { cx } = this;
    const phi = cx.ir.def(cx.ir.arg(cast, 0));
    const [from, to] = [cx.type(cx.ir.type(phi)), cx.typeOf(id)];
    const isSign = from.isInteger && to.isInteger && from.width === to.width;
    return cx.ir.op(phi) === Op.Phi && !this.uses.runs.choices.has(phi) && isSign && cx.ir.isUsed(id);
  }

  private mayFold(inst: Inst, id: Id, at: number): boolean {
    const { cx, uses } = this;
    const { ir } = cx;
    const [op, flags, count] = [ir.op(inst), this.flags[at], uses.count[at]];
    if (count === 0 || op === Op.Variable || op === Op.Undef || (op === Op.Phi && !uses.runs.choices.has(inst)))
      return false;
    if (uses.runs.isInArm[this.nodeAt(inst, at)]) return true;
    if (flags & (Use.Far | Use.TooHeavy) || isAssigned(cx, inst)) return false;

    if (flags & Use.Literal && computes(op) && op !== Op.FNegate) return false;
    if (ir.isAnnotated(id) && ((flags & Use.Loose && isPrecise(ir, id)) || (op !== Op.Load && this.keepsName(id))))
      return false;
    if (count > 1 || flags & Use.Repeated) {
      const isSmallIndex = count === 1 && (flags & Use.InPointer) !== 0 && this.weight[at] <= MAX_REPEATED_WEIGHT;
      const isCheap = op === Op.CompositeExtract || (op === Op.Load && this.isCheapToRead(ir.arg(inst, 0)));
      if (!isCheap && !(isSmallIndex && (op !== Op.Load || !this.isShared(ir.arg(inst, 0))))) return false;
      if (uses.behaviour[at] > (Behaviour.Loads as number)) return false;
    }
    switch (uses.behaviour[at] as Behaviour) {
      case Behaviour.Loads:
        return this.nextWriteTo(ir.arg(inst, 0)) >= this.deadline[at];
      case Behaviour.Observes:
        return !(flags & Use.Conditional) && this.nextAct >= this.deadline[at];
      case Behaviour.Acts: {
        const nextRead = Math.min(
          this.nextOutsideRead,
          this.writtenPointers(inst).length > 0 ? this.nextLocalRead : NEVER,
        );
        return !(flags & (Use.Conditional | Use.InPointer)) && Math.min(this.nextAct, nextRead) >= this.root[at];
      }
      default:
        return true;
    }
  }

  /** A value that is only assigned to something else is known by the name of that. */
  private keepsName(id: Id): boolean {
    const { ir } = this.cx;
    return !!nameOf(ir, id) && ir.hasUsers(id, (user) => ir.op(user) !== Op.Store && ir.op(user) !== Op.Phi);
  }

  private nodeAt(inst: Inst, at: number): number {
    const { runs, runAt } = this.uses;
    const { head, tail } = runs.all[runAt[at]];
    return head === tail ? head : runs.cfg.node(this.cx.ir.blockOf(inst));
  }

  private isFixed(pointer: Id): boolean {
    const root = nearRootOf(this.cx.ir, pointer);
    return isFixedMemory(this.cx.ir, root, this.cx.pointeeOf(root).withoutArrays.id);
  }

  /** Whether another invocation may write it between two reads. */
  private isShared(pointer: Id): boolean {
    const { storage } = this.cx.typeOf(pointer);
    return storage !== StorageClass.Function && storage !== StorageClass.Private && !this.isFixed(pointer);
  }

  private isCheapToRead(pointer: Id): boolean {
    const { cx } = this;
    const { ir } = cx;
    const root = nearRootOf(ir, pointer);
    if (this.isShared(pointer) || mayBeInParts(cx, pointer) || !isPlace(cx, root)) return false;
    if (cx.typeOf(pointer).storage === StorageClass.Input && !this.isFixed(pointer)) return false;
    for (let link = pointer; link !== root; link = basePointerOf(ir, ir.def(link))) {
      if (!ir.args(ir.def(link), 1).every((index) => ir.opOf(index) === Op.Constant)) return false;
    }
    return true;
  }

  private nextWriteTo(pointer: Id): number {
    const local = localRootOf(this.cx.ir, pointer);
    if (local) return Math.min(this.nextWriteOf.get(local) ?? NEVER, this.nextUnknownWrite);
    if (this.cx.typeOf(pointer).storage === StorageClass.Function) return this.nextAct;
    return this.isFixed(pointer) ? NEVER : this.nextOutsideWrite;
  }

  /** The pointers into the function's own memory that an effect may write through. */
  private writtenPointers(inst: Inst): Id[] {
    const { cx } = this;
    const { ir } = cx;
    const passing = ir.op(inst) === Op.FunctionCall ? cx.calls.signatureOf(ir.arg(inst, 0))?.passing : undefined;
    return ir
      .idArgs(inst)
      .filter((id, index) => cx.typeOf(id).storage === StorageClass.Function && passing?.[index - 1] !== 'in');
  }

  private note(inst: Inst, at: number, op: Op, behaviour: Behaviour): void {
    const { cx } = this;
    const { ir } = cx;
    if (behaviour === Behaviour.Observes) this.nextLocalRead = this.nextOutsideRead = at;
    if (behaviour === Behaviour.Loads) {
      if (cx.typeOf(ir.arg(inst, 0)).storage === StorageClass.Function) this.nextLocalRead = at;
      else if (!this.isFixed(ir.arg(inst, 0))) this.nextOutsideRead = at;
    }
    if (behaviour !== Behaviour.Acts) return;
    this.nextAct = at;
    const isLocalStore = op === Op.Store && cx.typeOf(ir.arg(inst, 0)).storage === StorageClass.Function;
    if (!isLocalStore) this.nextOutsideWrite = at;
    for (const pointer of isLocalStore ? [ir.arg(inst, 0)] : this.writtenPointers(inst)) {
      const local = localRootOf(ir, pointer);
      if (local) this.nextWriteOf.set(local, at);
      else this.nextUnknownWrite = at;
    }
  }
}
