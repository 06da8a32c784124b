import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { expression, isExpression, type Expression, type Term } from '../../rules/simplification';
import { declareConstant } from '../../semantics/constants/declare';
import type { ConstantFolder } from '../../semantics/constants/folder';
import { CLAIMS, inheritAllBut } from '../../semantics/inheritance';
import { Obligation } from '../../semantics/obligation';
import { mayRemoveIfUnused } from '../../semantics/obligations';
import { statedOn } from '../../semantics/stated';
import { Op } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';

const ORPHANED_CONSTANT: Rule = {
  name: 'orphaned-constant',
  reason: 'Simplifying took away the last use of {0}.',
};

function movesComponents(op: Op): boolean {
  return (op >= Op.VectorShuffle && op <= Op.Transpose) || op === Op.Load;
}

/** Turns what a rule proposes into edits, and clears away what those leave unused. */
export class Rewriter {
  /** Told of each value in a function that has lost a use and still has others. */
  onFewerUses: ((id: Id) => void) | undefined;

  private readonly ir: Module;
  private readonly releasedGlobals = new Set<Id>();

  constructor(
    private readonly editor: Editor,
    private readonly folder: ConstantFolder,
  ) {
    this.ir = editor.ir;
  }

  /** Gives `inst` the value of a term, in the caller's step. An OpNop stands for no instruction. */
  apply(inst: Inst, term: Term, lookedThrough: readonly Inst[]): void {
    const { editor, ir } = this;
    const released = ir.idArgs(inst);
    if (typeof term === 'number' && ir.typeOf(term) !== ir.type(inst))
      term = expression(Op.Bitcast, ir.type(inst), term);
    if (!isExpression(term)) {
      const value = this.declare(term);
      editor.replace(inst, value);
      if (!ir.isUsed(value)) released.push(value);
    } else if (term.op === Op.Nop) {
      editor.remove(inst);
    } else {
      this.rebuild(inst, term, lookedThrough);
    }
    this.release(released);
  }

  /** Left to the end of the pass, since a later rewrite often wants the same constant. */
  removeOrphanedConstants(): void {
    const { editor, ir, releasedGlobals } = this;
    for (const id of releasedGlobals) {
      releasedGlobals.delete(id);
      const def = ir.def(id);
      const isValue = isFixedConstant(ir.op(def)) || ir.op(def) === Op.Undef;
      if (!isValue || ir.isUsed(id) || ir.hasDebugUses(id) || ir.isAnnotated(id)) continue;
      for (const part of ir.idArgs(def)) releasedGlobals.add(part);
      editor.step(ORPHANED_CONSTANT, def);
      editor.remove(def);
    }
  }

  private declare(term: Exclude<Term, Expression>): Id {
    if (typeof term === 'number') return term;
    return typeof term === 'function' ? term(this.editor) : declareConstant(this.editor, this.folder, term)!;
  }

  /** Expressions of the type of `root` share its decorations, but for those that state any of `lost`. */
  private emit(term: Expression, root: Inst, before: Inst, lost: Obligation): Id {
    const { editor, ir } = this;
    const type = this.declare(term.type);
    const id = editor.emit(before, term.op, type, this.operandsOf(term, root, before, lost));
    if (type === ir.type(root)) inheritAllBut(editor, ir.id(root), id, lost);
    return id;
  }

  /** What is promised of a result need not hold of the steps toward it. */
  private operandsOf({ args }: Expression, root: Inst, before: Inst, lost: Obligation): number[] {
    return args.map((arg) =>
      isExpression(arg) ? this.emit(arg, root, before, lost | CLAIMS) : this.declare(arg as Id),
    );
  }

  /** In place, unless it must move, or a decoration promises something of the old operands that need not hold of the new. */
  private rebuild(inst: Inst, term: Expression, lookedThrough: readonly Inst[]): void {
    const { editor, ir } = this;
    const stated = statedOn(ir, ir.id(inst));
    const isRelaxed = (other: Inst): boolean => (statedOn(ir, ir.id(other)) & Obligation.Relaxed) !== 0;
    let lost = term.before ? CLAIMS : Obligation.OperandClaim;
    if (stated & Obligation.Relaxed && !movesComponents(term.op) && !lookedThrough.every(isRelaxed))
      lost |= Obligation.Relaxed;
    if (stated & lost || term.before) editor.replace(inst, this.emit(term, inst, term.before ?? inst, lost));
    else editor.rewrite(inst, term.op, this.operandsOf(term, inst, inst, lost));
  }

  private release(ids: Id[]): void {
    const { editor, ir } = this;
    while (ids.length > 0) {
      const id = ids.pop()!;
      const def = ir.def(id);
      if (!def || ir.op(def) === Op.Label) continue;
      if (!ir.functionOf(def)) {
        this.releasedGlobals.add(id);
      } else if (ir.isUsed(id)) {
        this.onFewerUses?.(id);
      } else if (ir.blockOf(def) && mayRemoveIfUnused(ir, def)) {
        for (const operand of ir.idArgs(def)) ids.push(operand);
        editor.remove(def);
      }
    }
  }
}
