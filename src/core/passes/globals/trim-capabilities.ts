import { declaredRequirementsOf } from '../../analysis/requirements/requirements';
import type { Rule } from '../../ir/journal';
import type { Pass } from '../utils/pass';

const UNUSED: Rule = {
  name: 'unused-requirement',
  reason: 'Nothing in the module needs {0}, given its version of SPIR-V.',
};
const NEEDED: Rule = { name: 'needed-requirement', reason: '{0} stays, because of {1}.' };
const UNKNOWN: Rule = {
  name: 'requirement-not-understood',
  reason: '{0} stays: no instruction names it, but not all that can need it is known.',
};

export const trimCapabilities: Pass = {
  name: 'trim-capabilities',
  description: 'Removes the capabilities and extensions that the module can be shown not to need.',
  run({ ir, editor }) {
    const { capabilities, extensions } = declaredRequirementsOf(ir);
    for (const { inst, status, needer } of [...capabilities, ...extensions]) {
      if (status === 'unused') {
        editor.step(UNUSED, inst);
        editor.remove(inst);
      } else {
        editor.remark(needer && needer !== inst ? NEEDED : UNKNOWN, inst, needer);
      }
    }
  },
};
