// A value is a list of atoms, so most of these write no code.
import { transpose } from '../../../../semantics/operations/geometry';
import { Op } from '../../../../spirv/generated/enums';
import type { Site } from '../../../interpreter/state/site';
import { offsetOf, partLayoutOf } from '../../../shader/layout';
import type { DataType } from '../../../shader/types';
import { NotCompiled, ZERO } from '../code/code';
import type { Context, Translate, TranslateTable, Value } from './context';
import { columnsOf } from './geometry';

function startOf(cx: Context, whole: DataType, path: readonly number[]): number {
  let [layout, start] = [cx.slotsOf(whole), 0];
  for (const index of path) {
    if (!(index < layout.type.count!)) throw new NotCompiled('it names a part that a composite lacks');
    start += offsetOf(layout, index);
    layout = partLayoutOf(layout, index);
  }
  return start;
}

const extract: Translate = (site, cx) => {
  const start = startOf(cx, site.typeAt(0), site.literals(1));
  return cx.operand(site, 0).slice(start, start + cx.formOf(site.type).leaves.length);
};

const insert: Translate = (site, cx) => {
  const [part, whole] = cx.operands(site);
  const start = startOf(cx, site.type, site.literals(2));
  cx.code.charge(whole.length);
  return whole.slice(0, start).concat(part, whole.slice(start + part.length));
};

const shuffle: Translate = (site, cx) => {
  const components = cx.operands(site).flat();
  return site.literals(2).map((pick) => components.at(pick) ?? ZERO[cx.kindOf(site.type.parts[0])]);
};

const extractDynamic: Translate = (site, cx) => {
  const [index, kind] = [cx.indexAt(site, 1), cx.kindOf(site.type)];
  const choices = cx.operand(site, 0).map((atom, i) => `${index}===${i}?${atom}:`);
  return [cx.code.let(kind, choices.join('') + ZERO[kind])];
};

const insertDynamic: Translate = (site, cx) => {
  const [index, [part], kind] = [cx.indexAt(site, 2), cx.operand(site, 1), cx.kindOf(site.typeAt(1))];
  return cx.operand(site, 0).map((atom, i) => cx.code.let(kind, `${index}===${i}?${part}:${atom}`));
};

const select: Translate = (site, cx) => {
  const [conditions, a, b] = cx.operands(site);
  return cx
    .formOf(site.type)
    .leaves.map(({ kind }, i) => cx.code.let(kind, `${conditions[conditions.length > 1 ? i : 0]}?${a[i]}:${b[i]}`));
};

function copy(site: Site, cx: Context): Value {
  const address = cx.addresses.get(site.id(0));
  if (!address) return cx.operand(site, 0);
  cx.addresses.set(site.ir.id(site.inst), address);
  return [];
}

export const COMPOSITES: TranslateTable = [
  ...[Op.CopyObject, Op.CopyLogical, Op.ExpectKHR, Op.ArithmeticFenceEXT, Op.FreezeKHR].map(
    (op) => [op, copy] as const,
  ),
  [Op.Undef, (site, cx) => cx.formOf(site.type).leaves.map(({ kind }) => ZERO[kind])],
  [Op.CompositeExtract, extract],
  [Op.CompositeInsert, insert],
  [Op.CompositeConstruct, (site, cx) => cx.operands(site).flat()],
  [
    Op.CompositeConstructReplicateEXT,
    (site, cx) => new Array<Value>(site.type.count!).fill(cx.operand(site, 0)).flat(),
  ],
  [Op.VectorShuffle, shuffle],
  [Op.VectorExtractDynamic, extractDynamic],
  [Op.VectorInsertDynamic, insertDynamic],
  [Op.Transpose, (site, cx) => transpose(columnsOf(cx.operand(site, 0), site.typeAt(0).count!)).flat()],
  [Op.Select, select],
];
