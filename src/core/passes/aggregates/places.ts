import { integerValue } from '../../ir/constants';
import { hasDecoration } from '../../ir/decorations';
import { NO_ID, type Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementTypeOf, pointeeOf } from '../../ir/types';
import { Decoration, Op } from '../../spirv/generated/enums';
import { isPlainAccessChain } from '../../spirv/opcodes';
import { MAX_INDEXES } from './local-access-chains';

/** One step into a composite. A literal has no `id`, and an index that is chosen at run time no `value`. */
export interface Index {
  readonly id: Id;
  readonly value: number | undefined;
}

/** A variable or a part of it. */
export interface Place {
  readonly variable: Id;
  readonly path: readonly Index[];
  /** Some pointer on the way there is decorated NonUniform. */
  readonly isNonUniform: boolean;
}

export function literalIndex(value: number): Index {
  return { id: NO_ID, value };
}

export function isSamePath(a: readonly Index[], b: readonly Index[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ id, value }, i) => (value === undefined ? id === b[i].id : value === b[i].value))
  );
}

/** Undefined unless plain access chains and copies lead to the pointer from a typed variable. */
export function placeOf(ir: Module, pointer: Id): Place | undefined {
  const path: Index[] = [];
  let isNonUniform = false;
  let def = ir.def(pointer);
  for (let links = 0; ir.op(def) !== Op.Variable; def = ir.def(ir.arg(def, 0))) {
    if ((!isPlainAccessChain(ir.op(def)) && ir.op(def) !== Op.CopyObject) || ++links > MAX_INDEXES) return undefined;
    isNonUniform ||= hasDecoration(ir, ir.id(def), Decoration.NonUniform);
    path.unshift(...ir.args(def, 1).map((id) => ({ id, value: integerValue(ir, id) })));
  }
  return { variable: ir.id(def), path, isNonUniform };
}

export function typeOfPlace(ir: Module, { variable, path }: Place): Id {
  return path.reduce((type, { value }) => elementTypeOf(ir, type, value ?? 0), pointeeOf(ir, ir.typeOf(variable)));
}
