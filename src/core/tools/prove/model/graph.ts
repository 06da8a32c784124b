// What rules and modules are both turned into: SPIR-V's operations on scalars, with equal expressions stored once.
import { getOrAdd } from '../../../base/maps';
import type { Code } from '../../../semantics/codes';
import { encodeFloat } from '../../../semantics/values/floats';
import { Domain, Shape, type ValueType } from '../../../semantics/values/values';
import { Op } from '../../../spirv/generated/enums';
import { MEANINGS } from './meanings';

const scalarTypes = new Map<number, ValueType>();

/** One object for each type. */
export function scalarType(domain: Domain, width: number): ValueType {
  const make = (): ValueType => ({ shape: Shape.Scalar, domain, width, count: undefined, parts: [] });
  return getOrAdd(scalarTypes, 4 * width + domain, make);
}

export const BOOL = scalarType(Domain.Boolean, 1);
/** A pointer, an image, or anything else of which only its identity is known. */
export const HANDLE = scalarType(Domain.None, 64);
/** All that an invocation has done to memory and to the world outside, in order. */
export const HISTORY = scalarType(Domain.None, 32);

/** Beside the opcodes: whether computing the operand is undefined behaviour, and whether its value may be undefined. */
export const [FAULTS, IS_UNDEFINED]: readonly Code[] = [-1, -2];

export interface Expression {
  /** Greater than those of its operands. */
  readonly id: number;
  /** An `unknown` is a function of its operands that is known only by its `name`. With none it is an input. */
  readonly kind: 'constant' | 'undefined' | 'unknown' | 'operation';
  readonly type: ValueType;
  readonly operands: readonly Expression[];
  readonly code: Code;
  readonly name: string;
  /** Of a constant. A boolean is 0 or 1. */
  readonly bits: bigint;
  /** False if no input can make it undefined. */
  readonly isPartial: boolean;
}

/** The operands that make it undefined when they are. What is read from memory is a value, whatever was stored. */
export function taintingOperands({ type, operands }: Pick<Expression, 'type' | 'operands'>): readonly Expression[] {
  return type === HISTORY ? operands : operands.filter((operand) => operand.type !== HISTORY);
}

/** It simplifies nothing, so that a proof of a rule rests on no other rule. */
export class Graph {
  private readonly known = new Map<string, Expression>();

  get size(): number {
    return this.known.size;
  }

  constant(type: ValueType, bits: bigint | number | boolean): Expression {
    return this.intern('constant', type, [], 0, '', BigInt.asUintN(type.width, BigInt(bits)));
  }

  float(type: ValueType, value: number): Expression {
    return this.constant(type, encodeFloat(value, type.width));
  }

  undefined(type: ValueType): Expression {
    return this.intern('undefined', type, [], 0, '', 0n);
  }

  unknown(name: string, type: ValueType, operands: readonly Expression[] = []): Expression {
    return this.intern('unknown', type, operands, 0, name, 0n);
  }

  /** An operation that has no meaning for the solver is still a function of its operands. */
  apply(code: Code, type: ValueType, ...operands: Expression[]): Expression {
    return this.intern('operation', type, operands, code, '', 0n);
  }

  /** The same with other operands. */
  rebuilt(old: Expression, operands: Expression[]): Expression {
    if (operands.every((operand, i) => operand === old.operands[i])) return old;
    return old.kind === 'unknown'
      ? this.unknown(old.name, old.type, operands)
      : this.apply(old.code, old.type, ...operands);
  }

  /** Of the first operand's type. */
  compute(code: Code, ...operands: Expression[]): Expression {
    return this.apply(code, operands[0].type, ...operands);
  }

  test(code: Code, ...operands: Expression[]): Expression {
    return this.apply(code, BOOL, ...operands);
  }

  select(condition: Expression, a: Expression, b: Expression): Expression {
    return this.apply(Op.Select, a.type, condition, a, b);
  }

  not(a: Expression): Expression {
    return this.test(Op.LogicalNot, a);
  }

  all(conditions: readonly Expression[]): Expression {
    if (conditions.length === 0) return this.constant(BOOL, true);
    return conditions.reduce((a, b) => this.test(Op.LogicalAnd, a, b));
  }

  any(conditions: readonly Expression[]): Expression {
    if (conditions.length === 0) return this.constant(BOOL, false);
    return conditions.reduce((a, b) => this.test(Op.LogicalOr, a, b));
  }

  /** The same bits as another type of that width. */
  cast(a: Expression, type: ValueType): Expression {
    return a.type === type ? a : this.apply(Op.Bitcast, type, a);
  }

  /** Cut, or extended with zeros. */
  resize(a: Expression, width: number): Expression {
    return a.type.width === width ? a : this.apply(Op.UConvert, scalarType(Domain.Integer, width), a);
  }

  private intern(
    kind: Expression['kind'],
    type: ValueType,
    operands: readonly Expression[],
    code: Code,
    name: string,
    bits: bigint,
  ): Expression {
    const key = `${kind} ${type.domain} ${type.width} ${code} ${bits} ${operands.map(({ id }) => id).join()} ${name}`;
    return getOrAdd(this.known, key, () => {
      const meaning = MEANINGS.get(code);
      const isOpen = kind === 'undefined' || (meaning?.undefinedIf ?? meaning?.openIf) !== undefined;
      const isPartial = isOpen || (code >= 0 && taintingOperands({ type, operands }).some((each) => each.isPartial));
      return { id: this.known.size, kind, type, operands, code, name, bits, isPartial };
    });
  }
}

/** Some expressions and all that they are computed from, each after its operands. It does not look inside a leaf. */
export function coneOf(roots: readonly Expression[], isLeaf?: (expression: Expression) => boolean): Expression[] {
  const cone = new Set(roots);
  for (const each of cone) if (!isLeaf?.(each)) for (const operand of each.operands) cone.add(operand);
  return [...cone].sort((a, b) => a.id - b.id);
}
