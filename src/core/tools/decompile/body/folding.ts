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
import type { Body } from './body';
import { isPrecise } from './idioms';
import type { Item } from './item';
import type { Run } from './runs';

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

export function isPinned({ flags }: Item): boolean {
  return (flags & Use.Pinned) !== 0;
}

/**
 * Decides which values are written inside their users. That evaluates them later than the module does, so it works
 * backwards through a run, and keeps the next place at which each kind of memory is written or read.
 */
export class Folding {
  private readonly cx: Context;
  private operands: readonly Item[] = [];
  private readonly nextWriteOf = new Map<Id, number>();
  private nextAct = NEVER;
  private nextOutsideWrite = NEVER;
  private nextUnknownWrite = NEVER;
  private nextOutsideRead = NEVER;
  private nextLocalRead = NEVER;

  constructor(private readonly body: Body) {
    this.cx = body.cx;
  }

  /** Adds to the run's claims. */
  decideAll({ items }: Run, operands: readonly Item[]): void {
    this.operands = operands;
    if (this.nextWriteOf.size > 0) this.nextWriteOf.clear();
    this.nextAct = this.nextOutsideWrite = this.nextUnknownWrite = this.nextOutsideRead = this.nextLocalRead = NEVER;
    for (const item of items) {
      item.flags = (item.reads > 0 ? Use.Far : 0) | (item.pins > 0 ? Use.Pinned : 0);
      item.root = item.deadline = 0;
      item.lastRead = -1;
      item.isFolded = false;
    }
    for (const item of items) this.weigh(item);
    for (let place = items.length - 1; place >= 0; place--) if (items[place].isShown) this.decide(items[place]);
  }

  private weigh(item: Item): void {
    const { operands } = this;
    const { ir } = this.cx;
    const { inst, run, firstOperand, endOperand } = item;
    const op = ir.op(inst);
    let total = op === Op.AccessChain || op === Op.Store ? 0 : 1;
    let isLiteral = op !== Op.Phi && op !== Op.Variable && op !== Op.Load && op !== Op.FunctionCall && op !== Op.Store;
    for (let i = firstOperand; i < endOperand; i++) {
      const operand = operands[i];
      const isNear = operand.run === run && operand.place < item.place;
      if (isNear && operand.count === 1) total += operand.weight;
      if (!isNear && operand.run === run) operand.flags |= Use.Far;
      isLiteral &&= isNear && operand.isLiteral;
    }
    item.isLiteral = isLiteral && ir.type(inst) !== 0 && this.takesOnlyLiterals(inst);
    if (total > MAX_WEIGHT && op !== Op.Store && ir.id(inst)) {
      const parts = operands
        .slice(firstOperand, endOperand)
        .filter((each) => each.run === run && each.count === 1 && !(each.flags & Use.Far));
      for (const part of parts.sort((a, b) => b.weight - a.weight)) {
        if (total <= MAX_WEIGHT || part.weight <= MAX_REPEATED_WEIGHT) break;
        (part.isArgument ? operands[part.firstOperand] : part).flags |= Use.TooHeavy;
        total -= part.weight;
      }
    }
    item.weight = total;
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

  private decide(item: Item): void {
    const { cx } = this;
    const { ir } = cx;
    const { inst, run, place, behaviour, count, flags } = item;
    const [op, id] = [ir.op(inst), ir.id(inst)];
    const isReference = id !== 0 && op !== Op.Variable && this.isReference(inst, id, op);
    const isFolded = (item.isFolded = isReference || item.isArgument || (id !== 0 && this.mayFold(item, id)));
    if (!isFolded || count === 0) item.root = place;
    if (!isFolded || count === 0 || behaviour === Behaviour.Acts) item.deadline = place;

    let passed = ir.isAnnotated(id) && isPrecise(ir, id) ? 0 : Use.Loose;
    if (isFolded) {
      passed |= flags & (Use.Conditional | Use.Repeated | Use.InPointer);
      if (count > 1) passed |= Use.Repeated;
      if (isReference) passed |= Use.InPointer;
      if (flags & Use.Far) passed |= Use.Far | Use.Pinned;
    }
    for (let i = item.firstOperand; i < item.endOperand; i++) {
      const operand = this.operands[i];
      if (operand.run !== run) {
        run.claims.push({ item: operand, by: run, kind: 'reads', place: item.root, isWithdrawn: false });
        if (passed & Use.Pinned) run.claims.push({ item: operand, by: run, kind: 'pins', place, isWithdrawn: false });
        continue;
      }
      operand.flags |= i >= item.firstConditional ? passed | Use.Conditional : passed;
      if (item.isLiteral && (op === Op.SMod || cx.type(ir.type(operand.inst)).scalar === 'float'))
        operand.flags |= Use.Literal;
      operand.lastRead = Math.max(operand.lastRead, item.root);
      if (operand.place >= place) continue;
      operand.root = Math.max(operand.root, item.root);
      operand.deadline = Math.max(operand.deadline, item.deadline);
    }
    this.note(inst, place, op, behaviour);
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
    return cx.ir.op(phi) === Op.Phi && !this.body.runs.choices.has(phi) && isSign && cx.ir.isUsed(id);
  }

  private mayFold(item: Item, id: Id): boolean {
    const { cx } = this;
    const { ir } = cx;
    const { inst, flags, count } = item;
    const op = ir.op(inst);
    if (count === 0 || op === Op.Variable || op === Op.Undef || (op === Op.Phi && !this.body.runs.choices.has(inst)))
      return false;
    if (item.isInArm) return true;
    if (flags & (Use.Far | Use.TooHeavy) || isAssigned(cx, inst)) return false;

    if (flags & Use.Literal && computes(op) && op !== Op.FNegate) return false;
    if (ir.isAnnotated(id) && ((flags & Use.Loose && isPrecise(ir, id)) || (op !== Op.Load && this.keepsName(id))))
      return false;
    if (count > 1 || flags & Use.Repeated) {
      const isSmallIndex = count === 1 && (flags & Use.InPointer) !== 0 && item.weight <= MAX_REPEATED_WEIGHT;
      const isCheap = op === Op.CompositeExtract || (op === Op.Load && this.isCheapToRead(ir.arg(inst, 0)));
      if (!isCheap && !(isSmallIndex && (op !== Op.Load || !this.isShared(ir.arg(inst, 0))))) return false;
      if (item.behaviour > Behaviour.Loads) return false;
    }
    switch (item.behaviour) {
      case Behaviour.Loads:
        return this.nextWriteTo(ir.arg(inst, 0)) >= item.deadline;
      case Behaviour.Observes:
        return !(flags & Use.Conditional) && this.nextAct >= item.deadline;
      case Behaviour.Acts: {
        const nextRead = Math.min(
          this.nextOutsideRead,
          this.writtenPointers(inst).length > 0 ? this.nextLocalRead : NEVER,
        );
        return !(flags & (Use.Conditional | Use.InPointer)) && Math.min(this.nextAct, nextRead) >= item.root;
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
