import type { Id } from '../../ir/handles';
import type { Module } from '../../ir/module';
import { elementCountOf } from '../../ir/types';
import { Op } from '../../spirv/generated/enums';
import { allDefined } from '../operations/operation';
import { Domain, Shape, type ValueType } from '../values/values';

/** SPIR-V's limit for structs. It also bounds every recursion over a value. */
const MAX_TYPE_DEPTH = 255;

function scalar(domain: Domain, width: number): ValueType {
  return { shape: Shape.Scalar, domain, width, count: undefined, parts: [] };
}

/** A module's types as evaluation sees them. Good until a pass changes a type. */
export class ValueTypes {
  private readonly known = new Map<Id, ValueType | undefined>();
  private readonly depths = new Map<ValueType, number>();

  constructor(private readonly ir: Module) {}

  /** Undefined for a type that holds anything but booleans, integers and IEEE floats. */
  of(type: Id, nesting = 0): ValueType | undefined {
    let found = this.known.get(type);
    if (found || this.known.has(type) || nesting > MAX_TYPE_DEPTH) return found;
    this.known.set(type, (found = this.read(type, nesting)));
    return found;
  }

  private read(type: Id, nesting: number): ValueType | undefined {
    const { ir } = this;
    const def = ir.def(type);
    const width = ir.literal(def, 0);
    switch (ir.op(def)) {
      case Op.TypeBool:
        return scalar(Domain.Boolean, 1);
      case Op.TypeInt:
        return [8, 16, 32, 64].includes(width) ? scalar(Domain.Integer, width) : undefined;
      case Op.TypeFloat:
        // A second operand names another encoding, such as bfloat16.
        return [16, 32, 64].includes(width) && ir.argCount(def) === 1 ? scalar(Domain.Float, width) : undefined;
      case Op.TypeVector:
        return this.composite(Shape.Vector, type, [ir.arg(def, 0)], nesting);
      case Op.TypeMatrix:
        return this.composite(Shape.Matrix, type, [ir.arg(def, 0)], nesting);
      case Op.TypeArray:
        return this.composite(Shape.Array, type, [ir.arg(def, 0)], nesting);
      case Op.TypeStruct:
        return this.composite(Shape.Struct, type, ir.args(def), nesting);
      default:
        return undefined;
    }
  }

  private composite(shape: Shape, type: Id, partIds: readonly Id[], nesting: number): ValueType | undefined {
    const parts = allDefined(partIds.map((part) => this.of(part, nesting + 1)));
    if (!parts) return undefined;
    const depth = 1 + parts.reduce((deepest, part) => Math.max(deepest, this.depths.get(part) ?? 0), 0);
    if (depth > MAX_TYPE_DEPTH) return undefined;
    const { domain, width } = shape === Shape.Vector || shape === Shape.Matrix ? parts[0] : scalar(Domain.None, 0);
    const made = { shape, domain, width, count: elementCountOf(this.ir, type), parts };
    this.depths.set(made, depth);
    return made;
  }
}
