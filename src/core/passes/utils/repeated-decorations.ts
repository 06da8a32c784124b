import type { Editor } from '../../ir/editor';
import type { Inst } from '../../ir/handles';
import { Section } from '../../ir/sections';
import type { Rule } from '../../ir/journal';
import { ValueTable } from './value-table';

const REPEATED: Rule = { name: 'repeated-decoration', reason: '{0} says word for word what {1} has said.' };

export function dropRepeatedDecorations(editor: Editor): void {
  const { ir } = editor;
  const decorations: Inst[] = ir.section(Section.Decorations).filter((inst) => !ir.id(inst));
  const seen = new ValueTable(ir, decorations.length);
  for (const inst of decorations) {
    const first = seen.findOrEnter(inst, () => true);
    if (!first) continue;
    editor.step(REPEATED, inst, first);
    editor.remove(inst);
  }
}
