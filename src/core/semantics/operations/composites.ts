import { Op } from '../../spirv/generated/enums';
import {
  isList,
  partOf,
  partTypeOf,
  scalarsOf,
  Shape,
  type TypedValue,
  type Value,
  type ValueType,
} from '../values/values';
import { transpose } from './geometry';
import { Accuracy, allDefined, bitwise, perComponent, type Operation, type OperationTable } from './operation';

function extract({ type, value }: TypedValue, path: readonly number[]): Value | undefined {
  let part: Value | undefined = value;
  for (const index of path) {
    part = partOf(type, part, index);
    if (part === undefined) return undefined;
    type = partTypeOf(type, index);
  }
  return part;
}

function insert(type: ValueType, whole: Value, path: readonly number[], object: Value): Value | undefined {
  if (path.length === 0) return object;
  const [index, ...rest] = path;
  const old = partOf(type, whole, index);
  if (old === undefined || type.count === undefined) return undefined;
  const part = insert(partTypeOf(type, index), old, rest, object);
  if (part === undefined) return undefined;
  return (isList(whole) ? whole : new Array<Value>(type.count).fill(old)).with(index, part);
}

function construct(type: ValueType, operands: readonly TypedValue[]): Value | undefined {
  const values = operands.map(({ value }) => value);
  const parts = type.shape === Shape.Vector ? values.flatMap(scalarsOf) : values;
  return parts.length === type.count ? parts : undefined;
}

export function replicate(type: ValueType, element: Value): Value {
  return type.shape === Shape.Array ? { element } : new Array<Value>(type.count ?? 0).fill(element);
}

function shuffle(_: ValueType, operands: readonly TypedValue[], picks: readonly number[]): Value | undefined {
  const components = operands.flatMap(({ value }) => scalarsOf(value));
  return allDefined(picks.map((pick) => components.at(pick)));
}

function select(_: ValueType, [{ value: condition }, { value: a }, { value: b }]: readonly TypedValue[]): Value {
  if (!isList(condition)) return condition ? a : b;
  return condition.map((holds, i) => scalarsOf(holds ? a : b)[i]);
}

function logical(ofBooleans: (operands: readonly boolean[]) => boolean): Operation {
  return perComponent(Accuracy.Bitwise, (scalars: readonly Value[]) => ofBooleans(scalars as readonly boolean[]));
}

const copy = bitwise((_, [{ value }]) => value);

// prettier-ignore
export const COMPOSITE_OPERATIONS: OperationTable = [
  [Op.CopyObject, copy],
  [Op.CopyLogical, copy],
  [Op.ExpectKHR, copy],
  [Op.CompositeExtract, bitwise((_, [composite], path) => extract(composite, path))],
  [Op.CompositeInsert, bitwise((type, [object, composite], path) => insert(type, composite.value, path, object.value))],
  [Op.CompositeConstruct, bitwise(construct)],
  [Op.CompositeConstructReplicateEXT, bitwise((type, [{ value }]) => replicate(type, value))],
  [Op.VectorExtractDynamic, bitwise((_, [vector, index]) => extract(vector, [Number(index.value)]))],
  [Op.VectorInsertDynamic, bitwise((type, [vector, object, index]) => insert(type, vector.value, [Number(index.value)], object.value))],
  [Op.VectorShuffle, bitwise(shuffle)],
  [Op.Transpose, bitwise((_, [{ value }]) => transpose(value as Value[][]))],
];

export const LOGICAL_OPERATIONS: OperationTable = [
  [Op.Select, bitwise(select)],
  [Op.Any, bitwise((_, [{ value }]) => scalarsOf(value).includes(true))],
  [Op.All, bitwise((_, [{ value }]) => !scalarsOf(value).includes(false))],
  [Op.LogicalNot, logical(([a]) => !a)],
  [Op.LogicalOr, logical(([a, b]) => a || b)],
  [Op.LogicalAnd, logical(([a, b]) => a && b)],
  [Op.LogicalEqual, logical(([a, b]) => a === b)],
  [Op.LogicalNotEqual, logical(([a, b]) => a !== b)],
];
