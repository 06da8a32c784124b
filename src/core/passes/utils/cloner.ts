import { copyDecorations } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';

/** Makes one copy of some code. Operands that the copy defines, or that were given a stand-in, are redirected. */
export class Cloner {
  private readonly standIns = new Map<Id, Id>();

  constructor(private readonly editor: Editor) {}

  /** In the copy, `standIn` takes the place of `id`. */
  substitute(id: Id, standIn: Id): void {
    this.standIns.set(id, standIn);
  }

  /** Gives new ids to the results of all that will be copied, so that copies can refer forward. */
  reserve(instructions: readonly Inst[]): void {
    const { editor, standIns } = this;
    for (const inst of instructions) {
      const id = editor.ir.id(inst);
      if (id && !standIns.has(id)) standIns.set(id, editor.newId());
    }
  }

  mapped(id: Id): Id {
    return this.standIns.get(id) ?? id;
  }

  mappedArgs(inst: Inst): Id[] {
    const { ir } = this.editor;
    const args = ir.args(inst);
    for (let i = 0; i < args.length; i++) if (ir.isIdArg(inst, i)) args[i] = this.mapped(args[i]);
    return args;
  }

  /** Copies an instruction with its decorations. */
  copy(inst: Inst, before: Inst, args: readonly number[] = this.mappedArgs(inst)): Inst {
    const { editor } = this;
    const { ir } = editor;
    const id = ir.id(inst);
    const copy = editor.insert(before, ir.op(inst), ir.type(inst), id && this.mapped(id), args, inst);
    if (ir.isAnnotated(id)) copyDecorations(editor, id, ir.id(copy));
    return copy;
  }
}
