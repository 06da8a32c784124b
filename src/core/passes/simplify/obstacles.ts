import { Domain } from '../../semantics/values/values';
import type { Id, Inst } from '../../ir/handles';
import { Obligation } from '../../semantics/obligation';
import { statedOn } from '../../semantics/stated';
import { Op } from '../../spirv/generated/enums';
import { INSTRUCTIONS } from '../../spirv/grammar';
import { isFixedConstant } from '../../spirv/opcodes';
import { UNDERSTOOD, type Matcher } from '../../rules/matcher';
import { isExpression, type Obstacle, type Simplification, type Term } from '../../rules/simplification';

const NO_CONTRACTION: Obstacle = {
  name: 'no-contraction',
  because: 'it, or an instruction that feeds it, is decorated NoContraction',
};
const INVARIANT: Obstacle = {
  name: 'invariant',
  because: 'it feeds an Invariant output, and another shader with the same expression might not get this rewrite',
};
const GAINS_FLAGS: Obstacle = {
  name: 'gains-fast-math',
  because: 'the work of an operand would come under fast-math flags that it does not have',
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

/** As opposed to moving or choosing them, which keeps every bit. */
function computesFloats(m: Matcher, inst: Inst): boolean {
  const op = m.ir.op(inst);
  const category = INSTRUCTIONS.get(op)?.category ?? '';
  const computes = op === Op.ExtInst || /^(Arithmetic|Conversion|Relational)/.test(category);
  return computes && op !== Op.Select && op !== Op.Bitcast && floatWidthsOf(m, inst).length > 0;
}

function floatObstacle(m: Matcher, { needs }: Simplification, inst: Inst, term: Term): Obstacle | undefined {
  const { ir, lookedThrough } = m;
  const controls = m.folder.floatControls;
  const states = (other: Inst, obligation: Obligation): boolean => (statedOn(ir, ir.id(other)) & obligation) !== 0;
  if (needs === undefined && !isExpression(term)) return undefined;
  // Whether a rule fits depends on the rest of the shader: on other users, and on what other passes could do.
  if (controls.feedsInvariant(inst) && [inst, ...lookedThrough].some((other) => computesFloats(m, other)))
    return INVARIANT;
  if (needs === undefined) {
    // The new instruction would do the work of these without their decorations.
    if (lookedThrough.some((other) => states(other, Obligation.Precise))) return NO_CONTRACTION;
    if (lookedThrough.some((other) => states(other, Obligation.FastMath))) return FAST_MATH;
  } else {
    for (const involved of [inst, ...lookedThrough]) {
      if (states(involved, Obligation.Precise)) return NO_CONTRACTION;
      for (const width of floatWidthsOf(m, involved)) {
        if (controls.isControlled(width)) return FLOAT_CONTROLS;
        if (!controls.grants(ir.id(involved), width, needs)) return FAST_MATH;
      }
    }
  }
  return isExpression(term) && controls.hasOwnFlags && lookedThrough.some((other) => wouldGainFlags(m, other, inst))
    ? GAINS_FLAGS
    : undefined;
}

/** What a rule builds has the flags of the instruction that it replaces. */
function wouldGainFlags(m: Matcher, absorbed: Inst, root: Inst): boolean {
  if (!computesFloats(m, absorbed)) return false;
  const [from, to] = [m.ir.id(absorbed), m.ir.id(root)];
  const widths = floatWidthsOf(m, absorbed);
  return widths.some((width) =>
    [width, ...floatWidthsOf(m, root)].some((other) => m.folder.floatControls.wouldGainFlags(from, width, to, other)),
  );
}

function decorationObstacle(m: Matcher, inst: Inst, term: Term): Obstacle | undefined {
  const { ir } = m;
  const stated = statedOn(ir, ir.id(inst));
  if (stated & Obligation.Opaque) return DECORATED;
  const isConstant = typeof term === 'number' ? isFixedConstant(ir.opOf(term)) : !isExpression(term);
  const isSameOperation = isExpression(term) && term.op === ir.op(inst) && m.lookedThrough.length === 0;
  if (isConstant || isSameOperation) return undefined;
  if (stated & ~(UNDERSTOOD | Obligation.NonUniform)) return DECORATED;
  return typeof term === 'number' && stated & ~statedOn(ir, term) & Obligation.NonUniform ? NON_UNIFORM : undefined;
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
