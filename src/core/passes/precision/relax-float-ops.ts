import { hasCapability } from '../../ir/capabilities';
import { decorate } from '../../ir/decorations';
import type { Rule } from '../../ir/journal';
import { codeOf } from '../../semantics/codes';
import { readsTexels } from '../../semantics/effects';
import { Capability, Decoration, Op } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';
import { ARITHMETIC, EXACT, floatOperationsOf, pinnedAmong } from './operations';

const RELAX: Rule = {
  name: 'relax-operation',
  reason: '{0} works on 32-bit floats, and may now do so with fewer bits.',
};
const NO_SHADER: Rule = { name: 'not-a-shader', reason: '{0} is not relaxed: only shaders have RelaxedPrecision.' };

export const relaxFloatOps: Pass = {
  name: 'relax-float-ops',
  description:
    'Marks operations on 32-bit floats RelaxedPrecision, unless they are precise or feed an Invariant output.',
  changesBehaviour: true,
  run({ ir, editor }) {
    const operations = floatOperationsOf(ir);
    const pinned = pinnedAmong(ir, operations);
    for (const inst of operations) {
      const code = codeOf(ir, inst);
      const op = ir.op(inst);
      const isDerivative = op >= Op.DPdx && op <= Op.FwidthCoarse;
      const bringsIn = op === Op.Load || op === Op.FConvert || readsTexels(op);
      if (!ARITHMETIC.has(code) && !EXACT.has(code) && !isDerivative && !bringsIn) continue;
      const refusal = hasCapability(ir, Capability.Shader) ? pinned.get(inst) : NO_SHADER;
      if (refusal) {
        editor.remark(refusal, inst);
      } else {
        editor.step(RELAX, inst);
        decorate(editor, ir.id(inst), Decoration.RelaxedPrecision);
      }
    }
  },
};
