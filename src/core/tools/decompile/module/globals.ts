// How the text refers to what is declared outside functions.
import { decorationValue, hasDecoration, isBlock } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { BuiltIn, Decoration, ExecutionModel, Op, StorageClass } from '../../../spirv/generated/enums';
import { isFixedConstant } from '../../../spirv/opcodes';
import { call, Code, token, type Scalar } from '../text/code';
import { arrayHolding, builtInVariable, MEDIUM_BUILT_INS } from './built-ins';
import { isReference, type Context } from './context';
import { floatLiteral, integerLiteral, stringLiteral } from './numbers';
import type { Member } from './structs';
import { numericName, type Type } from './types';

/** A constant array or struct with more numbers than this is declared once, under a name. */
const MAX_INLINE_SIZE = 4;

export function globalCode(cx: Context, id: Id): Code {
  let code = cx.codes.get(id);
  if (!code) cx.codes.set(id, (code = spell(cx, id)));
  return code;
}

function spell(cx: Context, id: Id): Code {
  const { ir } = cx;
  const def = ir.def(id);
  const op = ir.op(def);
  if (op === Op.Variable) return variableCode(cx, id);
  if (op === Op.String) return stringLiteral(ir.string(def, 0), def);
  if (op === Op.Function) return token('function', cx.name(id), def);
  if (cx.type(id).id) return cx.typeCode(cx.type(id));
  if (isFixedConstant(op) && isInline(cx, id)) return constantCode(cx, id);
  if (decorationValue(ir, id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize) {
    const size = token('builtin', 'gl_WorkGroupSize', def);
    return cx.typeOf(id).scalar === 'int' ? call('ivec3', [size]) : size;
  }
  return token('name', cx.name(id), def).at(cx.precision(cx.typeOf(id), cx.isRelaxed(id)));
}

/** Whether a constant is written out where it is used. */
export function isInline(cx: Context, constant: Id): boolean {
  const { ir } = cx;
  const type = cx.typeOf(constant);
  const op = ir.opOf(constant);
  if (op === Op.Constant || op === Op.ConstantTrue || op === Op.ConstantFalse) return true;
  const isSmall = type.depth <= 3 && type.count > 0 && type.count <= MAX_INLINE_SIZE;
  // The parts are of a simpler type, unless the module is broken. So writing them out ends.
  const isSound = op === Op.ConstantNull || ir.idArgs(ir.def(constant)).every((id) => cx.typeOf(id).depth < type.depth);
  return (
    isSound &&
    (type.scalar !== undefined || isReference(type) || (isSmall && !type.isArray && type.members.every(isNumeric)))
  );
}

function isNumeric({ scalar }: Type): boolean {
  return scalar !== undefined;
}

export interface LiteralOptions {
  /** For integers, the signedness to write them in. */
  readonly scalar?: Scalar;
  readonly isInFull?: boolean;
}

/** The value of a constant, or the default of a specialization constant. */
export function constantCode(cx: Context, id: Id, options: LiteralOptions = {}): Code {
  const { ir } = cx;
  const def = ir.def(id);
  const type = cx.typeOf(id);
  const scalar = options.scalar ?? type.scalar;
  switch (ir.op(def)) {
    case Op.ConstantTrue:
    case Op.SpecConstantTrue:
      return token('keyword', 'true', def);
    case Op.ConstantFalse:
    case Op.SpecConstantFalse:
      return token('keyword', 'false', def);
    case Op.Constant:
    case Op.SpecConstant: {
      const [low, high] = [ir.literal(def, 0), ir.argCount(def) > 1 ? ir.literal(def, 1) : 0];
      if (!scalar || scalar === 'bool') return call('__OpConstant', [cx.typeCode(type), ...ir.args(def).map(String)]);
      return scalar === 'float'
        ? floatLiteral(low, high, type.width, def, options.isInFull)
        : integerLiteral(low, high, scalar, type.width, def);
    }
    case Op.ConstantNull:
      return zeroCode(cx, type, def, scalar);
    default: {
      const isRespelled = type.isVector && (options.scalar !== undefined || options.isInFull === true);
      const parts = ir.args(def).map((part) => {
        if (isRespelled && isFixedConstant(ir.opOf(part))) return constantCode(cx, part, options);
        return globalCode(cx, part);
      });
      const isReplicated = ir.op(def) >= Op.ConstantCompositeReplicateEXT && parts.length === 1;
      const all = isReplicated && type.count < 2 ** 16 ? new Array<Code>(type.count).fill(parts[0]) : parts;
      const code = composite(cx, type, all, scalar);
      code.def = def;
      return code;
    }
  }
}

export function composite(cx: Context, type: Type, parts: readonly Code[], scalar = type.scalar): Code {
  const name =
    type.isVector && scalar !== type.scalar ? numericName(scalar!, type.width, type.count) : cx.typeCode(type);
  // GLSL has no empty struct, so such a one is given a member.
  if (type.op === Op.TypeStruct && type.count === 0) return call(name, ['0']);
  const [first] = parts;
  const isSplat = type.isVector && parts.length === type.count && parts.every(({ text }) => text === first.text);
  return isSplat ? call(name, [first]).madeOf('splat', first) : call(name, parts);
}

export function zeroCode(cx: Context, type: Type, def: Inst, scalar = type.scalar): Code {
  let code: Code;
  if (isReference(type)) code = call(cx.typeCode(type), ['uvec2(0u)']);
  else if (type.isArray) code = composite(cx, type, new Array<Code>(type.count).fill(zeroCode(cx, type.element!, def)));
  else if (!scalar)
    code = composite(
      cx,
      type,
      type.members.map((member) => zeroCode(cx, member, def)),
    );
  else {
    const number =
      scalar === 'float' ? floatLiteral(0, 0, type.width, def) : integerLiteral(0, 0, scalar, type.width, def);
    const one = scalar === 'bool' ? token('keyword', 'false', def) : number;
    if (type.isVector) code = composite(cx, type, new Array<Code>(type.count).fill(one), scalar);
    else code = type.count > 1 ? call(cx.typeCode(type), [one]) : one;
  }
  code.def = def;
  return code;
}

/** The built-in of a variable, or the first among the members of its block. */
export function builtInOf(cx: Context, variable: Id): BuiltIn | undefined {
  const block = cx.pointeeOf(variable).withoutArrays;
  const ofMember = block.count > 0 && block.op === Op.TypeStruct ? cx.members(block)[0].decorations : undefined;
  return decorationValue(cx.ir, variable, Decoration.BuiltIn) ?? ofMember?.get(Decoration.BuiltIn)?.[0];
}

const BLOCK_STORAGE = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PushConstant,
  StorageClass.ShaderRecordBufferKHR,
];

const INTERFACE_DECORATIONS = [
  Decoration.Location,
  Decoration.Flat,
  Decoration.NoPerspective,
  Decoration.Centroid,
  Decoration.Sample,
  Decoration.Patch,
  Decoration.Invariant,
];

export function isBuffer(cx: Context, variable: Id): boolean {
  return BLOCK_STORAGE.includes(cx.typeOf(variable).storage ?? StorageClass.Function);
}

export function isDeclaredAsBlock(cx: Context, variable: Id): boolean {
  const { op, id } = cx.pointeeOf(variable).withoutArrays;
  const { storage } = cx.typeOf(variable);
  const mayBe = storage === StorageClass.Input || storage === StorageClass.Output || storage === StorageClass.Workgroup;
  if (op !== Op.TypeStruct || isBuffer(cx, variable)) return op === Op.TypeStruct;
  // The members of a struct can have no qualifiers.
  const isQualified = ({ decorations }: Member): boolean => INTERFACE_DECORATIONS.some((each) => decorations.has(each));
  return (
    mayBe && (isBlock(cx.ir, id) || (storage !== StorageClass.Workgroup && cx.members(cx.type(id)).some(isQualified)))
  );
}

/** An input of a tessellation stage that has an element for each vertex. */
export function isPatchInput(cx: Context, variable: Id): boolean {
  const model = cx.entry?.model;
  const isTessellation =
    model === ExecutionModel.TessellationControl || model === ExecutionModel.TessellationEvaluation;
  return isTessellation && cx.typeOf(variable).storage === StorageClass.Input && isForEachVertex(cx, variable);
}

/** For an input or an output of a tessellation stage. */
export function isForEachVertex(cx: Context, variable: Id): boolean {
  const type = cx.pointeeOf(variable);
  const isOfPatch =
    type.withoutArrays.op === Op.TypeStruct &&
    cx.members(type.withoutArrays).some(({ decorations }) => decorations.has(Decoration.Patch));
  const isLevel = [BuiltIn.TessLevelInner, BuiltIn.TessLevelOuter].includes(
    builtInOf(cx, variable) ?? BuiltIn.Position,
  );
  return type.isArray && !isOfPatch && !isLevel && !hasDecoration(cx.ir, variable, Decoration.Patch);
}

function variableCode(cx: Context, variable: Id): Code {
  const def = cx.ir.def(variable);
  const type = cx.pointeeOf(variable);
  const builtIn = builtInOf(cx, variable);
  if (builtIn === undefined) {
    const code = token('name', cx.name(variable), def).at(cx.precision(type, cx.isRelaxed(variable)));
    if (isDeclaredAsBlock(cx, variable))
      code.view = { isBlock: true, isAnonymous: cx.memberNames(variable) !== undefined };
    if (isPatchInput(cx, variable)) code.view = { ...code.view, isUnsized: true };
    return code;
  }
  const { storage } = cx.typeOf(variable);
  const array = type.isArray ? arrayHolding(builtIn, storage, cx.entry?.model) : undefined;
  const own = builtInCode(cx, builtIn, storage, def).at(cx.precision(type, MEDIUM_BUILT_INS.includes(builtIn)));
  const isStruct = type.withoutArrays.op === Op.TypeStruct;
  if (!isStruct && !array) return own;
  const code = token('builtin', array ?? (storage === StorageClass.Input ? 'gl_in' : 'gl_PerVertex'), def);
  code.view = isStruct ? { isBlock: true, isAnonymous: !type.isArray } : { member: own };
  return code;
}

export function builtInCode(cx: Context, builtIn: BuiltIn, storage: StorageClass | undefined, def: Inst): Code {
  const { name, scalar } = builtInVariable(builtIn, storage, cx.entry?.model);
  const code = token(name.startsWith('__') ? 'intrinsic' : 'builtin', name, def);
  code.view = scalar && { scalar };
  return code;
}
