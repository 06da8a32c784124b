import { hasCapability } from '../../../ir/capabilities';
import { isBlock } from '../../../ir/decorations';
import { NO_INST, type Id, type Inst } from '../../../ir/handles';
import { Section } from '../../../ir/sections';
import { Capability, ExecutionModel, Kind, MemoryModel, Op } from '../../../spirv/generated/enums';
import { enumerantName } from '../../../spirv/grammar';
import { isVariable } from '../../../spirv/opcodes';
import { expressionFor } from '../expressions/expression';
import { Behaviour } from '../module/behaviour';
import { isReference, type Context } from '../module/context';
import { builtInOf, isDeclaredAsBlock } from '../module/globals';
import { Namespace, wantedName } from '../module/names';
import { stringLiteral } from '../module/numbers';
import type { Type } from '../module/types';
import { comment, join } from '../text/code';
import { blankLine, directive, disabled, Line, type StandIns } from '../text/part';
import { referenceLines, structLines } from './blocks';
import { constantDeclaration, globalScope } from './constants';
import { modeLines } from './modes';
import { variableLines } from './variables';

export const OTHER_ENTRY_POINT = 'only for another entry point';

/** The lines that come before the extensions. */
export function openingLines(cx: Context): Line[] {
  const { ir, entry } = cx;
  const lines = [directive('#version 460', ir.section(Section.MemoryModel).at(0))];
  if (!entry) return lines;
  const stage = enumerantName(Kind.ExecutionModel, entry.model);
  return [
    new Line(comment(`// ${stage}${entry.name === 'main' ? '' : ` ${stringLiteral(entry.name).text}`}`), entry.inst),
    ...lines,
  ];
}

function requireForModule(cx: Context): void {
  const model = cx.entry?.model ?? ExecutionModel.Vertex;
  if (model >= ExecutionModel.RayGenerationKHR && model <= ExecutionModel.CallableKHR) cx.require('EXT_ray_tracing');
  else if (model === ExecutionModel.TaskEXT || model === ExecutionModel.MeshEXT) cx.require('EXT_mesh_shader');
  if (hasCapability(cx.ir, Capability.RayQueryKHR)) cx.require('EXT_ray_query');
  if (!cx.ir.section(Section.MemoryModel).some((inst) => cx.ir.literal(inst, 1) === MemoryModel.Vulkan)) return;
  cx.require('KHR_memory_scope_semantics');
  cx.need(directive('#pragma use_vulkan_memory_model').code);
}

function requireForType(cx: Context, type: Type): void {
  if (type.scalar && type.width !== 32 && type.keyword !== 'double' && type.count === 1)
    cx.require('EXT_shader_explicit_arithmetic_types');
  if (type.op === Op.TypeImage && type.element!.width === 64) cx.require('EXT_shader_image_int64');
  if (type.op === Op.TypeHitObjectNV) cx.require('NV_shader_invocation_reorder');
  if (!isReference(type)) return;
  cx.require('EXT_buffer_reference');
  cx.require('EXT_buffer_reference_uvec2');
}

/** Whether the text names a struct as the type of something, and not only as the members of a block. */
function isValueType(cx: Context, struct: Type): boolean {
  const { ir } = cx;
  if (!isBlock(ir, struct.id)) return true;
  if (struct.members.at(-1)?.op === Op.TypeRuntimeArray) return false;
  const holders = new Set([struct.id]);
  const isOnlyBlock = (user: Inst): boolean => {
    const [op, id] = [ir.op(user), ir.id(user)];
    if (op === Op.TypeArray || op === Op.TypeRuntimeArray || (op === Op.TypePointer && !isReference(cx.type(id))))
      holders.add(id);
    else if (op === Op.Variable) return isDeclaredAsBlock(cx, id) && !ir.functionOf(user);
    else return op === Op.AccessChain || op === Op.InBoundsAccessChain || op === Op.TypePointer || op === Op.CopyObject;
    return true;
  };
  for (const id of holders) if (ir.hasUsers(id, (user) => !isOnlyBlock(user))) return true;
  return false;
}

export interface Declarations {
  readonly lines: Line[];
  readonly standIns: StandIns;
}

/** All that stands outside functions, but for the opening lines. */
export function writeDeclarations(cx: Context, insts: readonly Inst[]): Declarations {
  const { ir } = cx;
  const ofMain = cx.functionsOfMain;
  const [blockNames, namedTypes] = [new Namespace(cx.namespace), new Set<Type>()];
  const blockName = (block: Type, variable: Id): string => {
    const isFirst = !namedTypes.has(block);
    namedTypes.add(block);
    return isFirst
      ? cx.name(block.id)
      : blockNames.claim(wantedName(ir, block.id, cx.options) || cx.name(block.id), variable);
  };
  const isForOthers = (id: Id): boolean => {
    if (!ofMain || cx.entry!.interface.includes(id) || ir.hasUsers(id, (user) => ofMain.has(ir.functionOf(user))))
      return false;
    return ir.isUsed(id);
  };
  const forwarded = new Set<Type>();
  const linesOf = (inst: Inst): Line[] => {
    const [op, id] = [ir.op(inst), ir.id(inst)];
    const type = cx.original(cx.type(op === Op.TypeForwardPointer ? ir.arg(inst, 0) : id));
    if (op === Op.TypeForwardPointer) {
      const isNew = isReference(type) && !forwarded.has(type);
      forwarded.add(type);
      return isNew ? [new Line(join(['layout(buffer_reference) buffer ', cx.typeCode(type), ';']), inst)] : [];
    }
    if (type.id) {
      requireForType(cx, type);
      if (type.id !== id) return [];
      forwarded.add(type);
      if (isReference(type)) return referenceLines(cx, type);
      const isStruct =
        op === Op.TypeStruct && isValueType(cx, type) && !(type.members.at(-1)?.op === Op.TypeRuntimeArray);
      if (isStruct) namedTypes.add(type);
      return isStruct ? structLines(cx, type) : [];
    }
    if (op === Op.Variable) {
      if (!isForOthers(id)) return variableLines(cx, inst, blockName);
      return builtInOf(cx, id) === undefined ? disabled(variableLines(cx, inst, blockName), OTHER_ENTRY_POINT) : [];
    }
    if (cx.behaviourOf(inst) === Behaviour.Silent) return [];
    const isValue = ir.type(inst) !== 0 && ir.opOf(ir.type(inst)) !== Op.TypeVoid && !isVariable(op);
    const code = isValue ? constantDeclaration(cx, inst) : join([comment('// '), expressionFor(globalScope(cx), inst)]);
    return code ? [new Line(code, inst)] : [];
  };

  requireForModule(cx);
  const groups = [modeLines(cx), ...[...cx.globals, ...ir.betweenFunctions()].map(linesOf)].filter(
    (group) => group.length > 0,
  );
  const lines = groups.flatMap((group, index) =>
    index === 0 || group.length > 1 || groups[index - 1].length > 1 ? [blankLine(), ...group] : group,
  );
  return { lines, standIns: standInsOf(cx, insts) };
}

/** A name or a decoration is shown where its target is. */
function standInsOf(cx: Context, insts: readonly Inst[]): StandIns {
  const { ir } = cx;
  const standIns: Inst[] = [];
  const first = ir.section(Section.MemoryModel).at(0) ?? NO_INST;
  for (const inst of insts) {
    const isAnnotation = !ir.id(inst) && ir.argCount(inst) > 0 && ir.isIdArg(inst, 0);
    const target = isAnnotation ? ir.def(ir.arg(inst, 0)) : first;
    if (isAnnotation || !ir.id(inst)) standIns.push(inst, ir.functionOf(target) ? first : target);
  }
  return [standIns];
}
