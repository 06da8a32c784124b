import type { Module } from '../../ir/module';
import type { InputValue } from '../resources/input';
import { constantsOf } from './declarations';
import { Names } from './lookup';
import type { NamedValue } from './scene';
import { valuesAt } from './values';

/** The value of one specialization constant, which is given by its name or its id. */
export function specializationOf(ir: Module, name: string, value: NamedValue): InputValue {
  return valuesAt(new Names(constantsOf(ir)).get(name)[0], value)[0];
}
