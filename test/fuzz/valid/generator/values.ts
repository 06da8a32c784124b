// The leaves of expressions: constants, inputs, and what has been computed.
import type { Interface } from './interface';
import {
  array,
  BOOL,
  composite,
  domainOf,
  INT,
  isPlain,
  matrix,
  shapedLike,
  times,
  UINT,
  vector,
  type Type,
} from './types';
import type { Value, Writer } from './writer';

const EXACT_FLOATS = ['0', '-0.0', '1', '1', '-1', '2', '-2', '3', '4'];
const FLOATS = [...EXACT_FLOATS, '0.5', '0.25', '0.1', '-2.5', '7', '1000', '0.001'];

/** So that the flag which sets a default can tell a boolean from a number by its SpecId. */
export const FIRST_BOOLEAN_ID = 100;

export class Values {
  private specConstants = 0;

  constructor(
    private readonly w: Writer,
    private readonly io: Interface,
  ) {}

  plainType(component = this.w.scalar()) {
    return vector(component, this.w.pick([1, 1, 1, 2, 3, 4]));
  }

  anyType(depth = 2): Type {
    const { w } = this;
    if (depth === 0 || w.oneIn(depth === 2 ? 2 : 1 + Number(w.oneIn(3)))) return this.plainType();
    return w.oneOf(
      () => array(this.anyType(depth - 1), 2 + w.below(2)),
      () =>
        composite(
          'struct',
          times(1 + w.below(3), () => this.anyType(depth - 1)),
        ),
      () => matrix(vector(w.scalar('float'), 2 + w.below(2)), 2 + w.below(2)),
    );
  }

  /** For later code to use. */
  keep(value: Value) {
    this.w.body.values.push(value);
    return value;
  }

  any(type: Type): Value {
    const { w } = this;
    return w.oneIn(6)
      ? this.constant(type)
      : w.oneIn(20) && isPlain(type)
        ? this.specConstant(type)
        : this.variable(type);
  }

  /** Recent values are the likeliest. */
  variable(type: Type): Value {
    const { w } = this;
    const known = w.body.values.filter((value) => value.type === type);
    return w.below(known.length * 2 + 1) > 0 && !w.oneIn(6) ? w.pick(known.slice(-4)) : this.keep(this.input(type));
  }

  constant(type: Type): Value {
    const { w } = this;
    if (w.oneIn(16)) return { type, id: w.global(`%null_${type.name}`, () => `OpConstantNull ${w.type(type)}`) };
    let shared: string | bigint | undefined;
    const isSplat = isPlain(type) && !w.oneIn(3);
    const literal = (component: Type) => (isSplat ? (shared ??= this.literal(component)) : this.literal(component));
    return w.constant(type, literal, w.oneIn(8) ? '_again' : '');
  }

  smallConstant(type: Type): Value {
    const { w } = this;
    const limit = domainOf(type) === 'int' ? 7 : 4;
    return {
      ...(w.oneIn(3) ? w.constant(type, () => 1 + w.below(limit)) : w.filled(type, 1 + w.below(limit))),
      isSmall: true,
    };
  }

  small(value: Value): Value {
    const { w } = this;
    const { type } = value;
    if (value.isSmall) return value;
    const made =
      domainOf(type) === 'float'
        ? w.glsl('NClamp', type, value, w.filled(type, 1), w.filled(type, 4))
        : w.op('BitwiseOr', type, w.op('BitwiseAnd', type, value, w.filled(type, 6)), w.filled(type, 1));
    return { ...made, isSmall: true };
  }

  /** Where floats are exact, brings a result back among the whole numbers from -4 to 4. */
  settled(value: Value): Value {
    const { w } = this;
    const { type } = value;
    if (!w.isExact || domainOf(type) !== 'float') return value;
    if (isPlain(type))
      return w.glsl('FClamp', type, w.glsl('Floor', type, value), w.filled(type, -4), w.filled(type, 4));
    const columns = type.parts.map((column, i) => this.settled(w.op('CompositeExtract', column, value, i)));
    return w.op('CompositeConstruct', type, ...columns);
  }

  index(limit: number): Value {
    const { w } = this;
    return w.oneIn(2)
      ? w.filled(w.pick([INT, UINT]), w.below(limit))
      : w.op('UMod', UINT, this.any(UINT), w.uint(limit));
  }

  /** An integer that is the same in every invocation. */
  uniform(): Value {
    return this.w.oneIn(6) ? this.specConstant(UINT) : this.io.uniform();
  }

  /** A choice that is undefined unless `condition` holds is made harmless by a second one. */
  unlessUndefined(condition: Value, choice: Value): Value {
    return this.w.op('Select', choice.type, condition, choice, this.any(choice.type));
  }

  /** True about half of the time. */
  hasBit(value: Value): Value {
    const { w } = this;
    const { type } = value;
    const bit = w.op('BitwiseAnd', type, value, w.filled(type, 1 << w.below(2)));
    return w.op(w.pick(['IEqual', 'INotEqual']), shapedLike(type, BOOL), bit, w.filled(type, 0));
  }

  private literal({ kind, width }: Type): string | bigint {
    const { w } = this;
    if (kind === 'bool') return w.pick(['true', 'false']);
    if (kind === 'float') return w.pick(w.isExact ? EXACT_FLOATS : FLOATS);
    const [power, top] = [1n << BigInt(w.below(width)), 1n << BigInt(width - 1)];
    return w.pick([
      0n,
      1n,
      -1n,
      2n,
      BigInt(w.below(17) - 8),
      power,
      power - 1n,
      -power,
      top,
      top - 1n,
      BigInt(w.below(1 << 24)) * 0x9e3779b97f4an,
    ]);
  }

  private input(type: Type): Value {
    const { w, io } = this;
    if (io.canRead(type)) return io.read(type);
    if (!isPlain(type)) return w.op('CompositeConstruct', type, ...type.parts.map((part) => this.any(part)));
    const integers = this.variable(shapedLike(type, INT));
    if (domainOf(type) === 'bool') return this.hasBit(integers);
    const low = w.op('BitwiseAnd', integers.type, integers, w.filled(integers.type, 7));
    return w.op('ConvertSToF', type, w.op('ISub', integers.type, low, w.filled(integers.type, 3)));
  }

  private specConstant(type: Type): Value {
    const { w } = this;
    // Another value could be any float.
    if (w.isExact && domainOf(type) === 'float') return this.constant(type);
    const part = (of: Type) => (w.oneIn(2) ? this.constant(of) : this.specConstant(of)).id;
    const id = w.fresh('spec');
    const typeId = w.type(type);
    w.global(id, () => {
      if (type.kind === 'vector') return `OpSpecConstantComposite ${typeId} ${type.parts.map(part).join(' ')}`;
      if (type.kind !== 'float' && w.oneIn(3)) {
        const opcodes = type === BOOL ? ['LogicalAnd', 'LogicalNotEqual'] : ['IAdd', 'ISub', 'IMul', 'BitwiseXor'];
        return `OpSpecConstantOp ${typeId} ${w.pick(opcodes)} ${part(type)} ${part(type)}`;
      }
      w.decorate(id, `SpecId ${this.specConstants++ + (type === BOOL ? FIRST_BOOLEAN_ID : 0)}`);
      return type === BOOL
        ? `OpSpecConstant${w.pick(['True', 'False'])} ${typeId}`
        : `OpSpecConstant ${typeId} ${w.below(5)}`;
    });
    return { id, type };
  }
}
