import { branchTargets } from '../../analysis/cfg';
import type { Editor } from '../../ir/editor';
import type { Block, Func, Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { phisOf } from '../../ir/phis';
import { declareConstant } from '../../semantics/constants/declare';
import { asBoolean, asInteger, ConstantFolder, sameConstant, type Constant } from '../../semantics/constants/folder';
import { Op } from '../../spirv/generated/enums';
import { isBranch } from '../../spirv/opcodes';
import { targetFor } from '../utils/known-target';
import type { Pass } from '../utils/pass';

const PROPAGATE: Rule = {
  name: 'propagate-constant',
  reason: '{0} has the same value on every path that can be taken.',
};

export const ccp: Pass = {
  name: 'ccp',
  description: 'Finds the values that are constant on all paths that can be taken, through phis and around loops.',
  run({ ir, editor }) {
    const propagation = new Propagation(editor);
    for (const func of ir.definedFunctions()) propagation.solve(func);
    propagation.rewrite();
  },
};

/** Each only ever moves down this list. */
enum State {
  Unreached,
  Constant,
  Varying,
}

/** Wegman and Zadeck's sparse conditional constant propagation. */
class Propagation {
  private readonly ir: Module;
  private readonly folder: ConstantFolder;
  private readonly states: Uint8Array;
  private readonly constants = new Map<Id, Constant>();
  /** By conditional branch: its one target so far. Without an entry, a branch that was reached may go to all. */
  private readonly onlyTargets = new Map<Inst, Block>();
  private readonly reachedBlocks: Block[] = [];
  private readonly stale: Inst[] = [];
  private readonly lookup = (id: Id): Constant | undefined => {
    const def = this.ir.def(id);
    if (!this.ir.functionOf(def)) return this.folder.constantOf(id);
    return this.states[def] === State.Constant ? this.constants.get(id) : undefined;
  };

  constructor(private readonly editor: Editor) {
    this.ir = editor.ir;
    this.folder = new ConstantFolder(editor.ir);
    this.states = new Uint8Array(this.ir.instLimit);
  }

  solve(func: Func): void {
    const { ir, reachedBlocks, stale } = this;
    this.reach(ir.entryBlock(func));
    for (let block = reachedBlocks.pop(); block; block = reachedBlocks.pop()) {
      for (const inst of ir.body(block)) this.visit(inst);
      for (let inst = stale.pop(); inst; inst = stale.pop()) if (this.states[inst] === State.Constant) this.visit(inst);
    }
  }

  rewrite(): void {
    const { ir, editor } = this;
    for (const [id, constant] of this.constants) {
      const inst = ir.def(id);
      editor.step(PROPAGATE, inst);
      const replacement = declareConstant(this.editor, this.folder, constant);
      if (replacement) editor.replace(inst, replacement);
    }
  }

  private reach(block: Block): void {
    const label = this.ir.def(block);
    if (this.states[label] === State.Unreached) this.reachedBlocks.push(block);
    else for (const phi of phisOf(this.ir, block)) this.stale.push(phi);
    this.states[label] = State.Varying;
  }

  private visit(inst: Inst): void {
    const { ir, states } = this;
    const op = ir.op(inst);
    if (isBranch(op)) return this.visitBranch(inst);
    const id = ir.id(inst);
    if (!id) return;
    const constant = op === Op.Phi ? this.meet(inst) : this.folder.evaluate(inst, this.lookup);
    const wasConstant = states[inst] === State.Constant;
    states[inst] = constant ? State.Constant : State.Varying;
    if (constant) {
      this.constants.set(id, constant);
    } else if (wasConstant) {
      this.constants.delete(id);
      for (const user of ir.users(id)) this.stale.push(user);
    }
  }

  private visitBranch(branch: Inst): void {
    const { ir } = this;
    const choice = ir.op(branch) === Op.Branch ? undefined : this.lookup(ir.arg(branch, 0));
    const value = choice && (asBoolean(choice) ?? asInteger(choice));
    this.states[branch] = value === undefined ? State.Varying : State.Constant;
    if (value === undefined) {
      this.onlyTargets.delete(branch);
      for (const target of branchTargets(ir, branch)) this.reach(target);
    } else {
      const target = targetFor(ir, branch, value);
      this.onlyTargets.set(branch, target);
      this.reach(target);
    }
  }

  /** An undefined entry may be taken to equal the others. */
  private meet(phi: Inst): Constant | undefined {
    const { ir } = this;
    let common: Constant | undefined;
    for (let i = 0, count = ir.argCount(phi); i < count; i += 2) {
      const branch = ir.terminator(ir.arg(phi, i + 1));
      const state: State = this.states[branch];
      const isTaken =
        state === State.Varying || (state === State.Constant && this.onlyTargets.get(branch) === ir.blockOf(phi));
      if (!isTaken || ir.opOf(ir.arg(phi, i)) === Op.Undef) continue;
      const constant = this.lookup(ir.arg(phi, i));
      if (!constant || (common && !sameConstant(common, constant))) return undefined;
      common = constant;
    }
    return common;
  }
}
