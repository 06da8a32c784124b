import { integerValue } from '../../../ir/constants';
import { isBlock, isDecorated } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Section } from '../../../ir/sections';
import { elementTypeOf, pointeeOf } from '../../../ir/types';
import { Op } from '../../../spirv/generated/enums';
import { isFixedConstant, isPlainAccessChain, isSpecConstant } from '../../../spirv/opcodes';
import { constantFor, type Draft, type Step } from '../cases/step';

const BUILDERS = [Op.CompositeConstruct, Op.ConstantComposite, Op.SpecConstantComposite];
const SEQUENCES = [Op.TypeArray, Op.TypeRuntimeArray, Op.TypeVector, Op.TypeMatrix];

/** The operands of an instruction that index into a type, last first, with their values where those are known. */
function indicesInto(ir: Module, inst: Inst, type: Id): { at: number; index: number | undefined }[] {
  const op = ir.op(inst);
  const isChain = isPlainAccessChain(op);
  if (!isChain && op !== Op.CompositeExtract && op !== Op.CompositeInsert) return [];
  const first = op === Op.CompositeInsert ? 2 : 1;
  const whole = ir.typeOf(ir.arg(inst, first - 1));
  const found = [];
  for (let at = first, outer = isChain ? pointeeOf(ir, whole) : whole; at < ir.argCount(inst); at++) {
    const index = isChain ? integerValue(ir, ir.arg(inst, at)) : ir.literal(inst, at);
    if (outer === type) found.unshift({ at, index });
    outer = elementTypeOf(ir, outer, index ?? 0);
  }
  return found;
}

/** Makes one of the types and constants that have become equal. */
export function unify({ ir, editor }: Draft): void {
  const known = new Map<string, Id>();
  for (const inst of ir.section(Section.Globals)) {
    const op = ir.op(inst);
    const isType = op >= Op.TypeVoid && op <= Op.TypeFunction;
    if ((!isType && !isFixedConstant(op) && !isSpecConstant(op)) || isDecorated(ir, ir.id(inst))) continue;
    const key = [op, ir.type(inst), ...ir.args(inst)].join();
    if (known.has(key)) editor.replace(inst, known.get(key)!);
    else known.set(key, ir.id(inst));
  }
}

export const members: Step = {
  name: 'fewer members',
  units: ({ ir, instructions, code }) =>
    instructions
      .filter((inst) => ir.op(inst) === Op.TypeStruct && ir.argCount(inst) > 1)
      .flatMap((inst) => {
        const used = new Set(code.flatMap((user) => indicesInto(ir, user, ir.id(inst)).map(({ index }) => index)));
        if (used.size === 0) used.add(0);
        const unused = ir.args(inst).flatMap((_, index) => (used.has(index) ? [] : index));
        // An earlier candidate may remove a member before this one, so they go together.
        return unused.length > 0 ? { inst, value: unused.map(BigInt) } : [];
      }),
  apply(draft, { inst, value }) {
    const { ir, editor } = draft;
    const [type, gone] = [ir.id(inst), (value as bigint[]).map(Number)];
    const renumbered = (member: number): number => member - gone.filter((other) => other < member).length;
    const kept = (user: Inst): Id[] => ir.args(user).filter((_, member) => !gone.includes(member));
    for (const user of ir.instructions()) {
      if (BUILDERS.includes(ir.op(user)) && ir.type(user) === type) editor.rewrite(user, ir.op(user), kept(user));
      for (const { at, index = 0 } of indicesInto(ir, user, type)) {
        const member = renumbered(index);
        editor.setArg(
          user,
          at,
          ir.isIdArg(user, at) ? constantFor(draft, ir.typeOf(ir.arg(user, at)), BigInt(member)) : member,
        );
      }
    }
    for (const note of ir.annotations(type)) {
      if (![Op.MemberName, Op.MemberDecorate, Op.MemberDecorateString].includes(ir.op(note))) continue;
      if (gone.includes(ir.literal(note, 1))) editor.remove(note);
      else editor.setArg(note, 1, renumbered(ir.literal(note, 1)));
    }
    editor.rewrite(inst, Op.TypeStruct, kept(inst));
  },
};

/** What stands for an instruction once a composite type has become its first part. */
function flatten({ ir, editor }: Draft, inst: Inst, type: Id): void {
  const op = ir.op(inst);
  const indices = indicesInto(ir, inst, type).map(({ at }) => at);
  const isOfType = ir.type(inst) === type;
  if (indices.length > 0) {
    const args = ir.args(inst).filter((_, at) => !indices.includes(at));
    if (args.length > (op === Op.CompositeInsert ? 2 : 1)) editor.rewrite(inst, op, args);
    else editor.rewrite(inst, Op.CopyObject, [args[0]]);
  } else if (isOfType && (BUILDERS.includes(op) || op === Op.VectorShuffle)) {
    if (ir.functionOf(inst)) editor.rewrite(inst, Op.CopyObject, [ir.arg(inst, 0)]);
    else editor.replace(inst, ir.arg(inst, 0));
  } else if ((isOfType && op === Op.VectorTimesScalar) || (op === Op.Dot && ir.typeOf(ir.arg(inst, 0)) === type)) {
    editor.rewrite(inst, Op.FMul, ir.args(inst));
  }
}

export const composites: Step = {
  name: 'elements for composites',
  units: ({ ir, instructions }) =>
    instructions
      .filter(
        (inst) =>
          SEQUENCES.includes(ir.op(inst)) ||
          (ir.op(inst) === Op.TypeStruct && ir.argCount(inst) === 1 && !isBlock(ir, ir.id(inst))),
      )
      .map((inst) => ({ inst })),
  apply(draft, { inst }) {
    const { ir, editor } = draft;
    const ownCopies = new Set(ir.instructions().filter((user) => ir.op(user) === Op.CopyObject));
    for (const user of ir.instructions().reverse()) flatten(draft, user, ir.id(inst));
    for (const user of ir.instructions())
      if (ir.op(user) === Op.CopyObject && !ownCopies.has(user)) editor.replace(user, ir.arg(user, 0));
    editor.replace(inst, ir.arg(inst, 0));
  },
  finish: unify,
};

/** Signed and unsigned integers, and types that differ only in their decorations. */
export const lookAlikes: Step = {
  name: 'fewer types',
  units({ ir, instructions }) {
    const first = new Map<string, Inst>();
    return instructions.flatMap((inst) => {
      const op = ir.op(inst);
      if (op < Op.TypeInt || op > Op.TypeFunction) return [];
      const key = [op, ...(op === Op.TypeInt ? [ir.literal(inst, 0)] : ir.args(inst))].join();
      if (!first.has(key)) first.set(key, inst);
      return first.get(key) === inst ? [] : { inst, other: first.get(key) };
    });
  },
  apply({ ir, editor }, { inst, other }) {
    // Several instructions insist on an unsigned type, and few on a signed one.
    if (ir.op(other) === Op.TypeInt) editor.setArg(other, 1, 0);
    editor.replace(inst, ir.id(other));
  },
  finish: unify,
};
