// What a user must know about a result before passing it on.
import type { Module } from '../../../core/ir/module';
import { Section, sectionOf } from '../../../core/ir/sections';
import { Op } from '../../../core/spirv/generated/enums';
import type { Reduced } from '../../../core/tools/reduce';
import { hasOwnText, textOf } from '../../../core/tools/reduce/cases/texts';
import { counted } from '../../platform/terminal';
import { moduleOf } from './examiner';
import type { Symptom } from './models';

const [MAX_QUOTED, MAX_QUOTED_LENGTH] = [3, 40];

/** Of the original. */
export function ownTextsIn(ir: Module): string[] {
  return ir.instructions().flatMap((inst) => (hasOwnText(ir, inst) ? textOf(ir, inst)! : []));
}

function quoted(texts: readonly string[]): string {
  const shown = texts.slice(0, MAX_QUOTED).map((text) => JSON.stringify(text.slice(0, MAX_QUOTED_LENGTH)));
  return [...shown, ...(texts.length > shown.length ? ['…'] : [])].join(', ');
}

export function notesOn({ best, flaws }: Reduced<Symptom>, isStopped: boolean): string[] {
  const ir = moduleOf(best.words);
  const texts = ownTextsIn(ir);
  const hasPlaceholders = ir
    .instructions()
    .some(
      (inst) =>
        [Section.Sources, Section.Names, Section.Processes].includes(sectionOf(ir.op(inst))) ||
        ir.op(inst) === Op.DecorateString,
    );
  const kinds = best.input ? Object.keys(flaws) : [];
  const ofOriginal = `${counted(texts.length, 'name or string', 'names or strings')} of the original`;
  return [
    isStopped && "it was stopped early, so the module may still hold much of the original's code",
    texts.length > 0 && `${isStopped ? 'the module still holds' : 'the fault needs'} ${ofOriginal}: ${quoted(texts)}`,
    texts.length === 0 &&
      hasPlaceholders &&
      !isStopped &&
      'the fault needs names or debug info, which stay with placeholders for their text',
    Boolean(best.input?.resources) && "the fault needs the scene's files, which the input alone does not hold",
    kinds.length > 0 && `the original's run was not fully defined, and nor is this one: ${kinds.join(', ')}`,
  ].filter((note) => note !== false);
}
