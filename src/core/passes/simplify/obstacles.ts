import { Domain } from '../../constants/values';
import { decorationsOf, hasDecoration } from '../../ir/decorations';
import type { Id, Inst } from '../../ir/handles';

import { Decoration, Op } from '../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../spirv/grammar';
import { isFixedConstant } from '../../spirv/opcodes';
import { isUnderstood, type Matcher } from './matcher';
import { isExpression, type Obstacle, type Simplification, type Term } from './simplification';

const NO_CONTRACTION: Obstacle = {
  name: 'no-contraction',
  because: 'it, or an instruction that feeds it, is decorated NoContraction',
};
const FLOAT_CONTROLS: Obstacle = {
  name: 'float-controls',
  because: 'an execution mode fixes how floats of this width behave',
};
const FAST_MATH: Obstacle = {
  name: 'fast-math-flags',
  because: 'the fast-math flags in force do not allow it',
};
const NON_UNIFORM: Obstacle = {
  name: 'non-uniform',
  because: 'its NonUniform decoration would be lost, and with it the notice that invocations use different resources',
};
const DECORATED: Obstacle = {
  name: 'decorated',
  because: 'it has a decoration that bears on what it computes',
};
const STORAGE_ONLY: Obstacle = {
  name: 'storage-only-type',
  because: 'the module may load, store and convert numbers of this width, and no more',
};
const SAMPLED_IMAGE: Obstacle = {
  name: 'sampled-image',
  because: 'the result of an OpSampledImage may only be consumed directly, in its own block',
};

const WIDTH_CONVERSIONS: readonly Op[] = [Op.FConvert, Op.UConvert, Op.SConvert];

/** What stands against giving `inst` the value that a rule has just proposed, if anything does. */
export function obstacleTo(m: Matcher, rule: Simplification, inst: Inst, term: Term): Obstacle | undefined {
  return (
    floatObstacle(m, rule, inst, term) ??
    decorationObstacle(m, inst, term) ??
    (needsMissingCapability(m, term) ? STORAGE_ONLY : undefined) ??
    (typeof term === 'number' ? forwardingObstacle(m, inst, term) : undefined)
  );
}

/** The widths of the floats that an instruction takes and gives. */
function floatWidthsOf(m: Matcher, inst: Inst): number[] {
  const types = [m.typeOf(m.ir.id(inst)), m.typeOf(m.operand(inst, 0))];
  return types.flatMap((type) => (type?.domain === Domain.Float ? type.width : []));
}

function floatObstacle(m: Matcher, { needs }: Simplification, inst: Inst, term: Term): Obstacle | undefined {
  const { ir, lookedThrough } = m;
  const isPrecise = (other: Inst): boolean => hasDecoration(ir, ir.id(other), Decoration.NoContraction);
  if (needs === undefined) {
    // The new instruction would do the work of these without their decorations.
    if (!isExpression(term)) return undefined;
    if (lookedThrough.some(isPrecise)) return NO_CONTRACTION;
    return lookedThrough.some((other) => hasDecoration(ir, ir.id(other), Decoration.FPFastMathMode))
      ? FAST_MATH
      : undefined;
  }
  const controls = m.folder.floatControls;
  for (const involved of [inst, ...lookedThrough]) {
    if (isPrecise(involved)) return NO_CONTRACTION;
    for (const width of floatWidthsOf(m, involved)) {
      if (controls.isControlled(width)) return FLOAT_CONTROLS;
      if (!controls.grants(ir.id(involved), width, needs)) return FAST_MATH;
    }
  }
  return undefined;
}

function decorationObstacle(m: Matcher, inst: Inst, term: Term): Obstacle | undefined {
  const { ir } = m;
  const isConstant = typeof term === 'number' ? isFixedConstant(ir.opOf(term)) : !isExpression(term);
  const isSameOperation = isExpression(term) && term.op === ir.op(inst) && m.lookedThrough.length === 0;
  if (isConstant || isSameOperation) return undefined;
  for (const annotation of decorationsOf(ir, ir.id(inst))) {
    const decoration: Decoration = ir.literal(annotation, 1);
    if (decoration === Decoration.NonUniform) {
      if (typeof term === 'number' && !hasDecoration(ir, term, decoration)) return NON_UNIFORM;
    } else if (!isUnderstood(decoration)) {
      return DECORATED;
    }
  }
  return undefined;
}

function needsMissingCapability(m: Matcher, term: Term | number): boolean {
  if (typeof term !== 'object') return false;
  if (!isExpression(term)) return !m.folder.canDeclare(term.type);
  const isRestricted =
    !WIDTH_CONVERSIONS.includes(term.op) && typeof term.type === 'number' && m.folder.isStorageOnly(term.type);
  return isRestricted || term.args.some((arg) => needsMissingCapability(m, arg));
}

function forwardingObstacle(m: Matcher, inst: Inst, value: Id): Obstacle | undefined {
  const { ir } = m;
  const type = ir.type(inst);
  if (ir.typeOf(value) !== type) return m.folder.isStorageOnly(type) ? STORAGE_ONLY : undefined;
  if (ir.opOf(value) !== Op.SampledImage) return undefined;
  const block = ir.blockOf(ir.def(value));
  const isDirect = (user: Inst): boolean =>
    ir.blockOf(user) === block &&
    (ir.op(user) === Op.CopyObject || INSTRUCTIONS.get(ir.op(user))?.category === 'Image');
  return ir.users(ir.id(inst)).every(isDirect) ? undefined : SAMPLED_IMAGE;
}
