import { nullOf } from '../../semantics/values/values';
import type { Id, Inst } from '../../ir/handles';
import { elementCountOf, elementTypeOf, typeAtPath } from '../../ir/types';
import { MAX_INSTRUCTION_WORDS } from '../../base/limits';
import { Op } from '../../spirv/generated/enums';
import { startsWith, type Path } from '../insert-chains';
import type { Matcher } from '../matcher';
import { expression, type Expression, type Outcome, type Simplification, type Term } from '../simplification';
import { partsOf, undefOf } from './extracts';

/** Up to this many parts, listing them all again for each insert costs little. */
const SMALL_COMPOSITE = 32;

function insertInto(type: Id, object: Term, composite: Term, path: Path): Expression {
  return expression(Op.CompositeInsert, type, object, composite, ...path);
}

function endsChain({ ir }: Matcher, insert: Inst): boolean {
  const id = ir.id(insert);
  return !ir.users(id).some((user) => ir.op(user) === Op.CompositeInsert && ir.arg(user, 1) === id);
}

/** The inserts that end in `last` and write whole parts of the composite at `prefix`, and the value before them. */
function gatherParts(
  m: Matcher,
  last: Inst,
  prefix: Path,
  count: number,
): { parts: Map<number, Id>; base: Id; isOwned: boolean } {
  const { ir } = m;
  const parts = new Map<number, Id>();
  let isOwned = true;
  let insert = last;
  for (let budget = 2 * count; ; budget--) {
    const index = ir.literal(insert, 2 + prefix.length);
    if (!parts.has(index)) parts.set(index, ir.arg(insert, 0));
    const base = ir.arg(insert, 1);
    // Many chains may share one long start, and must not each walk it.
    const mayWalk = count <= SMALL_COMPOSITE || ir.hasOneUse(base);
    const earlier = parts.size < count && budget > 0 && mayWalk && m.def(base, Op.CompositeInsert);
    if (!earlier || ir.argCount(earlier) !== ir.argCount(last) || !startsWith(ir.args(earlier, 2), prefix))
      return { parts, base, isOwned };
    isOwned &&= ir.hasOneUse(base);
    insert = earlier;
  }
}

/** How to name each part of a composite without reading it, if that can be done. */
function knownParts(m: Matcher, composite: Id): ((index: number) => Term) | undefined {
  const { ir, folder } = m;
  const listing = partsOf(m, composite);
  if (listing) return (index) => ir.arg(listing, index);
  const type = ir.typeOf(composite);
  if (!folder.canDeclare(type)) return undefined;
  if (ir.opOf(composite) === Op.Undef) return (index) => undefOf(elementTypeOf(ir, type, index));
  if (ir.opOf(composite) !== Op.ConstantNull) return undefined;
  return (index) => {
    const partType = elementTypeOf(ir, type, index);
    return { type: partType, value: nullOf(folder.types.of(partType)!) };
  };
}

function chainToConstruct(m: Matcher, inst: Inst): Outcome {
  const { ir } = m;
  const prefix = ir.args(inst, 2).slice(0, -1);
  const type = typeAtPath(ir, ir.type(inst), prefix);
  const count = elementCountOf(ir, type);
  if (!count || count + 3 > MAX_INSTRUCTION_WORDS || (count > SMALL_COMPOSITE && !endsChain(m, inst))) return undefined;
  const { parts, base, isOwned } = gatherParts(m, inst, prefix, count);
  const construct = (rest?: (index: number) => Term): Expression => ({
    op: Op.CompositeConstruct,
    type,
    args: Array.from({ length: count }, (_, index) => parts.get(index) ?? rest!(index)),
  });
  if (prefix.length > 0)
    return parts.size === count && count > 1 && isOwned
      ? insertInto(ir.type(inst), construct(), base, prefix)
      : undefined;
  if (parts.size === count) return construct();
  // Listing the other parts pays only if an instruction goes away, and if they are not the great majority.
  const savesOne = parts.size > 1 || (ir.opOf(base) === Op.CompositeConstruct && ir.hasOneUse(base));
  const isWorthwhile = isOwned && savesOne && count <= Math.max(SMALL_COMPOSITE, 4 * parts.size);
  const rest = isWorthwhile ? knownParts(m, base) : undefined;
  return rest && construct(rest);
}

/** Whether `part` was extracted from `composite` at `path`. */
function isPartOf(m: Matcher, part: Id, composite: Id, path: Path): boolean {
  const { ir } = m;
  const extract = m.def(part, Op.CompositeExtract);
  if (!extract || ir.argCount(extract) !== path.length + 1 || !startsWith(ir.args(extract, 1), path)) return false;
  return ir.arg(extract, 0) === composite || ir.arg(extract, 0) === m.insertChains.skipUnrelated(composite, path);
}

export const INSERT_RULES: readonly Simplification[] = [
  {
    name: 'insert-of-same-part',
    reason: '{0} writes what the composite already holds there, or an undefined value that may as well be that.',
    codes: [Op.CompositeInsert],
    match(m, inst) {
      const [object, composite, ...path] = m.ir.args(inst);
      return m.ir.opOf(object) === Op.Undef || isPartOf(m, object, composite, path) ? composite : undefined;
    },
  },
  {
    name: 'overwritten-insert',
    reason: '{0} overwrites all that the insert before it wrote.',
    codes: [Op.CompositeInsert],
    match(m, inst) {
      const { ir } = m;
      const earlier = m.def(ir.arg(inst, 1), Op.CompositeInsert);
      const path = ir.args(inst, 2);
      if (!earlier || !startsWith(ir.args(earlier, 2), path)) return undefined;
      return insertInto(ir.type(inst), ir.arg(inst, 0), ir.arg(earlier, 1), path);
    },
  },
  {
    name: 'insert-of-updated-part',
    reason: '{0} puts back a part with one change, which one longer path makes in place.',
    codes: [Op.CompositeInsert],
    match(m, inst) {
      const { ir } = m;
      const [object, composite, ...path] = ir.args(inst);
      const update = m.soleDef(object, Op.CompositeInsert, inst);
      if (!update || !isPartOf(m, ir.arg(update, 1), composite, path)) return undefined;
      return insertInto(ir.type(inst), ir.arg(update, 0), composite, [...path, ...ir.args(update, 2)]);
    },
  },
  {
    name: 'inserts-to-construct',
    reason: 'After {0} every part of a composite is a known value, so one construct builds it.',
    codes: [Op.CompositeInsert],
    match: chainToConstruct,
  },
  {
    name: 'insert-into-constituent',
    reason: '{0} changes a part of one constituent, which can be done before the composite is built.',
    codes: [Op.CompositeInsert],
    match(m, inst) {
      const { ir } = m;
      const [object, composite, index, ...rest] = ir.args(inst);
      const construct =
        rest.length > 0 &&
        ir.opOf(composite) === Op.CompositeConstruct &&
        ir.hasOneUse(composite) &&
        partsOf(m, composite);
      if (!construct || ir.argCount(construct) > SMALL_COMPOSITE) return undefined;
      const parts: Term[] = ir.args(construct);
      const part = ir.arg(construct, index);
      parts[index] = insertInto(ir.typeOf(part), object, part, rest);
      return m.build(Op.CompositeConstruct, inst, ...parts);
    },
  },
];
