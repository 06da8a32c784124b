import type { Id, Inst } from '../../../ir/handles';
import { elementCountOf, scalarTypeOf } from '../../../ir/types';
import { rootOf } from '../../../semantics/pointers';
import { Domain, Shape, type ValueType } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { constantFor, type Draft, type Step } from '../cases/step';
import { oneOf } from './constants';
import { ancestryIn, isAvailable } from './values';

/** Shortcuts are for the last few stores, and try this many values in each. */
const [MAX_SHORTCUT_STORES, SHORTCUTS] = [3, 8];

function isNumbers(type: ValueType | undefined): type is ValueType {
  return type !== undefined && type.shape <= Shape.Vector;
}

/** Makes a value of one scalar or vector type from one of another, so that it still depends on it. */
function adapt(draft: Draft, before: Inst, value: Id, type: Id): Id {
  const { ir, editor, pool } = draft;
  const source = ir.typeOf(value);
  if (source === type) return value;
  const [from, to] = [source, type].map((whole) => scalarTypeOf(ir, whole));
  const [given, wanted] = [from, to].map((scalar) => pool.types.of(scalar)!);
  let scalar = from === source ? value : editor.emit(before, Op.CompositeExtract, from, [value, 0]);
  if (given.domain === Domain.Boolean && from !== to)
    scalar = editor.emit(before, Op.Select, to, [
      scalar,
      constantFor(draft, to, oneOf(wanted)),
      constantFor(draft, to),
    ]);
  else if (from !== to) scalar = editor.emit(before, conversionOf(given, wanted), to, [scalar]);
  if (to === type) return scalar;
  return editor.emit(before, Op.CompositeConstruct, type, new Array<Id>(elementCountOf(ir, type)!).fill(scalar));
}

function conversionOf(from: ValueType, to: ValueType): Op {
  if (from.width === to.width) return Op.Bitcast;
  if (from.domain === Domain.Float) return to.domain === Domain.Float ? Op.FConvert : Op.ConvertFToS;
  return to.domain === Domain.Float ? Op.ConvertSToF : Op.SConvert;
}

/** Stores an early value in the place of what was computed from it, which cuts off all that lies after the fault. */
export const shortcuts: Step = {
  name: 'earlier values as outputs',
  isOneByOne: true,
  units(view) {
    const { ir, pool } = view;
    const ancestry = ancestryIn(view);
    const stores = view.code.filter(
      (inst) => ir.op(inst) === Op.Store && !ir.functionOf(ir.def(rootOf(ir, ir.arg(inst, 0)))),
    );
    return (stores.length > MAX_SHORTCUT_STORES ? [] : stores).flatMap((inst) => {
      if (!isNumbers(pool.types.of(ir.typeOf(ir.arg(inst, 1))))) return [];
      const sources = ancestry(inst, Infinity)
        .filter((source) => isNumbers(pool.types.of(ir.type(source))) && isAvailable(ir, source, inst))
        .sort((a, b) => a - b);
      const stride = Math.ceil(sources.length / SHORTCUTS);
      return sources.filter((_, index) => (index + 1) % stride === 0).map((other) => ({ inst, other }));
    });
  },
  apply(draft, { inst, other }) {
    const { ir, editor } = draft;
    editor.setArg(inst, 1, adapt(draft, inst, ir.id(other), ir.typeOf(ir.arg(inst, 1))));
  },
};
