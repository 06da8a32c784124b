import { mayHaveCapability } from '../ir/capabilities';
import { linkageOf } from '../ir/entry-points';
import { NO_INST, type Block, type Func, type Id, type Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { isRelaxedAtomicStore, mustHappen } from '../semantics/accesses';
import { Effect, effectOf } from '../semantics/effects';
import { isPoll } from '../semantics/obligations';
import { rootOf, storageOf, writeTargetOf } from '../semantics/pointers';
import { isOpaque } from '../semantics/stated';
import { Capability, Decoration, Op, StorageClass } from '../spirv/generated/enums';
import { isBranch, isMerge, isVariable } from '../spirv/opcodes';
import { cfgOf, NO_NODE } from './cfg';
import { constructsOf, type Construct } from './constructs';
import { silentFunctionsOf } from './function-effects';
import { waitingLoopsOf } from './waiting-loops';

/**
 * Which instructions can affect a result, starting from those given to `keep`. A merge instruction stands for its whole
 * construct. Labels, debug info and plain jumps are never asked about: they stay as long as their block does.
 */
export class Liveness {
  private readonly marks: Uint8Array;
  private readonly pending: Inst[] = [];
  /** By block: the merge instruction of the construct that decides whether, or how often, its code runs. */
  private readonly governors: Int32Array;
  /**
   * Lists of what becomes live with an instruction without being its operand: the writes to a variable, and the
   * branches that a construct needs. Each link is two numbers: an instruction and the next link.
   */
  private readonly firstDependent: Int32Array;
  private readonly links: number[] = [0, 0];
  private readonly silentFunctions: ReadonlySet<Func>;

  /** `onNeed` hears each reason for which an instruction is live, not only the first. An effect's `needer` is NO_INST. */
  constructor(
    private readonly ir: Module,
    private readonly onNeed?: (inst: Inst, needer: Inst) => void,
  ) {
    this.marks = new Uint8Array(ir.instLimit);
    this.firstDependent = new Int32Array(ir.instLimit);
    this.governors = new Int32Array(ir.bound);
    this.silentFunctions = silentFunctionsOf(ir);
  }

  /** What was added to the module after the analysis began counts as live. */
  isLive(inst: Inst): boolean {
    return inst >= this.marks.length || this.marks[inst] === 1;
  }

  /** Makes an instruction live, and all that it needs. */
  keep(root: Inst): void {
    this.mark(root, NO_INST);
    for (let inst = this.pending.pop(); inst; inst = this.pending.pop()) this.markNeedsOf(inst);
  }

  /** The merge instruction that decides whether a block of a live function runs, or NO_INST if it always does. */
  governorOf(block: Block): Inst {
    return this.governors[block] as Inst;
  }

  private mark(inst: Inst, needer: Inst): void {
    if (!inst) return;
    this.onNeed?.(inst, needer);
    if (this.isLive(inst)) return;
    this.marks[inst] = 1;
    this.pending.push(inst);
  }

  private markWith(owner: Inst, dependent: Inst): void {
    if (!owner || this.marks[owner]) return this.mark(dependent, owner);
    this.links.push(dependent, this.firstDependent[owner]);
    this.firstDependent[owner] = this.links.length - 2;
  }

  private markNeedsOf(inst: Inst): void {
    const { ir, links } = this;
    const op = ir.op(inst);
    this.mark(ir.def(ir.type(inst)), inst);
    for (let i = 0, count = ir.argCount(inst); i < count; i++) {
      if (!ir.isIdArg(inst, i)) continue;
      const def = ir.def(ir.arg(inst, i));
      if (ir.op(def) !== Op.Label) this.mark(def, inst);
      // A phi needs to know which way control came.
      else if (op === Op.Phi) this.mark(ir.terminator(ir.id(def)), inst);
    }
    for (let link = this.firstDependent[inst]; link; link = links[link + 1]) this.mark(links[link] as Inst, inst);
    this.mark(this.governorOf(ir.blockOf(inst)), inst);
    if (ir.isAnnotated(ir.id(inst))) this.markDecorationOperands(ir.id(inst));
    if (op === Op.Function) this.enterFunction(ir.id(inst));
  }

  private markDecorationOperands(id: Id): void {
    const { ir } = this;
    for (const annotation of ir.annotations(id)) {
      const op = ir.op(annotation);
      if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate)
        this.mark(ir.def(ir.arg(annotation, 0)), ir.def(id));
      else if (takesIds(ir, annotation) && !isCounterBufferNote(ir, annotation)) this.mark(annotation, ir.def(id));
    }
  }

  private enterFunction(func: Func): void {
    const { ir } = this;
    if (ir.entryBlock(func)) this.linkControlFlow(func);
    const polls: Inst[] = [];
    for (let inst = ir.next(ir.def(func)), end = ir.functionEnd(func); inst !== end; inst = ir.next(inst)) {
      const op = ir.op(inst);
      if (op === Op.Label || op === Op.Unreachable || isBranch(op) || isMerge(op)) continue;
      if (this.governorOf(ir.blockOf(inst)) && isPoll(ir, inst)) polls.push(inst);
      const target = writeTargetOf(ir, inst);
      if (target) this.markWith(mustHappen(ir, inst) ? NO_INST : this.unsharedVariableOf(target), inst);
      else if (isRelaxedAtomicStore(ir, inst)) this.markWith(this.unsharedVariableOf(ir.arg(inst, 0)), inst);
      else if (op === Op.FunctionCall && this.silentFunctions.has(ir.arg(inst, 0)) && !isOpaque(ir, ir.id(inst)))
        continue;
      else if (effectOf(ir, inst) === Effect.Observable) this.mark(inst, NO_INST);
    }
    if (polls.length > 0) for (const loop of waitingLoopsOf(ir, func, polls)) this.mark(loop, NO_INST);
  }

  /** The variable that a pointer leads into, if only this module's code can read it. */
  private unsharedVariableOf(pointer: Id): Inst {
    const { ir } = this;
    const root = rootOf(ir, pointer);
    const variable = ir.def(root);
    if (!isVariable(ir.op(variable))) return NO_INST;
    if (ir.functionOf(variable)) return variable;
    const storage = storageOf(ir, root);
    const isOwn =
      storage === StorageClass.Private ||
      (storage === StorageClass.Workgroup && !mayHaveCapability(ir, Capability.WorkgroupMemoryExplicitLayoutKHR));
    return isOwn && linkageOf(ir, root) === undefined ? variable : NO_INST;
  }

  private linkControlFlow(func: Func): void {
    const { ir } = this;
    const cfg = cfgOf(ir, func);
    const constructs = constructsOf(ir, cfg);
    const declarationOf = (construct: Construct | undefined): Inst =>
      construct ? ir.mergeInst(cfg.blocks[construct.header]) : NO_INST;

    for (const construct of constructs.all) {
      const declaration = declarationOf(construct);
      const branch = ir.terminator(cfg.blocks[construct.header]);
      this.markWith(declaration, branch);
      this.markWith(branch, declaration);
      this.markWith(declaration, declarationOf(construct.parent));
      // Skipping a construct that never ends would lead into a block that must not be reached.
      if (!cfg.isReachable(construct.merge)) this.markWith(declarationOf(construct.parent), declaration);
      for (const exit of [construct.merge, construct.continueTarget]) {
        if (exit === NO_NODE || exit === construct.header) continue;
        for (const from of cfg.predecessors[exit]) {
          const isNested = constructs.innermost(from) !== construct && !cfg.structuralDominators.dominates(exit, from);
          if (isNested) this.markWith(declaration, ir.terminator(cfg.blocks[from]));
        }
      }
    }
    cfg.blocks.forEach((block, node) => {
      const headed = constructs.headedBy(node);
      const governor = declarationOf(headed?.kind === 'loop' ? headed : constructs.enclosing(node));
      this.governors[block] = governor;
      if (!headed && ir.op(ir.terminator(block)) !== Op.Branch) this.markWith(governor, ir.terminator(block));
    });
  }
}

function takesIds(ir: Module, annotation: Inst): boolean {
  for (let i = 2; i < ir.argCount(annotation); i++) if (ir.isIdArg(annotation, i)) return true;
  return false;
}

/** It pairs a buffer with its counter for reflection, and is no reason to keep the counter. */
export function isCounterBufferNote(ir: Module, inst: Inst): boolean {
  return ir.op(inst) === Op.DecorateId && ir.literal(inst, 1) === Decoration.CounterBuffer;
}
