import { uintConstant } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Inst } from '../../ir/handles';
import { imageOperandsIndex, TEXEL_ACCESSES } from '../../ir/image-types';
import type { Module } from '../../ir/module';
import { isLogicalPointerType, storageClassOf } from '../../ir/types';
import { mustHappen } from '../../semantics/accesses';
import { ImageOperands, Op } from '../../spirv/generated/enums';
import type { Matcher } from '../matcher';
import { declaration, expression, type Outcome, type Simplification } from '../simplification';

/** The sparse projective samples are only reserved. */
const IMAGE_ACCESSES = TEXEL_ACCESSES.filter(
  (op) => op < Op.ImageSparseSampleProjImplicitLod || op > Op.ImageSparseSampleProjDrefExplicitLod,
);

/** Where an image access has its mask and its offset, if it has an offset of that kind. */
function findOffset(ir: Module, inst: Inst, kind: ImageOperands): { maskAt: number; offsetAt: number } | undefined {
  const maskAt = imageOperandsIndex(ir.op(inst));
  const mask = maskAt < ir.argCount(inst) ? ir.literal(inst, maskAt) : 0;
  if (!(mask & kind)) return undefined;
  const earlier =
    (mask & ImageOperands.Bias ? 1 : 0) + (mask & ImageOperands.Lod ? 1 : 0) + (mask & ImageOperands.Grad ? 2 : 0);
  return { maskAt, offsetAt: maskAt + 1 + earlier };
}

/** Only a plain load: its memory operands, such as an alignment, speak of the whole. */
function narrowLoad(m: Matcher, extract: Inst): Outcome {
  const { ir } = m;
  const load = m.soleDef(ir.arg(extract, 0), Op.Load, extract);
  const chain = load && ir.argCount(load) === 1 && m.soleDef(ir.arg(load, 0), Op.AccessChain, load);
  if (!chain || !isLogicalPointerType(ir, ir.type(chain)) || mustHappen(ir, load)) return undefined;
  // The elements of a cooperative matrix in memory need not be those that an extract sees.
  if (!m.typeOf(ir.id(load))) return undefined;
  const type = ir.type(extract);
  const pointerType = declaration(Op.TypePointer, NO_ID, storageClassOf(ir, ir.type(chain)), type);
  const indices = ir.args(extract, 1).map((index) => (editor: Editor) => uintConstant(editor, index));
  const pointer = expression(Op.AccessChain, pointerType, ...ir.args(chain), ...indices);
  return { op: Op.Load, type, args: [pointer], before: load };
}

export const MEMORY_RULES: readonly Simplification[] = [
  {
    name: 'narrow-load',
    reason: '{0} is all that is used of a load, so a longer access chain can load just that part.',
    takesResultOf: [Op.Load],
    codes: [Op.CompositeExtract],
    match: narrowLoad,
  },
  {
    name: 'store-of-undef',
    reason: '{0} stores an undefined value, which may as well be the one already there.',
    codes: [Op.Store],
    match: ({ ir }, inst) =>
      ir.opOf(ir.arg(inst, 1)) === Op.Undef && !mustHappen(ir, inst) ? expression(Op.Nop, NO_ID) : undefined,
  },
  {
    name: 'empty-access-chain',
    reason: '{0} has no indices, so it is its base.',
    codes: [Op.AccessChain, Op.InBoundsAccessChain],
    match: ({ ir }, inst) =>
      ir.argCount(inst) === 1 && ir.typeOf(ir.arg(inst, 0)) === ir.type(inst) ? ir.arg(inst, 0) : undefined,
  },
  {
    name: 'image-of-sampled-image',
    reason: '{0} takes back the image that was just combined with a sampler.',
    codes: [Op.Image],
    match(m, inst) {
      const image = m.under(m.ir.arg(inst, 0), Op.SampledImage);
      return m.ir.typeOf(image) === m.ir.type(inst) ? image : undefined;
    },
  },
  {
    name: 'constant-image-offset',
    reason: 'The offset of {0} is a constant, which needs no run-time support.',
    takesConstant: true,
    codes: IMAGE_ACCESSES,
    match(m, inst) {
      const { ir } = m;
      const found = findOffset(ir, inst, ImageOperands.Offset);
      if (!found || !m.constant(ir.arg(inst, found.offsetAt))) return undefined;
      const mask = ir.literal(inst, found.maskAt) ^ ImageOperands.Offset ^ ImageOperands.ConstOffset;
      const args: number[] = ir.args(inst);
      return expression(ir.op(inst), ir.type(inst), ...args.with(found.maskAt, mask));
    },
  },
  {
    name: 'zero-image-offset',
    reason: 'The offset of {0} is zero.',
    takesConstant: true,
    codes: IMAGE_ACCESSES,
    match(m, inst) {
      const { ir } = m;
      const found = findOffset(ir, inst, ImageOperands.ConstOffset);
      if (!found || m.bits(ir.arg(inst, found.offsetAt)) !== 0n) return undefined;
      const mask = ir.literal(inst, found.maskAt) ^ ImageOperands.ConstOffset;
      const args: number[] = ir.args(inst).toSpliced(found.offsetAt, 1);
      const kept = mask ? args.with(found.maskAt, mask) : args.slice(0, found.maskAt);
      return expression(ir.op(inst), ir.type(inst), ...kept);
    },
  },
];
