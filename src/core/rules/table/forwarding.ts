import { NO_ID, type Id, type Inst } from '../../ir/handles';
import { Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import { expression, type Simplification } from '../simplification';

/** The one value that a phi takes, apart from itself and from those that `isIgnored` accepts; or NO_ID. */
function onlyIncoming(m: Matcher, phi: Inst, isIgnored: (value: Id) => boolean): Id {
  const { ir } = m;
  let only = NO_ID;
  for (let i = 0; i < ir.argCount(phi); i += 2) {
    const value = ir.arg(phi, i);
    if (value === only || value === ir.id(phi) || isIgnored(value)) continue;
    if (only) return NO_ID;
    only = value;
  }
  // A value that is not known before the phi cannot take its place.
  return only && m.isKnownOnEntry(only, ir.blockOf(phi)) ? only : NO_ID;
}

export const FORWARDING_RULES: readonly Simplification[] = [
  {
    name: 'trivial-phi',
    reason: '{0} takes the same value on every path.',
    codes: [Op.Phi],
    match: (m, inst) => onlyIncoming(m, inst, () => false),
  },
  {
    name: 'phi-with-undef',
    reason: '{0} takes one value or an undefined one, which may as well be that value.',
    codes: [Op.Phi],
    match: (m, inst) => onlyIncoming(m, inst, (value) => m.ir.opOf(value) === Op.Undef),
  },
  {
    name: 'logical-copy-of-copy',
    reason: '{0} converts a composite that was itself converted.',
    codes: [Op.CopyLogical],
    match(m, inst) {
      const { ir } = m;
      const source = m.under(ir.arg(inst, 0), Op.CopyLogical);
      if (!source) return undefined;
      return ir.typeOf(source) === ir.type(inst) ? source : m.build(Op.CopyLogical, inst, source);
    },
  },
  {
    name: 'branch-on-negation',
    reason: '{0} tests a negated condition, so it can test the condition and swap its targets.',
    codes: [Op.BranchConditional],
    match(m, inst) {
      const condition = m.under(m.ir.arg(inst, 0), Op.LogicalNot);
      if (!condition) return undefined;
      const [ifTrue, ifFalse, ...weights] = m.ir.args(inst, 1);
      return expression(Op.BranchConditional, NO_ID, condition, ifFalse, ifTrue, ...weights.reverse());
    },
  },
];
