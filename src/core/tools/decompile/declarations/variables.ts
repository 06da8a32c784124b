import { integerValue } from '../../../ir/constants';
import { hasDecoration } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import { BuiltIn, Decoration, ExecutionModel, Kind, Op, StorageClass } from '../../../spirv/generated/enums';
import { enumerantName } from '../../../spirv/grammar';
import { payloadLocation } from '../expressions/functions';
import { declaredType } from '../expressions/images';
import { stepInto, write } from '../expressions/memory';
import { builtInVariable } from '../module/built-ins';
import type { Context } from '../module/context';
import {
  builtInCode,
  builtInOf,
  globalCode,
  isBuffer,
  isDeclaredAsBlock,
  isForEachVertex,
  isPatchInput,
} from '../module/globals';
import type { Type } from '../module/types';
import { join, token, type Code } from '../text/code';
import { Line } from '../text/part';
import { indexed } from '../text/syntax';
import { blockLines, braced, precisionWords } from './blocks';
import {
  decorationsOn,
  imageFormatOf,
  isStorageImage,
  memoryWords,
  qualifiersOf,
  qualifierText,
  type Decorations,
} from './qualifiers';

const STORAGE_WORDS = new Map([
  [StorageClass.UniformConstant, 'uniform'],
  [StorageClass.Uniform, 'uniform'],
  [StorageClass.PushConstant, 'uniform'],
  [StorageClass.StorageBuffer, 'buffer'],
  [StorageClass.ShaderRecordBufferKHR, 'buffer'],
  [StorageClass.Input, 'in'],
  [StorageClass.Output, 'out'],
  [StorageClass.Workgroup, 'shared'],
  [StorageClass.Private, ''],
  [StorageClass.RayPayloadKHR, 'rayPayloadEXT'],
  [StorageClass.IncomingRayPayloadKHR, 'rayPayloadInEXT'],
  [StorageClass.HitAttributeKHR, 'hitAttributeEXT'],
  [StorageClass.CallableDataKHR, 'callableDataEXT'],
  [StorageClass.IncomingCallableDataKHR, 'callableDataInEXT'],
  [StorageClass.TaskPayloadWorkgroupEXT, 'taskPayloadSharedEXT'],
]);

/** `blockName` gives each block a name of its own. */
export function variableLines(cx: Context, inst: Inst, blockName: (block: Type, variable: Id) => string): Line[] {
  const { ir } = cx;
  const id = ir.id(inst);
  const storage: StorageClass = ir.literal(inst, 0);
  const type = cx.pointeeOf(id);
  const decorations = decorationsOn(cx, id);
  if (builtInOf(cx, id) !== undefined) return builtInLines(cx, inst, decorations);
  const qualifiers = qualifiersOf(cx, decorations);
  const inner = type.withoutArrays;
  const word =
    hasDecoration(ir, inner.id, Decoration.BufferBlock) && isBuffer(cx, id)
      ? 'buffer'
      : (STORAGE_WORDS.get(storage) ?? `__${enumerantName(Kind.StorageClass, storage)}`);
  if (word === 'buffer' || isStorageImage(cx, type)) qualifiers.words.push(...memoryWords(decorations));
  if (storage === StorageClass.PushConstant) qualifiers.layout.push('push_constant');
  if (storage === StorageClass.ShaderRecordBufferKHR) qualifiers.layout.push('shaderRecordEXT');
  if (storage === StorageClass.Output && decorations.has(Decoration.Offset))
    qualifiers.layout.push(`xfb_offset = ${decorations.get(Decoration.Offset)![0]}`);
  const location = payloadLocation(cx, id);
  if (location !== undefined) qualifiers.layout.splice(0, Infinity, `location = ${location}`);
  if (type.op === Op.TypeRuntimeArray) cx.require('EXT_nonuniform_qualifier');
  if (decorations.has(Decoration.Volatile) && word === 'shared') qualifiers.layout.push('__Volatile');
  const name = token('name', cx.name(id), inst);
  const lengths = isPatchInput(cx, id) ? ['[]', ...cx.lengths(type.element!)] : cx.lengths(type);

  if (isDeclaredAsBlock(cx, id)) {
    const memberNames = cx.memberNames(id);
    const isLaidOut = isBuffer(cx, id) || storage === StorageClass.Workgroup;
    if (storage === StorageClass.Workgroup) cx.require('EXT_shared_memory_block');
    return blockLines(cx, {
      members: cx.members(inner),
      inst,
      qualifiers,
      storage: word,
      name: token('type', blockName(inner, id), ir.def(inner.id)),
      instance: memberNames ? [] : [' ', name, ...lengths],
      memberNames,
      packing: isLaidOut ? (storage === StorageClass.Uniform && word === 'uniform' ? 'std140' : 'std430') : undefined,
    });
  }
  const format = imageFormatOf(cx, type);
  if (isStorageImage(cx, type) && format.length === 0 && !decorations.has(Decoration.NonReadable))
    cx.require('EXT_shader_image_load_formatted');
  qualifiers.layout.push(...format);
  qualifiers.words.push(...(word ? [word] : []), ...precisionWords(cx, type, cx.isRelaxed(id)));
  const declarator = join([declaredType(cx, id, type), ' ', name, ...lengths]);
  return [new Line(join([qualifierText(qualifiers), declarator, ...initializerOf(cx, inst), ';']), inst)];
}

function initializerOf(cx: Context, variable: Inst): (Code | string)[] {
  const { ir } = cx;
  if (ir.argCount(variable) < 2 || ir.literal(variable, 0) === StorageClass.Output) return [];
  if (ir.literal(variable, 0) !== StorageClass.Workgroup) return [' = ', globalCode(cx, ir.arg(variable, 1))];
  cx.require('EXT_null_initializer');
  return [' = {}'];
}

/** GLSL lets no output have an initializer, so `main` starts with these. */
export function startupAssignments(cx: Context): [Inst, Code, Code][] {
  const { ir } = cx;
  return (cx.entry?.interface ?? []).flatMap((id) => {
    const def = ir.def(id);
    if (ir.op(def) !== Op.Variable || ir.argCount(def) < 2 || ir.literal(def, 0) !== StorageClass.Output) return [];
    let [place, value, type] = [globalCode(cx, id), globalCode(cx, ir.arg(def, 1)), cx.pointeeOf(id)];
    if (cx.entry!.model === ExecutionModel.TessellationControl && isForEachVertex(cx, id)) {
      // An invocation may write only its own vertex.
      const own = join(['gl_InvocationID']);
      [place, value, type] = [stepInto(cx, place, type, id, undefined, own), indexed(value, own), type.element!];
    }
    const assignments = write(cx, place, value, type, id);
    return assignments.map(([target, value]): [Inst, Code, Code] => [def, target, value]);
  });
}

/** Whether some access may reach a member of a block of built-ins. */
function isReached(cx: Context, variable: Id, member: number): boolean {
  const { ir } = cx;
  const at = cx.pointeeOf(variable).isArray ? 2 : 1;
  const misses = (user: Inst): boolean =>
    !ir.functionOf(user) ||
    (ir.op(user) === Op.AccessChain && ir.argCount(user) > at && integerValue(ir, ir.arg(user, at)) !== member);
  return ir.argCount(ir.def(variable)) > 1 || ir.hasUsers(variable, (user) => !misses(user));
}

/** A built-in needs no declaration, unless it is invariant or an array whose length the shader chooses. */
function builtInLines(cx: Context, inst: Inst, ofVariable: Decorations): Line[] {
  const { ir } = cx;
  const id = ir.id(inst);
  const storage: StorageClass = ir.literal(inst, 0);
  const type = cx.pointeeOf(id);
  const isPerVertex =
    type.isArray && (type.element!.op === Op.TypeStruct || globalCode(cx, id).view?.member !== undefined);
  const inner = isPerVertex ? type.element! : type;
  const parts =
    inner.op === Op.TypeStruct
      ? cx.members(inner).filter((_, index) => isReached(cx, id, index))
      : [{ type: inner, decorations: ofVariable }];
  const word = storage === StorageClass.Input ? 'in ' : 'out ';
  const lines: Line[] = [];
  let isSized = false as boolean;
  const members = parts.map(({ type: own, decorations }) => {
    const builtIn: BuiltIn = decorations.get(Decoration.BuiltIn)?.[0] ?? BuiltIn.Position;
    const { extension } = builtInVariable(builtIn, storage, cx.entry?.model);
    const name = builtInCode(cx, builtIn, storage, inst);
    const isDistance = builtIn === BuiltIn.ClipDistance || builtIn === BuiltIn.CullDistance;
    const isInvariant = decorations.has(Decoration.Invariant) && storage === StorageClass.Output;
    if (extension) cx.require(extension);
    isSized ||= isDistance || isInvariant;
    if (!isPerVertex && isDistance) lines.push(new Line(join([word, cx.declarator(own, name), ';']), inst));
    if (!isPerVertex && isInvariant) lines.push(new Line(join(['invariant ', name, ';']), inst));
    return new Line(join([isInvariant ? 'invariant ' : '', cx.declarator(own, name), ';']), inst, 1);
  });
  if (!isPerVertex || !isSized || inner.op !== Op.TypeStruct) return lines;
  const array = globalCode(cx, id);
  return braced(
    [word, array.text.startsWith('gl_Mesh') ? 'gl_MeshPerVertexEXT' : 'gl_PerVertex'],
    members,
    [' ', array, '[]'],
    inst,
  );
}
