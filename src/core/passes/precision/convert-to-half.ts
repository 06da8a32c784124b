import { getOrAdd } from '../../base/maps';
import { hasCapability } from '../../ir/capabilities';
import { removeDecorations } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { NO_INST, type Func, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { scalarTypeOf } from '../../ir/types';
import { codeOf } from '../../semantics/codes';
import { ConstantPool } from '../../semantics/constants/constant-pool';
import { invariantSliceOf } from '../../semantics/invariance';
import { Obligation } from '../../semantics/obligation';
import { statedOn } from '../../semantics/stated';
import { roundFloat } from '../../semantics/values/floats';
import { Capability, Decoration, Op } from '../../spirv/generated/enums';
import type { Pass } from '../utils/pass';
import { Halves } from './halves';
import { ARITHMETIC, EXACT, floatOperationsOf, isFloatShape, pinnedAmong } from './operations';

const TO_HALF: Rule = { name: 'relaxed-to-half', reason: '{0} is RelaxedPrecision, so it may work on 16-bit floats.' };
const CARRY: Rule = { name: 'carry-half', reason: '{0} rounds nothing, and all its floats fit in 16 bits.' };
const DROP_MARK: Rule = {
  name: 'drop-relaxed-precision',
  reason: '{0} keeps its width, and no longer leaves its precision to the driver.',
};
const NOTHING_RELAXED: Rule = {
  name: 'nothing-relaxed',
  reason: 'No operation is RelaxedPrecision, so each keeps its width. --relax-float-ops marks them.',
};
const ONLY_WIDE: Rule = {
  name: 'no-half-form',
  reason: '{0} keeps 32 bits: Vulkan, or the type of an image, an aggregate or a function, fixes its width.',
};
const OUT_OF_RANGE: Rule = {
  name: 'constant-out-of-range',
  reason: '{0} keeps 32 bits: in 16, {1} would become zero or infinite.',
};

export const convertRelaxedToHalf: Pass = {
  name: 'convert-relaxed-to-half',
  description:
    'Computes RelaxedPrecision arithmetic in 16-bit floats, which needs Float16, and removes the marks. Best after --ssa-rewrite.',
  changesBehaviour: true,
  run({ ir, editor }) {
    const operations = floatOperationsOf(ir);
    if (!operations.some((inst) => isRelaxed(ir, inst))) editor.remark(NOTHING_RELAXED, ir.next(NO_INST));
    const pinned = pinnedAmong(ir, operations);
    const invariant = invariantSliceOf(ir);
    const pool = new ConstantPool(ir);
    const byFunction = new Map<Func, Halves>();
    for (const inst of operations) {
      const func = ir.functionOf(inst);
      const halves = getOrAdd(byFunction, func, () => new Halves(editor, pool, func));
      const reason = pinned.get(inst);
      if (!reason) consider(editor, halves, inst);
      else if (isRelaxed(ir, inst)) editor.remark(reason, inst);
    }
    dropMarks(editor, invariant);
  },
};

function isRelaxed(ir: Module, inst: Inst): boolean {
  return (statedOn(ir, ir.id(inst)) & Obligation.Relaxed) !== 0;
}

function consider(editor: Editor, halves: Halves, inst: Inst): void {
  const { ir } = editor;
  const operands = ir.idArgs(inst).filter((id) => ir.typeOf(id));
  const floats = operands.filter((id) => isFloatShape(ir, ir.typeOf(id), 32));
  const isPlain = (id: Id): boolean => [Op.TypeInt, Op.TypeBool].includes(ir.opOf(scalarTypeOf(ir, ir.typeOf(id))));
  const code = codeOf(ir, inst);
  const hasHalfForm =
    (ARITHMETIC.has(code) || EXACT.has(code)) && floats.length + operands.filter(isPlain).length === operands.length;
  const fits = (id: Id): boolean => halves.numbersOf(id)?.every((x) => roundFloat(x, 16) === x) ?? false;

  if (!isRelaxed(ir, inst)) {
    const isNearby = hasHalfForm && EXACT.has(code) && floats.some((id) => halves.isConverted(id));
    if (isNearby && floats.every((id) => halves.sourceOf(id) || fits(id))) convert(editor, halves, CARRY, inst);
    return;
  }
  if (ir.op(inst) === Op.Load) return;
  if (!hasHalfForm) return editor.remark(ONLY_WIDE, inst);
  // It costs less to convert the part than the whole.
  if (ir.op(inst) === Op.CompositeExtract && !halves.sourceOf(floats[0])) return;
  const extreme = floats.find((id) => halves.numbersOf(id)?.some(isLostInHalf));
  if (extreme) editor.remark(OUT_OF_RANGE, inst, ir.def(extreme));
  else convert(editor, halves, TO_HALF, inst);
}

function isLostInHalf(x: number): boolean {
  const half = roundFloat(x, 16);
  return half !== x && (half === 0 || Math.abs(half) === Infinity);
}

function convert(editor: Editor, halves: Halves, rule: Rule, inst: Inst): void {
  const { ir } = editor;
  editor.step(rule, inst);
  if (!hasCapability(ir, Capability.Float16))
    editor.emitEffect(ir.sectionEnd(Section.Capabilities), Op.Capability, [Capability.Float16]);
  dropMark(editor, inst);
  halves.convert(inst);
}

function dropMark(editor: Editor, inst: Inst): void {
  removeDecorations(editor, editor.ir.id(inst), (decoration) => decoration === Decoration.RelaxedPrecision);
}

/** What bears on an Invariant output must stay as other shaders have it. */
function dropMarks(editor: Editor, invariant: Uint8Array): void {
  const { ir } = editor;
  for (const inst of ir.instructions()) {
    if (!isRelaxed(ir, inst) || invariant[inst] || ir.op(inst) === Op.DecorationGroup) continue;
    editor.step(DROP_MARK, inst);
    dropMark(editor, inst);
  }
  for (const inst of invariant.length > 0 ? [] : ir.section(Section.Decorations)) {
    if (ir.op(inst) !== Op.MemberDecorate || ir.literal(inst, 2) !== (Decoration.RelaxedPrecision as number)) continue;
    editor.step(DROP_MARK, ir.def(ir.arg(inst, 0)));
    editor.remove(inst);
  }
}
