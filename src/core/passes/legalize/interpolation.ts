import { uintConstant } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import type { Id, Inst } from '../../ir/handles';
import type { Rule } from '../../ir/journal';
import type { Module } from '../../ir/module';
import { isPointerType, pointerType } from '../../ir/types';
import { isInterpolation } from '../../semantics/codes';
import { inherit, OF_VALUE } from '../../semantics/inheritance';
import { storageOf } from '../../semantics/pointers';
import { Op, StorageClass } from '../../spirv/generated/enums';
import { removeOrphans } from '../utils/orphans';
import type { Pass } from '../utils/pass';

const TAKE_POINTER: Rule = {
  name: 'interpolate-input',
  reason: '{0} must name the input itself, and not {1}, which is read from it.',
};
const NO_INPUT: Rule = {
  name: 'interpolant-is-no-input',
  reason: '{0} stays illegal, because {1} is not simply read from an input.',
};

const INTERPOLANT = 2;

/** No front end takes an input apart and puts it together in more steps. */
const MAX_REGROUPINGS = 32;

export const interpolateFixup: Pass = {
  name: 'interpolate-fixup',
  description: 'Makes InterpolateAt… take the pointer to an input, where HLSL compilers give it the loaded value.',
  run({ ir, editor }) {
    for (const inst of ir.instructions()) {
      if (!isInterpolation(ir, inst)) continue;
      const value = ir.arg(inst, INTERPOLANT);
      if (isInputPointer(ir, value)) continue;
      const stranger = strangerIn(ir, value);
      if (stranger) {
        editor.remark(NO_INPUT, inst, ir.def(stranger));
        continue;
      }
      editor.step(TAKE_POINTER, inst, ir.def(value));
      const result = interpolated(editor, inst, value);
      inherit(editor, ir.id(inst), result, OF_VALUE);
      editor.replace(inst, result);
      removeOrphans(editor, [value]);
    }
  },
};

function isInputPointer(ir: Module, id: Id): boolean {
  return isPointerType(ir, ir.typeOf(id)) && storageOf(ir, id) === StorageClass.Input;
}

/** The pointer to an input that a value was loaded through, and the indices by which it was then extracted. */
function inputOf(ir: Module, value: Id): { pointer: Id; path: number[] } | undefined {
  const path: number[] = [];
  let def = ir.def(value);
  for (let i = 0; i < MAX_REGROUPINGS && ir.op(def) === Op.CompositeExtract; i++, def = ir.def(ir.arg(def, 0)))
    path.unshift(...ir.args(def, 1));
  return ir.op(def) === Op.Load && isInputPointer(ir, ir.arg(def, 0)) ? { pointer: ir.arg(def, 0), path } : undefined;
}

/** The operands whose components a scalar or a vector only regroups. Each component is interpolated by itself. */
function regroupedBy(ir: Module, value: Id): Id[] | undefined {
  const def = ir.def(value);
  if (![Op.TypeFloat, Op.TypeVector].includes(ir.opOf(ir.type(def)))) return undefined;
  switch (ir.op(def)) {
    case Op.Undef:
      return [];
    case Op.CopyObject:
    case Op.CompositeExtract:
    case Op.VectorExtractDynamic:
      return [ir.arg(def, 0)];
    case Op.VectorShuffle:
    case Op.CompositeInsert:
    case Op.CompositeConstruct:
      return ir.idArgs(def);
    default:
      return undefined;
  }
}

/** A part of a value that comes from no input. */
function strangerIn(ir: Module, value: Id): Id | undefined {
  const parts = [value];
  for (const part of parts) {
    if (inputOf(ir, part)) continue;
    const operands = regroupedBy(ir, part);
    if (!operands || parts.push(...new Set(operands)) > MAX_REGROUPINGS) return part;
  }
  return undefined;
}

function interpolated(editor: Editor, inst: Inst, value: Id): Id {
  const { ir } = editor;
  const type = ir.typeOf(value);
  const input = inputOf(ir, value);
  if (input) {
    const chain = [input.pointer, ...input.path.map((index) => uintConstant(editor, index))];
    const pointer =
      chain.length > 1
        ? editor.emit(inst, Op.AccessChain, pointerType(editor, StorageClass.Input, type), chain)
        : input.pointer;
    return editor.emit(inst, Op.ExtInst, type, ir.args(inst).with(INTERPOLANT, pointer));
  }
  const def = ir.def(value);
  if (ir.op(def) === Op.Undef) return value;
  const parts = new Map([...new Set(regroupedBy(ir, value))].map((part) => [part, interpolated(editor, inst, part)]));
  const args = ir.args(def).map((word, i) => (ir.isIdArg(def, i) ? (parts.get(word) ?? word) : word));
  return editor.emit(inst, ir.op(def), type, args);
}
