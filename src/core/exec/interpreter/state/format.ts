import { decodeFloat } from '../../../semantics/values/floats';
import { Shape } from '../../../semantics/values/values';
import { toLiteral } from '../../resources/literals';
import { partOf, widthOf, type DataType, type ScalarType } from '../../shader/types';
import { bitsOf, Handle, isComposite, Pointer, Undefined, type Datum, type Scalar } from './values';

const MAX_SHOWN_PARTS = 16;

export function formatScalar(value: Scalar, type: ScalarType | undefined): string {
  if (value instanceof Undefined) return 'undefined';
  if (value instanceof Pointer) return `&${value.region.nameAt(value.offset, value.layout.type)}`;
  if (value instanceof Handle) return value.name;
  const bits = BigInt(bitsOf(value));
  const isNaN = type?.startsWith('f') && Number.isNaN(decodeFloat(bits, widthOf(type)));
  return isNaN ? 'NaN' : String(toLiteral(bits, type ?? 'address'));
}

/** On one line: `(1, 0.5)` for a vector, `[…]` for an array or matrix, `{…}` for a struct. Long lists are cut short. */
export function formatValue(value: Datum, type: DataType): string {
  if (!isComposite(value)) return formatScalar(value, type.name);
  const limit = type.depth > 2 && type.scalars > MAX_SHOWN_PARTS ** 2 ? 2 : MAX_SHOWN_PARTS;
  const parts = value.slice(0, limit).map((part, i) => formatValue(part, partOf(type, i)));
  if (value.length > limit) parts.push(`… ${value.length - limit} more`);
  const [open, close] = type.shape === Shape.Vector ? '()' : type.shape === Shape.Struct ? '{}' : '[]';
  return open + parts.join(', ') + close;
}
