import { copyDecorations, nameOrNumberOf } from '../../ir/decorations';
import type { Editor } from '../../ir/editor';
import { linkageOf } from '../../ir/entry-points';
import { NO_ID, NO_INST, type Func, type Id, type Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { Section } from '../../ir/sections';
import { pointeeOf, pointerType, storageClassOf } from '../../ir/types';
import { forwardValue } from '../../semantics/inheritance';
import { isArrayType, withoutArrays } from '../../semantics/pointers';
import { isOpaque } from '../../semantics/stated';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import { removeOrphans } from '../utils/orphans';
import type { Pass } from '../utils/pass';
import { isListing, nameAfter, removeUnusedTypes, retireVariables } from './replaced-variables';

const SPLIT: Rule = {
  name: 'split-image-sampler',
  reason: '{0} becomes an image and a sampler, which are combined where they are used.',
};
const PASS_BOTH: Rule = {
  name: 'pass-image-and-sampler',
  reason: '{0} takes an image and a sampler for each combined one.',
};
const REMOVE_COMBINED: Rule = {
  name: 'remove-combined',
  reason: 'Nothing reads the combined samplers, such as {0}, any more.',
};
const UNUSED_TYPE: Rule = { name: 'unused-combined-type', reason: 'Nothing uses {0}, a type for combined samplers.' };
const INSEPARABLE: Rule = {
  name: 'combined-sampler-escapes',
  reason: 'No sampler is split, because {1} needs {0} in one piece.',
};

/** An image and its sampler, or what holds or points to each. */
type Halves = readonly [image: Id, sampler: Id];

const SUFFIXES = ['_image', '_sampler'];

export const splitCombinedImageSampler: Pass = {
  name: 'split-combined-image-sampler',
  description: 'Splits each combined image sampler into NAME_image and NAME_sampler, both with its binding.',
  changesBehaviour: true,
  run({ ir, editor, warn }) {
    const isCombined = (id: Id): boolean => isCombinedType(ir, ir.typeOf(id));
    const globals = ir.section(Section.Globals).map((inst) => ir.id(inst));
    const variables = globals.filter((id) => ir.opOf(id) === Op.Variable && isCombined(id));
    const functions = ir.functions().filter((func) => ir.parameters(func).some(isCombined));
    const roots = [...variables, ...functions.flatMap((func) => ir.parameters(func).filter(isCombined))];
    const families = roots.map((root) => derivedFrom(ir, root));
    const combined = new Set(families.flat());
    for (const id of combined) {
      const obstacle = obstacleTo(ir, id, combined);
      if (!obstacle) continue;
      editor.remark(INSEPARABLE, ir.def(id), obstacle);
      return warn?.(`no sampler is split, because ${nameOrNumberOf(ir, id)} is needed in one piece`);
    }

    const halves = new Map<Id, Halves>();
    for (const family of families) {
      editor.step(SPLIT, ir.def(family[0]));
      for (const id of family) halves.set(id, split(editor, id, halves));
      for (const id of family) recombine(editor, id, halves.get(id)!);
    }
    for (const func of functions) passHalves(editor, func, halves);
    const locals = [...combined].filter((id) => ir.functionOf(ir.def(id))).reverse();
    editor.step(REMOVE_COMBINED, ir.def(locals.at(0) ?? NO_ID));
    const newValues = locals.flatMap((id) => halves.get(id)!);
    for (const id of locals) editor.remove(ir.def(id));
    removeOrphans(editor, newValues);
    retireVariables(editor, new Map(variables.map((variable) => [variable, halves.get(variable)!])));
    for (const type of globals.filter((id) => isCombinedType(ir, id))) {
      editor.step(UNUSED_TYPE, ir.def(type));
      removeUnusedTypes(editor, [type]);
    }
  },
};

/** A sampled image, arrays of them, or the pointer to a descriptor of either. */
function isCombinedType(ir: Module, type: Id): boolean {
  const pointee = pointeeOf(ir, type);
  if (pointee && storageClassOf(ir, type) !== StorageClass.UniformConstant) return false;
  return ir.opOf(withoutArrays(ir, pointee || type)) === Op.TypeSampledImage;
}

/** Whether it can be done to the image and to the sampler alike. Its first operand is what it derives from. */
function derives(op: Op): boolean {
  return isPlainAccessChain(op) || op === Op.Load || op === Op.CopyObject || op === Op.CompositeExtract;
}

/** A variable or a parameter, and the pointers and values that come of it, each after its operand. */
function derivedFrom(ir: Module, root: Id): Id[] {
  const family = [root];
  for (const id of family)
    for (const user of ir.users(id).reverse()) if (derives(ir.op(user))) family.push(ir.id(user));
  return family;
}

function obstacleTo(ir: Module, id: Id, combined: ReadonlySet<Id>): Inst {
  const def = ir.def(id);
  if (isOpaque(ir, id) || linkageOf(ir, id) !== undefined || (ir.op(def) === Op.Variable && ir.argCount(def) > 1))
    return def;
  if (ir.op(def) === Op.FunctionParameter) {
    const func = ir.functionOf(def);
    if (linkageOf(ir, func) !== undefined) return ir.def(func);
    const at = ir.parameters(func).indexOf(id) + 1;
    const stranger = ir.users(func).find((call) => ir.op(call) !== Op.FunctionCall || !combined.has(ir.arg(call, at)));
    if (stranger) return stranger;
  }
  const isValue = ir.opOf(ir.type(def)) === Op.TypeSampledImage;
  // Before legalization, a parameter may have another storage class than its argument.
  const isReceived = (call: Inst): boolean =>
    ir.parameters(ir.arg(call, 0)).every((parameter, i) => ir.arg(call, i + 1) !== id || combined.has(parameter));
  const isFollowed = (user: Inst): boolean =>
    derives(ir.op(user)) ||
    isListing(ir, user) ||
    (ir.op(user) === Op.FunctionCall ? isReceived(user) : isValue && consumes(ir, user));
  return ir.users(id).find((user) => !isFollowed(user)) ?? NO_INST;
}

/** Whether it uses a sampled image without handing it on. */
function consumes(ir: Module, user: Inst): boolean {
  return ir.id(user) !== NO_ID && ![Op.Phi, Op.Select, Op.CompositeConstruct, Op.CompositeInsert].includes(ir.op(user));
}

function halfTypeOf(editor: Editor, type: Id, isSampler: boolean): Id {
  const { ir } = editor;
  const def = ir.def(type);
  const pointee = pointeeOf(ir, type);
  if (pointee) return pointerType(editor, StorageClass.UniformConstant, halfTypeOf(editor, pointee, isSampler));
  if (isArrayType(ir, type))
    return editor.declare(ir.op(def), NO_ID, [halfTypeOf(editor, ir.arg(def, 0), isSampler), ...ir.args(def, 1)]);
  return isSampler ? editor.declare(Op.TypeSampler, NO_ID, []) : ir.arg(def, 0);
}

function split(editor: Editor, id: Id, halves: ReadonlyMap<Id, Halves>): Halves {
  const { ir } = editor;
  const def = ir.def(id);
  const op = ir.op(def);
  const [image, sampler] = SUFFIXES.map((suffix, side) => {
    const type = halfTypeOf(editor, ir.type(def), side === 1);
    const args = derives(op) ? [halves.get(ir.arg(def, 0))![side], ...ir.args(def, 1)] : ir.args(def);
    const half = editor.emit(op === Op.Variable ? ir.sectionEnd(Section.Globals) : def, op, type, args, def);
    copyDecorations(editor, id, half);
    nameAfter(editor, id, half, suffix);
    return half;
  });
  return [image, sampler];
}

function recombine(editor: Editor, id: Id, halves: Halves): void {
  const { ir } = editor;
  for (const use of ir.uses(id).reverse()) {
    const user = ir.user(use);
    const op = ir.op(user);
    if (derives(op) || op === Op.FunctionCall || isListing(ir, user)) continue;
    if (op === Op.Image) {
      forwardValue(editor, user, halves[0]);
      continue;
    }
    const both = editor.emit(user, Op.SampledImage, ir.typeOf(id), halves, ir.def(id));
    copyDecorations(editor, id, both);
    editor.setUse(use, both);
  }
}

function passHalves(editor: Editor, func: Func, halves: ReadonlyMap<Id, Halves>): void {
  const { ir } = editor;
  const def = ir.def(func);
  editor.step(PASS_BOTH, def);
  const types = ir.parameters(func).flatMap((parameter) => (halves.has(parameter) ? [] : ir.typeOf(parameter)));
  const old = ir.arg(def, 1);
  editor.setArg(def, 1, editor.declare(Op.TypeFunction, NO_ID, [ir.type(def), ...types]));
  for (const call of ir.users(func))
    editor.rewrite(
      call,
      Op.FunctionCall,
      ir.args(call).flatMap((id) => halves.get(id) ?? id),
    );
  removeUnusedTypes(editor, [old]);
}
