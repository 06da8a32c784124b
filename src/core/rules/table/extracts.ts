import { fewUsersOf } from '../../ir/few-users';
import type { Id, Inst } from '../../ir/handles';
import { elementCountOf, typeAtPath } from '../../ir/types';
import { shuffledFrom } from '../../ir/shuffles';
import { Op } from '../../spirv/generated/enums';
import { startsWith, type Path } from '../insert-chains';
import type { Matcher } from '../matcher';
import { declaration, expression, type Simplification, type Term } from '../simplification';
import { constituentAt } from './lanes';

/** A vector that is read by more than this many instructions is worth keeping. */
const MAX_READERS = 8;

function extractFrom(type: Id, composite: Id, path: Path): Term {
  return path.length === 0 ? composite : expression(Op.CompositeExtract, type, composite, ...path);
}

export function undefOf(type: Id): Term {
  return declaration(Op.Undef, type);
}

/** The constituents of a value that lists one for each of its parts. */
export function partsOf(m: Matcher, id: Id): Inst | undefined {
  const { ir } = m;
  const def =
    m.def(id, Op.CompositeConstruct) || m.def(id, Op.ConstantComposite) || m.def(id, Op.SpecConstantComposite);
  return def && ir.argCount(def) === elementCountOf(ir, ir.type(def)) ? def : undefined;
}

/** Whether a vector is only taken apart, and its components do not go into other vectors, where a shuffle would do. */
function isOnlyTakenApart({ ir }: Matcher, vector: Id): boolean {
  const gathers = (user: Inst): boolean => ir.op(user) === Op.CompositeConstruct || ir.op(user) === Op.CompositeInsert;
  const isRead = (reader: Inst): boolean =>
    ir.op(reader) === Op.CompositeExtract && !(fewUsersOf(ir, ir.id(reader), MAX_READERS)?.some(gathers) ?? false);
  return ir.hasOneUse(vector) || (fewUsersOf(ir, vector, MAX_READERS)?.every(isRead) ?? false);
}

export const EXTRACT_RULES: readonly Simplification[] = [
  {
    name: 'extract-of-insert',
    reason: '{0} reads what an insert wrote, or a part that the inserts before it left alone.',
    takesResultOf: [Op.CompositeInsert],
    codes: [Op.CompositeExtract],
    match(m, inst) {
      const { ir } = m;
      if (ir.opOf(ir.arg(inst, 0)) !== Op.CompositeInsert) return undefined;
      const path = ir.args(inst, 1);
      const composite = m.insertChains.skipUnrelated(ir.arg(inst, 0), path);
      const insert = m.def(composite, Op.CompositeInsert);
      if (insert && startsWith(path, ir.args(insert, 2))) {
        return extractFrom(ir.type(inst), ir.arg(insert, 0), path.slice(ir.argCount(insert) - 2));
      }
      return composite === ir.arg(inst, 0) ? undefined : extractFrom(ir.type(inst), composite, path);
    },
  },
  {
    name: 'extract-of-construct',
    reason: '{0} reads a part of a composite that was built from known values.',
    takesResultOf: [
      Op.CompositeConstruct,
      Op.CompositeConstructReplicateEXT,
      Op.ConstantComposite,
      Op.SpecConstantComposite,
    ],
    codes: [Op.CompositeExtract],
    match(m, inst) {
      const { ir } = m;
      const composite = ir.arg(inst, 0);
      const index = ir.literal(inst, 1);
      const replicated = m.under(composite, Op.CompositeConstructReplicateEXT);
      const parts = replicated ? undefined : partsOf(m, composite);
      const part = replicated || (parts && index < ir.argCount(parts) && ir.arg(parts, index));
      if (part) return extractFrom(ir.type(inst), part, ir.args(inst, 2));
      const construct = ir.opOf(ir.typeOf(composite)) === Op.TypeVector && m.def(composite, Op.CompositeConstruct);
      const lane = construct ? constituentAt(ir, construct, index) : undefined;
      return lane && extractFrom(ir.type(inst), lane.source, lane.index === undefined ? [] : [lane.index]);
    },
  },
  {
    name: 'extract-of-shuffle',
    reason: '{0} reads a component that a shuffle only moved.',
    takesResultOf: [Op.VectorShuffle],
    codes: [Op.CompositeExtract],
    match(m, inst) {
      const { ir } = m;
      const shuffle = m.def(ir.arg(inst, 0), Op.VectorShuffle);
      if (!shuffle || ir.opOf(ir.typeOf(ir.arg(shuffle, 0))) !== Op.TypeVector) return undefined;
      const lane = shuffledFrom(ir, shuffle, ir.literal(inst, 1));
      return lane ? extractFrom(ir.type(inst), lane.source, [lane.index]) : undefOf(ir.type(inst));
    },
  },
  {
    name: 'extract-of-undef',
    reason: '{0} reads a part of an undefined value.',
    takesResultOf: [Op.Undef],
    codes: [Op.CompositeExtract],
    match(m, inst) {
      const type = m.ir.type(inst);
      return m.ir.opOf(m.ir.arg(inst, 0)) === Op.Undef && m.folder.canDeclare(type) ? undefOf(type) : undefined;
    },
  },
  {
    name: 'extract-of-extract',
    reason: '{0} reads a part of a part, which one longer path reaches.',
    takesResultOf: [Op.CompositeExtract],
    codes: [Op.CompositeExtract],
    match(m, inst) {
      const { ir } = m;
      const part = ir.arg(inst, 0);
      const inner = m.def(part, Op.CompositeExtract);
      if (!inner || (ir.opOf(ir.type(inner)) === Op.TypeVector && !isOnlyTakenApart(m, part))) return undefined;
      return extractFrom(ir.type(inst), ir.arg(inner, 0), [...ir.args(inner, 1), ...ir.args(inst, 1)]);
    },
  },
  {
    name: 'extract-of-logical-copy',
    reason: '{0} reads a part that a conversion of the whole composite left as it was.',
    takesResultOf: [Op.CopyLogical],
    codes: [Op.CompositeExtract],
    match(m, inst) {
      const { ir } = m;
      const source = m.under(ir.arg(inst, 0), Op.CopyLogical);
      if (!source) return undefined;
      const path = ir.args(inst, 1);
      return typeAtPath(ir, ir.typeOf(source), path) === ir.type(inst)
        ? extractFrom(ir.type(inst), source, path)
        : undefined;
    },
  },
  {
    name: 'construct-of-extracts',
    reason: '{0} puts the parts of a composite back together as they were.',
    takesResultOf: [Op.CompositeExtract],
    codes: [Op.CompositeConstruct],
    match(m, inst) {
      const { ir } = m;
      const first =
        ir.argCount(inst) === elementCountOf(ir, ir.type(inst)) &&
        ir.argCount(inst) > 0 &&
        m.def(ir.arg(inst, 0), Op.CompositeExtract);
      if (!first) return undefined;
      const [source, ...path] = ir.args(first).slice(0, -1);
      if (typeAtPath(ir, ir.typeOf(source), path) !== ir.type(inst)) return undefined;
      for (let index = 0; index < ir.argCount(inst); index++) {
        const extract = m.def(ir.arg(inst, index), Op.CompositeExtract);
        if (ir.argCount(extract) !== path.length + 2) return undefined;
        if (!startsWith(ir.args(extract), [source, ...path, index])) return undefined;
      }
      return extractFrom(ir.type(inst), source, path);
    },
  },
];
