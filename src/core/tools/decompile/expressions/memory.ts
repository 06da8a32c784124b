import { hasDecoration } from '../../../ir/decorations';
import type { Id } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Decoration, MemoryAccess, Op, StorageClass } from '../../../spirv/generated/enums';
import { nearRootOf } from '../module/behaviour';
import type { Context } from '../module/context';
import { builtInCode, builtInOf, composite, isBuffer, isDeclaredAsBlock, isPatchInput } from '../module/globals';
import { smallInteger } from '../module/numbers';
import type { Type } from '../module/types';
import { alias, call, Code, join, Precision, token } from '../text/code';
import { field, indexed } from '../text/syntax';
import { MAX_SPREAD, nonUniform, partOf } from './composites';
import { cast, type Operation, type Writer } from './operation';

/** One step into memory. `index` is the constant's value, if `code` is one. */
export function stepInto(cx: Context, place: Code, type: Type, root: Id, index: number | undefined, code: Code): Code {
  const { view } = place;
  if (type.op === Op.TypeStruct && index !== undefined && index >= 0 && index < type.count) {
    if (!view?.isBlock) return partOf(cx, place, type, index);
    const { decorations, name, def, type: memberType } = cx.members(type)[index];
    const builtIn = decorations.get(Decoration.BuiltIn)?.[0];
    const own =
      builtIn === undefined
        ? token('member', (view.isAnonymous && cx.memberNames(root)?.[index]) || name, def)
        : builtInCode(cx, builtIn, cx.typeOf(root).storage, def);
    const member = view.isAnonymous ? alias(own) : field(place, own);
    member.view = own.view;
    return member.at(cx.precision(memberType, builtIn === undefined && decorations.has(Decoration.RelaxedPrecision)));
  }
  const isLane = type.isVector && index !== undefined && index >= 0;
  let element = isLane ? partOf(cx, place, type, index) : indexed(place, code);
  if (view?.member) element = field(element, view.member).at(view.member.precision);
  element.view = view?.member ? view.member.view : view?.isUnsized ? { isBlock: view.isBlock } : view;
  return element;
}

/** Whether the module says of a descriptor, or of what is made from it, that it differs between invocations. */
function isNonUniform(ir: Module, id: Id, reach = 2): boolean {
  if (hasDecoration(ir, id, Decoration.NonUniform)) return true;
  return reach > 0 && ir.hasUsers(id, (user) => ir.id(user) !== 0 && isNonUniform(ir, ir.id(user), reach - 1));
}

function accessChain(it: Operation): Code {
  const { cx, ir } = it;
  const root = nearRootOf(ir, it.id(0));
  let [place, type] = [it.place(0), cx.pointeeOf(it.id(0))];
  for (let i = 1; i < it.count; i++) {
    const index = it.constant(i);
    let code = it.amount(i);
    if (index === undefined) {
      const { width, scalar } = it.typeAt(i);
      if (width !== 32 && scalar) code = call(scalar, [code]);
      const picksDescriptor = type.isArray && (type.isHandle || (place.view?.isBlock === true && isBuffer(cx, root)));
      const differs = (): boolean => isNonUniform(ir, ir.id(it.inst)) || isNonUniform(ir, it.id(i), 0);
      if (picksDescriptor && differs()) code = nonUniform(cx, code);
      if (picksDescriptor && type.count === 0) cx.require('EXT_nonuniform_qualifier');
    }
    [place, type] = [stepInto(cx, place, type, root, index, code), type.part(index ?? 0)];
  }
  return place;
}

/** Whether GLSL can only read or write it part by part. */
function isInParts({ view }: Code, type: Type): boolean {
  if (!view || type.count > MAX_SPREAD || type.count === 0 || type.depth > 8) return false;
  const isOpenArray = type.isArray && (view.scalar !== undefined || view.isUnsized === true);
  return view.isBlock === true || view.member !== undefined || isOpenArray;
}

/** Whether a load or a store may write its operands more than once. */
export function mayBeInParts(cx: Context, pointer: Id): boolean {
  const type = cx.pointeeOf(pointer);
  if (type.scalar || type.isHandle) return false;
  if (cx.typeOf(pointer).storage === StorageClass.PhysicalStorageBuffer) return cx.isReferencedAsBlock(type);
  const root = nearRootOf(cx.ir, pointer);
  if (cx.ir.opOf(root) !== Op.Variable || cx.ir.functionOf(cx.ir.def(root))) return false;
  return (
    builtInOf(cx, root) !== undefined ||
    (pointer === root && isPatchInput(cx, root)) ||
    (isDeclaredAsBlock(cx, root) && type.withoutArrays === cx.pointeeOf(root).withoutArrays)
  );
}

function partsOf(cx: Context, place: Code, type: Type, root: Id): Code[] {
  return Array.from({ length: type.count }, (_, index) => stepInto(cx, place, type, root, index, smallInteger(index)));
}

export function read(cx: Context, place: Code, type: Type, root: Id): Code {
  if (!place.view) return place;
  if (!isInParts(place, type)) return type.scalar ? cast(place, place.view.scalar, type.scalar, type) : place;
  return composite(
    cx,
    type,
    partsOf(cx, place, type, root).map((part, i) => read(cx, part, type.part(i), root)),
  );
}

export type Assignment = readonly [target: Code, value: Code];

export function write(cx: Context, place: Code, value: Code, type: Type, root: Id): Assignment[] {
  if (!isInParts(place, type)) return [[place, cast(value, type.scalar, place.view?.scalar, type)]];
  return partsOf(cx, place, type, root).flatMap((part, i) =>
    write(cx, part, partOf(cx, value, type, i), type.part(i), root),
  );
}

const HINTS = MemoryAccess.Aligned | MemoryAccess.Nontemporal;
const COHERENT = MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible | MemoryAccess.NonPrivatePointer;

/** Whether the declaration of the memory says all that the operands of an access do, from operand `at` on. */
export function isPlainAccess(it: Operation, at: number): boolean {
  const flags = it.id(at) & ~HINTS;
  if (flags === 0) return true;
  const isShared = it.typeAt(0).storage === StorageClass.Workgroup;
  const isVolatile = hasDecoration(it.ir, nearRootOf(it.ir, it.id(0)), Decoration.Volatile);
  return (flags & ~(isShared ? COHERENT : 0) & ~(isVolatile ? MemoryAccess.Volatile : 0)) === 0;
}

function load(it: Operation): Code | undefined {
  if (!isPlainAccess(it, 1)) return undefined;
  const place = it.place(0);
  return place.view ? read(it.cx, place, it.type, nearRootOf(it.ir, it.id(0))) : place;
}

function arrayLength(it: Operation): Code {
  const { cx } = it;
  const [index] = it.literals(1);
  const array = stepInto(
    cx,
    it.place(0),
    cx.pointeeOf(it.id(0)),
    nearRootOf(it.ir, it.id(0)),
    index,
    smallInteger(index),
  );
  return it.result(join([array, '.length()']).at(Precision.None), 'int');
}

export const MEMORY: readonly (readonly [Op, Writer])[] = [
  [Op.AccessChain, accessChain],
  [Op.InBoundsAccessChain, accessChain],
  [Op.Load, load],
  [Op.ArrayLength, arrayLength],
];
