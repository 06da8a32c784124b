import { CallGraph } from '../../../analysis/call-graph';
import type { Func, Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { perRevision } from '../../../ir/module-cache';
import { storageClassOf, isLogicalPointerType } from '../../../ir/types';
import { basePointerOf, rootOf } from '../../../semantics/pointers';
import { Op, StorageClass } from '../../../spirv/generated/enums';
import { Behaviour, behaviourOf, localRootOf } from './behaviour';

/** GLSL copies arguments in and out. `__reference` marks a parameter for which that would not be the same. */
export type Passing = 'value' | 'in' | 'out' | 'inout' | '__reference';

export interface Signature {
  readonly passing: readonly Passing[];
  /** It changes nothing that its caller can see. */
  readonly isPure: boolean;
}

const writesOutside = perRevision(
  (ir, func) => ir.revision(func),
  (ir, func) =>
    ir.functionInstructions(func).some((inst) => {
      const op = ir.op(inst);
      if (op === Op.FunctionCall || behaviourOf(ir, inst) !== Behaviour.Acts) return false;
      return op !== Op.Store || ir.opOf(localRootOf(ir, ir.arg(inst, 0))) !== Op.Variable;
    }),
);

/** What a caller must know of each function. */
export class Calls {
  readonly graph: CallGraph;
  /** Every function, after those that it calls. */
  readonly order: readonly Func[];
  private readonly signatures = new Map<Func, Signature>();

  constructor(private readonly ir: Module) {
    this.graph = new CallGraph(ir);
    const functions = ir.functions();
    const isCalled = (func: Func): boolean => ir.hasUsers(func, (user) => ir.op(user) === Op.FunctionCall);
    this.order = this.graph.bottomUp([...functions.filter(isCalled), ...functions]);
    for (const func of this.order) {
      const callsPure = [...this.graph.callees(func)].every((callee) => this.signatures.get(callee)?.isPure);
      this.signatures.set(func, {
        passing: ir.parameters(func).map((parameter, index) => this.passingOf(func, parameter, index)),
        isPure: callsPure && isCalled(func) && ir.entryBlock(func) !== 0 && !writesOutside(ir, func),
      });
    }
  }

  signatureOf(func: Func): Signature | undefined {
    return this.signatures.get(func);
  }

  private passingOf(func: Func, parameter: Id, index: number): Passing {
    const { ir } = this;
    if (!isLogicalPointerType(ir, ir.typeOf(parameter))) return 'value';
    const storage = storageClassOf(ir, ir.typeOf(parameter));
    if (storage === StorageClass.UniformConstant) return 'in';
    const isOwn =
      storage === StorageClass.Function || (storage === StorageClass.Private && this.isOnlyWay(func, index));
    if (!isOwn) return '__reference';
    const pointers = new Set([parameter]);
    let [isRead, isWritten] = [false, !ir.entryBlock(func)];
    for (const pointer of pointers) {
      for (const use of ir.uses(pointer)) {
        const user = ir.user(use);
        const op = ir.op(user);
        if (basePointerOf(ir, user) === pointer) pointers.add(ir.id(user));
        else if (op === Op.Load || (op === Op.FunctionCall && this.onlyReads(user, ir.argIndex(use)))) isRead = true;
        else isWritten = true;
      }
    }
    if (!isWritten) return 'in';
    const sets = (user: Inst): boolean => ir.op(user) === Op.Store && ir.arg(user, 0) === parameter;
    const isOnlySet = !isRead && !ir.hasUsers(parameter, (user) => !sets(user));
    return isOnlySet && ir.hasUsers(parameter, (user) => ir.blockOf(user) === ir.entryBlock(func)) ? 'out' : 'inout';
  }

  private onlyReads(call: Inst, operand: number): boolean {
    return this.signatures.get(this.ir.arg(call, 0))?.passing[operand - 1] === 'in';
  }

  /** Whether each global that is passed for a parameter is named by the caller alone, so that a copy of it does as well. */
  private isOnlyWay(func: Func, index: number): boolean {
    const { ir } = this;
    return !ir.hasUsers(func, (call) => {
      if (ir.op(call) !== Op.FunctionCall) return false;
      const isElsewhere = (user: Inst): boolean =>
        ir.functionOf(user) !== 0 && ir.functionOf(user) !== ir.functionOf(call);
      const root = rootOf(ir, ir.arg(call, index + 1));
      return ir.opOf(root) !== Op.Variable || ir.hasUsers(root, isElsewhere);
    });
  }
}
