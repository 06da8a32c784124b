import { hasDecoration } from '../../../ir/decorations';
import type { Id, Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { Decoration, Op } from '../../../spirv/generated/enums';
import type { Context } from '../module/context';
import { composite } from '../module/globals';
import { smallInteger } from '../module/numbers';
import type { Type } from '../module/types';
import { call, Code, owned, token } from '../text/code';
import { field, indexed, swizzle } from '../text/syntax';
import { isPlace, type Operation, type Writer } from './operation';

const UNDEFINED_LANE = 0xffffffff;
/** The most parts that are written out one by one, where GLSL cannot copy a whole. */
export const MAX_SPREAD = 256;

/** The part of a value at a fixed index. */
export function partOf(cx: Context, base: Code, type: Type, index: number): Code {
  if (type.isVector && index < type.count) return swizzle(base, [index]);
  if (type.op !== Op.TypeStruct || index >= type.count) return indexed(base, smallInteger(index));
  const member = cx.members(type)[index];
  const precision = cx.precision(member.type, member.decorations.has(Decoration.RelaxedPrecision));
  return field(base, token('member', member.name, member.def)).at(precision);
}

export function partAt(cx: Context, base: Code, type: Type, path: readonly number[]): Code {
  let [code, outer] = [base, type];
  for (const index of path) [code, outer] = [partOf(cx, code, outer, index), outer.part(index)];
  return code;
}

/** Neighbouring lanes of a result that come from one vector. */
export interface Stretch {
  readonly source: Id;
  readonly lanes: number[];
}

export function stretchesOfShuffle(cx: Context, first: Id, second: Id, picks: readonly number[]): Stretch[] {
  const size = cx.typeOf(first).count;
  const stretches: Stretch[] = [];
  for (const pick of picks) {
    const last = stretches.at(-1);
    const [source, lane] =
      pick === UNDEFINED_LANE ? [last?.source ?? first, 0] : pick < size ? [first, pick] : [second, pick - size];
    if (last?.source === source) last.lanes.push(lane);
    else stretches.push({ source, lanes: [lane] });
  }
  return stretches;
}

function lanesOf(cx: Context, vector: Code, { source, lanes }: Stretch): Code {
  const isWhole = lanes.length === cx.typeOf(source).count && lanes.every((lane, index) => lane === index);
  return isWhole ? vector : swizzle(vector, lanes);
}

export function isSpelledShuffle(cx: Context, type: Type, stretches: readonly Stretch[]): boolean {
  const fits = ({ source, lanes }: Stretch): boolean =>
    cx.typeOf(source).isVector && lanes.every((lane) => lane < cx.typeOf(source).count);
  return type.isVector && stretches.length > 0 && stretches.every(fits);
}

function shuffle(it: Operation): Code | undefined {
  const { cx, scope } = it;
  const stretches = stretchesOfShuffle(cx, it.id(0), it.id(1), it.literals(2));
  if (!isSpelledShuffle(cx, it.type, stretches)) return undefined;
  const parts = stretches.map((stretch) => lanesOf(cx, scope.code(stretch.source), stretch));
  return parts.length === 1 ? parts[0] : call(cx.typeCode(it.type), parts);
}

/** The vector of which a value is one lane, or 0. */
export function vectorBehind(cx: Context, value: Id): Id {
  const { ir } = cx;
  const def = ir.def(value);
  if (ir.op(def) !== Op.CompositeExtract || ir.argCount(def) !== 2) return 0 as Id;
  const { isVector, count } = cx.typeOf(ir.arg(def, 0));
  return (isVector && ir.literal(def, 1) < count ? ir.arg(def, 0) : 0) as Id;
}

export function isSplat(ir: Module, construct: Inst, type: Type): boolean {
  if (!type.isVector || ir.argCount(construct) !== type.count) return false;
  for (let i = 1; i < type.count; i++) if (ir.arg(construct, i) !== ir.arg(construct, 0)) return false;
  return true;
}

function construct(it: Operation): Code | undefined {
  const { cx, ir, scope, type } = it;
  if (!type.isVector)
    return type.count > 0 || type.isArray || type.op === Op.TypeStruct ? composite(cx, type, it.values()) : undefined;
  const parts: Code[] = [];
  for (let i = 0; i < it.count; i++) {
    const def = ir.def(it.id(i));
    if (!scope.isAbsorbed(def)) {
      parts.push(it.value(i));
      continue;
    }
    const stretch = { source: ir.arg(def, 0), lanes: [ir.literal(def, 1)] };
    while (scope.isAbsorbed(ir.def(it.id(i + 1))) && vectorBehind(cx, it.id(i + 1)) === stretch.source)
      stretch.lanes.push(ir.literal(ir.def(it.id(++i)), 1));
    const lanes = lanesOf(cx, scope.code(stretch.source), stretch);
    parts.push(lanes.form === 'swizzle' && !lanes.inst ? owned(lanes, def) : lanes);
  }
  if (parts.length === 1) return parts[0];
  return isSplat(ir, it.inst, type) ? composite(cx, type, parts) : call(cx.typeCode(type), parts);
}

/** A value as another type of the same shape. */
function converted(cx: Context, value: Code, from: Type, to: Type, budget: { left: number }): Code | undefined {
  if (cx.typeCode(from).text === cx.typeCode(to).text) return value;
  if (to.count === 0 || to.count !== from.count || (budget.left -= to.count) < 0) return undefined;
  const parts = Array.from({ length: to.count }, (_, i) =>
    converted(cx, partOf(cx, value, from, i), from.part(i), to.part(i), budget),
  );
  return parts.every((part) => part !== undefined) ? composite(cx, to, parts) : undefined;
}

export function nonUniform(cx: Context, code: Code): Code {
  cx.require('EXT_nonuniform_qualifier');
  return code.form === 'nonuniform' ? code : call('nonuniformEXT', [code]).madeOf('nonuniform', code);
}

function copy(it: Operation): Code {
  const id = it.ir.id(it.inst);
  if (isPlace(it.cx, id)) return it.place(0);
  return hasDecoration(it.ir, id, Decoration.NonUniform) ? nonUniform(it.cx, it.value(0)) : it.value(0);
}

export const COMPOSITES: readonly (readonly [Op, Writer])[] = [
  [Op.CompositeExtract, (it) => partAt(it.cx, it.value(0), it.typeAt(0), it.literals(1))],
  [Op.VectorExtractDynamic, (it) => indexed(it.value(0), it.amount(1))],
  [Op.VectorShuffle, shuffle],
  [Op.CompositeConstruct, construct],
  [
    Op.CompositeConstructReplicateEXT,
    (it) => {
      const { count } = it.type;
      return count > 0 && count <= MAX_SPREAD
        ? composite(it.cx, it.type, new Array<Code>(count).fill(it.value(0)))
        : undefined;
    },
  ],
  [Op.CopyObject, copy],
  [Op.CopyLogical, (it) => converted(it.cx, it.value(0), it.typeAt(0), it.type, { left: 4 * MAX_SPREAD })],
];
