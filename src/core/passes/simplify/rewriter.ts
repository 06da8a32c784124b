import { isRemovableWhenUnused } from '../../analysis/effects';
import type { ConstantFolder } from '../../constants/folder';
import { copyDecorations, decorationsOf, hasDecoration } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { Decoration, Op } from '../../spirv/generated/enums';
import { isFixedConstant } from '../../spirv/opcodes';
import type { Rule } from '../../trace/journal';

import { expression, isExpression, type Expression, type Term } from './simplification';

const ORPHANED_CONSTANT: Rule = {
  name: 'orphaned-constant',
  reason: 'Simplifying took away the last use of {0}.',
};

type Filter = (decoration: Decoration) => boolean;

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
    return typeof term === 'function' ? term(this.editor) : this.folder.declare(term)!;
  }

  /** Expressions of the type of `root` share the decorations that it keeps. */
  private emit(term: Expression, root: Inst, before: Inst, isKept: Filter): Id {
    const { editor, ir } = this;
    const type = this.declare(term.type);
    const id = editor.emit(before, term.op, type, this.operandsOf(term, root, before, isKept));
    if (type === ir.type(root)) copyDecorations(editor, ir.id(root), id, isKept);
    return id;
  }

  private operandsOf({ args }: Expression, root: Inst, before: Inst, isKept: Filter): number[] {
    return args.map((arg) => (isExpression(arg) ? this.emit(arg, root, before, isKept) : this.declare(arg as Id)));
  }

  /** In place, unless it must move, or a decoration promises something of the old operands that need not hold of the new. */
  private rebuild(inst: Inst, term: Expression, lookedThrough: readonly Inst[]): void {
    const { editor, ir } = this;
    const isRelaxed = (other: Inst): boolean => hasDecoration(ir, ir.id(other), Decoration.RelaxedPrecision);
    const stillHolds = (decoration: Decoration): boolean =>
      decoration === Decoration.RelaxedPrecision
        ? movesComponents(term.op) || lookedThrough.every(isRelaxed)
        : decoration !== Decoration.NoSignedWrap && decoration !== Decoration.NoUnsignedWrap;
    const keepsAll = decorationsOf(ir, ir.id(inst)).every((decoration) => stillHolds(ir.literal(decoration, 1)));
    if (keepsAll && !term.before) editor.rewrite(inst, term.op, this.operandsOf(term, inst, inst, stillHolds));
    else editor.replace(inst, this.emit(term, inst, term.before ?? inst, stillHolds));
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
      } else if (ir.blockOf(def) && isRemovableWhenUnused(ir, def)) {
        for (const operand of ir.idArgs(def)) ids.push(operand);
        editor.remove(def);
      }
    }
  }
}
