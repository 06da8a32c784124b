import type { Id } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import { isNonSemanticSet } from '../../ir/extended-sets';
import { Section } from '../../ir/sections';
import { Op } from '../../spirv/generated/enums';
import { isExtInst } from '../../spirv/opcodes';
import { encodeString } from '../../spirv/strings';
import type { Pass } from '../utils/pass';

const LOOKS_AHEAD: Rule = { name: 'declare-forward-reference', reason: '{0} names {1}, which follows it.' };
const LOOKS_BACK: Rule = { name: 'no-forward-reference', reason: 'All that {0} names comes before it.' };

const EXTENSION = 'SPV_KHR_relaxed_extended_instruction';

export const fixOpExtInstOpcodes: Pass = {
  name: 'fix-opextinst-opcodes',
  description: 'Uses OpExtInstWithForwardRefsKHR for just those non-semantic instructions that name a later one.',
  run({ ir, editor }) {
    const globals = ir.section(Section.Globals);
    const later = new Set<Id>(globals.map((inst) => ir.id(inst)));
    let hasExtension = ir.section(Section.Extensions).some((inst) => ir.string(inst, 0) === EXTENSION);
    for (const inst of globals) {
      if (isExtInst(ir.op(inst)) && isNonSemanticSet(ir.setKind(inst))) {
        const ahead = ir.idArgs(inst).find((id) => later.has(id));
        const op = ahead ? Op.ExtInstWithForwardRefsKHR : Op.ExtInst;
        editor.step(ahead ? LOOKS_AHEAD : LOOKS_BACK, inst, ahead && ir.def(ahead));
        if (op !== ir.op(inst)) editor.rewrite(inst, op, ir.args(inst));
        if (ahead && !hasExtension)
          editor.emitEffect(ir.sectionEnd(Section.Extensions), Op.Extension, encodeString(EXTENSION));
        hasExtension ||= ahead !== undefined;
      }
      later.delete(ir.id(inst));
    }
  },
};
