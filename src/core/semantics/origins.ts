// Obligations travel from a declaration to each access, through whatever hands its pointer or its image on.
import { isExported } from '../ir/entry-points';
import type { Id, Inst } from '../ir/handles';
import type { Module } from '../ir/module';
import { perModule } from '../ir/module-cache';
import { Section } from '../ir/sections';
import { isPointerType, pointeeOf, storageClassOf } from '../ir/types';
import { Kind, Op, StorageClass } from '../spirv/generated/enums';
import { isDecoration } from '../spirv/opcodes';
import { Obligation } from './obligation';
import { basePointerOf, dataTypeOf, isHandleType, storageOf, withoutArrays } from './pointers';
import { statedAnywhere, statedByWord, statedInType, statedOn } from './stated';

const TRAVELLING = Obligation.Volatile | Obligation.Coherent | Obligation.Aliased | Obligation.Opaque;

/** Keeps each question cheap. Past this many steps, the origin counts as unknown. */
const MAX_TRACED = 64;

/** The obligations of all memory that a pointer or an image may lead to. */
export function mayReach(ir: Module, reference: Id): Obligation {
  // Most questions are about local variables.
  const isLocal = ir.opOf(reference) === Op.Variable && ir.functionOf(ir.def(reference));
  if ((isLocal && !ir.isAnnotated(reference)) || !(statedAnywhere(ir) & TRAVELLING)) return Obligation.None;
  let found = statedByWord(Kind.StorageClass, kindOf(ir, reference));
  const traced = new Set([reference]);
  for (const id of traced) {
    const def = ir.def(id);
    const base = basePointerOf(ir, def);
    // An untyped chain names the type that it sees, where a typed one has it from its base.
    const type = !base ? dataTypeOf(ir, id) : base === ir.arg(def, 0) ? undefined : ir.arg(def, 0);
    found |= statedOn(ir, id) | (type && !isOwnCopy(ir, id) ? statedInType(ir, type) : Obligation.None);
    const sources = base ? [base] : sourcesOf(ir, def);
    if (!sources || traced.size + sources.length > MAX_TRACED) found |= ofUnknownOrigin(ir).get(kindOf(ir, id)) ?? 0;
    else for (const source of sources) traced.add(source);
  }
  return found & TRAVELLING;
}

/** The declaration that a pointer or an image is sure to come from, or else the value where the trail ends. */
export function declarationOf(ir: Module, reference: Id): Id {
  let id = reference;
  for (let steps = 0; steps < MAX_TRACED; steps++) {
    const def = ir.def(id);
    const source = basePointerOf(ir, def) || (isTakenFromOperand(ir, def) && ir.arg(def, 0));
    if (!source) break;
    id = source;
  }
  return id;
}

/** A local variable may have a buffer's struct type, but what its members state is about the buffer. */
function isOwnCopy(ir: Module, pointer: Id): boolean {
  return isPointerType(ir, ir.typeOf(pointer)) && storageOf(ir, pointer) === StorageClass.Function;
}

function isTakenFromOperand(ir: Module, def: Inst): boolean {
  const op = ir.op(def);
  if (op === Op.Load) return isDescriptorLoad(ir, def);
  return op === Op.SampledImage || op === Op.Image || op === Op.ImageTexelPointer;
}

export function isDescriptorLoad(ir: Module, inst: Inst): boolean {
  return (
    ir.op(inst) === Op.Load &&
    storageOf(ir, ir.arg(inst, 0)) === StorageClass.UniformConstant &&
    isHandleType(ir, withoutArrays(ir, ir.type(inst)))
  );
}

/** The references that one may be. Undefined where they are not known. */
function sourcesOf(ir: Module, def: Inst): Id[] | undefined {
  switch (ir.op(def)) {
    case Op.Variable:
    case Op.UntypedVariableKHR:
    case Op.Undef:
    case Op.ConstantNull:
      return [];
    case Op.Select:
      return ir.args(def, 1);
    case Op.Phi:
      return ir.argCount(def) > MAX_TRACED ? undefined : ir.args(def).filter((_, i) => i % 2 === 0);
    case Op.FunctionParameter:
      return argumentsFor(ir, def);
    default:
      return isTakenFromOperand(ir, def) ? [ir.arg(def, 0)] : undefined;
  }
}

function argumentsFor(ir: Module, parameter: Inst): Id[] | undefined {
  const func = ir.functionOf(parameter);
  if (isExported(ir, func) || ir.hasUsers(func, () => true, MAX_TRACED)) return undefined;
  const calls = ir.users(func).filter((user) => ir.functionOf(user));
  if (calls.some((call) => ir.op(call) !== Op.FunctionCall)) return undefined;
  const index = ir.parameters(func).indexOf(ir.id(parameter));
  return calls.map((call) => ir.arg(call, index + 1));
}

/** References of one kind may be mistaken for each other. */
function kindOf(ir: Module, reference: Id): StorageClass {
  const isImage = !isPointerType(ir, ir.typeOf(reference)) || storageOf(ir, reference) === StorageClass.Image;
  return isImage ? StorageClass.UniformConstant : storageOf(ir, reference);
}

const ofUnknownOrigin = perModule((ir) => {
  const byKind = new Map<StorageClass, Obligation>();
  const add = (kind: StorageClass, stated: Obligation): void => {
    for (const reached of [kind, StorageClass.Generic]) byKind.set(reached, (byKind.get(reached) ?? 0) | stated);
  };
  for (const inst of ir.section(Section.Decorations)) {
    const op = ir.op(inst);
    for (const id of isDecoration(op) ? [ir.arg(inst, 0)] : op === Op.GroupDecorate ? ir.args(inst, 1) : []) {
      const type = ir.typeOf(id);
      if (isPointerType(ir, type) || isHandleType(ir, type)) add(kindOf(ir, id), statedOn(ir, id));
      if (isHandleType(ir, pointeeOf(ir, type))) add(StorageClass.UniformConstant, statedOn(ir, id));
    }
  }
  const globals = ir.section(Section.Globals).map((inst) => ir.id(inst));
  const structs = globals.filter((id) => ir.opOf(id) === Op.TypeStruct);
  for (const type of globals) {
    if (!isPointerType(ir, type) || storageClassOf(ir, type) === StorageClass.Function) continue;
    const pointee = pointeeOf(ir, type);
    for (const seen of pointee ? [pointee] : structs) add(storageClassOf(ir, type), statedInType(ir, seen));
  }
  return byKind;
});
