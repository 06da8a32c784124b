import { undefinedValue } from '../../ir/constants';
import type { Editor } from '../../ir/editor';
import { NO_ID, type Id, type Inst } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { shuffledFrom } from '../../ir/shuffles';
import { elementCountOf, scalarTypeOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';

/** Bounds the search, so that a long chain of inserts takes linear time. */
const MAX_INSERTS = 16;

/**
 * The scalars in the `wanted` components of an insert or a shuffle, with NO_ID for the other components and for those
 * that are undefined. Undefined unless each is at hand, and an insert that serves only `inst` has put one there.
 */
export function gatheredScalars(ir: Module, inst: Inst, wanted: number): Id[] | undefined {
  const scalars = new Array<Id>(elementCountOf(ir, ir.type(inst)) ?? 0).fill(NO_ID);
  let sparesInsert = false;
  for (let lane = 0; lane < scalars.length; lane++) {
    if (!((wanted >> lane) & 1)) continue;
    const from = ir.op(inst) === Op.VectorShuffle ? shuffledFrom(ir, inst, lane) : { source: ir.id(inst), index: lane };
    if (!from) continue;
    let def = ir.def(from.source);
    for (let depth = 0; ir.op(def) === Op.CompositeInsert; def = ir.def(ir.arg(def, 1))) {
      if (++depth > MAX_INSERTS || (def !== inst && !ir.hasOneUse(ir.id(def)))) return undefined;
      if (ir.literal(def, 2) === from.index) break;
    }
    const op = ir.op(def);
    if (op === Op.CompositeInsert) scalars[lane] = ir.arg(def, 0);
    else if (op === Op.ConstantComposite) scalars[lane] = ir.arg(def, from.index);
    else if (op !== Op.Undef) return undefined;
    sparesInsert ||= op === Op.CompositeInsert && def !== inst;
  }
  return sparesInsert ? scalars : undefined;
}

export function constructFrom(editor: Editor, inst: Inst, scalars: readonly Id[]): void {
  const type = scalarTypeOf(editor.ir, editor.ir.type(inst));
  const parts = scalars.map((scalar) => scalar || undefinedValue(editor, type));
  editor.rewrite(inst, Op.CompositeConstruct, parts);
}
