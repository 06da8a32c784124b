// Turns the value that a scene gives a name into scalars at their places.
import { InputError } from '../../base/errors';
import { nearest } from '../../base/nearest';
import { Shape } from '../../semantics/values/values';
import { counted } from '../../verifier/utils/describe';
import type { InputValue } from '../resources/input';
import { fromLiteral, toLiteral, type Literal } from '../resources/literals';
import type { ScalarType } from '../shader/types';
import type { NamedValue } from './scene';
import { labelOf, memberNamesOf, partAt, placeOf, typeNameOf, type Target } from './targets';

function wantedFor(type: ScalarType): string {
  if (type === 'bool') return 'true or false';
  if (type.startsWith('f')) return `a number that fits ${type}`;
  return `a whole number that fits ${type}${/64|address/.test(type) ? ', in quotes if it is above 2^53' : ''}`;
}

/** Compilers turn a boolean in a block into an integer, so each may be written as the other. */
function bitsOf(literal: Literal, type: ScalarType): bigint | undefined {
  if (type === 'bool') return fromLiteral(literal === 0 || literal === 1 ? literal === 1 : literal, type);
  if (!type.startsWith('f')) {
    const isRounded = typeof literal === 'number' && !Number.isSafeInteger(literal);
    return isRounded ? undefined : fromLiteral(typeof literal === 'boolean' ? Number(literal) : literal, type);
  }
  const bits = fromLiteral(literal, type);
  const overflows = typeof literal === 'number' && bits !== undefined && /Infinity/.test(String(toLiteral(bits, type)));
  return overflows ? undefined : bits;
}

function isList(value: NamedValue): value is readonly NamedValue[] {
  return Array.isArray(value);
}

export function partsOf(target: Target, count = target.layout.type.count ?? 0): Target[] {
  const members = memberNamesOf(target);
  return Array.from({ length: count }, (_, index) => partAt(target, index, members.at(index)));
}

export function leavesOf(target: Target): Target[] {
  return target.layout.type.shape === Shape.Scalar ? [target] : partsOf(target).flatMap(leavesOf);
}

function scalarAt(target: Target, value: NamedValue): InputValue[] {
  const { name: type } = target.layout.type;
  if (!type) throw new InputError(`${labelOf(target)} takes no value: bind a file to it`);
  const literal = isList(value) && value.length === 1 ? value[0] : value;
  const bits = typeof literal === 'object' ? undefined : bitsOf(literal, type);
  const given = isList(literal) ? counted(literal.length, 'value') : JSON.stringify(literal);
  if (bits === undefined) throw new InputError(`${labelOf(target)} takes ${wantedFor(type)}, not ${given}`);
  const offset = target.buffer === undefined ? {} : { offset: target.offset };
  return [{ at: placeOf(target), ...offset, name: target.path, type, value: toLiteral(bits, type) }];
}

function membersAt(target: Target, value: Readonly<Record<string, NamedValue>>): InputValue[] {
  const members = memberNamesOf(target);
  if (members.length === 0) throw wrongCount(target, 'an object');
  return Object.entries(value).flatMap(([member, part]) => {
    if (members.includes(member)) return valuesAt(partAt(target, members.indexOf(member), member), part);
    throw new InputError(`${labelOf(target)} has no member ${member}; did you mean ${nearest(member, members)}?`);
  });
}

function wrongCount(target: Target, given: string): InputError {
  const { type } = target.layout;
  const part = { [Shape.Struct]: 'member', [Shape.Matrix]: 'column' }[type.shape as number] ?? 'element';
  const forms =
    type.count === undefined
      ? [`a list of elements, or ${counted(type.parts[0].scalars, 'value')} for each`]
      : [
          Number.isFinite(type.scalars) && counted(type.scalars, 'value'),
          type.scalars !== type.count && `a list of ${counted(type.count, part)}`,
          type.shape === Shape.Struct && `an object with members such as ${memberNamesOf(target)[0]}`,
        ];
  const wanted = forms.filter(Boolean).join(', or ');
  return new InputError(`${labelOf(target)} is ${typeNameOf(type)} and takes ${wanted}, not ${given}`);
}

function listAt(target: Target, list: readonly NamedValue[]): InputValue[] {
  const { type } = target.layout;
  const isFlat = list.every((item) => typeof item !== 'object');
  if (isFlat && type.count === 1 && type.scalars === Infinity) return valuesAt(partsOf(target)[0], list);
  const count = type.count ?? list.length / (isFlat ? type.parts[0].scalars : 1);
  const wanted = !isFlat ? count : type.count === undefined ? count * type.parts[0].scalars : type.scalars;
  if (list.length !== wanted || !Number.isInteger(count)) throw wrongCount(target, String(list.length));
  const parts = partsOf(target, count);
  const values = (isFlat ? parts.flatMap(leavesOf) : parts).flatMap((part, index) => valuesAt(part, list[index]));
  const isSized = type.count !== undefined || target.buffer === undefined;
  return isSized ? values : [...values, { at: `${target.buffer} length`, type: 'u32', value: count }];
}

/** One for each scalar. A list for a runtime array also gives its length. */
export function valuesAt(target: Target, value: NamedValue): InputValue[] {
  if (target.declaration.kind === 'handle')
    throw new InputError(`${labelOf(target)} takes no value: bind a file to it`);
  if (target.layout.type.shape === Shape.Scalar) return scalarAt(target, value);
  if (typeof value !== 'object') return listAt(target, [value]);
  return isList(value) ? listAt(target, value) : membersAt(target, value);
}
