// Expressions as SMT-LIB. Every name in it is a number given here, so no text of a module reaches the solver.
import { getOrAdd } from '../../../base/maps';
import { glsl } from '../../../semantics/codes';
import { decodeFloat, encodeFloat } from '../../../semantics/values/floats';
import { Domain, type ValueType } from '../../../semantics/values/values';
import { Glsl, Op } from '../../../spirv/generated/enums';
import { BOOL, coneOf, FAULTS, IS_UNDEFINED, taintingOperands, type Expression } from './graph';
import { CHOICES, MEANINGS, REAL_MEANINGS, type Meaning } from './meanings';
import { and, bitVector, floatFormat, floatOfBits, ite, not, or } from './smt';

/** `ieee` rounds to nearest and keeps denormals. `flushing` rounds toward zero and flushes them. */
export type Arithmetic = 'ieee' | 'flushing' | 'reals';

export interface QueryOptions {
  readonly arithmetic?: Arithmetic;
  /** Where this one is undefined, it gives what its formula does. Only for the old side, which may give any value there. */
  readonly isSettled?: (expression: Expression) => boolean;
  /** These two only make a query more general, so what it then proves still holds. This one may be any value. */
  readonly isFree?: (expression: Expression) => boolean;
  /** This one may be any function of its operands. */
  readonly isAbstract?: (expression: Expression) => boolean;
}

interface Terms {
  readonly value: string;
  /** Of a float that may only have been moved, and so keeps a NaN's payload; and whether it surely was. */
  readonly bits?: string;
  readonly isMoved?: boolean;
  /** True at least where the device has a say in the value. */
  readonly isOpen: string;
  /** True at most where every value is allowed. `(x << 99) & 1` is open, but may not be 7. */
  readonly isAny: string;
  readonly faults: string;
}

const DEFINED = { isOpen: 'false', isAny: 'false', faults: 'false' };

/** Each gives every value for some operand. */
const ONTO = [Op.Not, Op.SNegate, Op.LogicalNot, Op.FNegate, Op.BitReverse];

/** An operand of this value decides the result. */
const DECISIVE = new Map([
  [Op.LogicalAnd, 0],
  [Op.LogicalOr, 1],
  [Op.BitwiseAnd, 0],
  [Op.IMul, 0],
  [Op.BitwiseOr, -1],
]);

const ROUNDING = new Set([
  Op.FAdd,
  Op.FSub,
  Op.FMul,
  Op.FDiv,
  Op.ConvertSToF,
  Op.ConvertUToF,
  glsl(Glsl.Sqrt),
  glsl(Glsl.Fract),
]);

/** Such an operation is thousands of gates to the solver. */
export function isCostly({ kind, code }: Expression): boolean {
  return kind === 'operation' && ROUNDING.has(code);
}

/** With more of those in a query, z3 takes long to give up, and does not count most of that work. */
export function isOutOfReach(cone: readonly Expression[]): boolean {
  return cone.filter(isCostly).length > 16;
}

const isFloat = ({ type }: Expression): boolean => type.domain === Domain.Float;

function literal(type: ValueType, bits: bigint | number): string {
  return type === BOOL ? String(Boolean(bits)) : bitVector(bits, type.width);
}

function realOf(value: number): string {
  let [numerator, denominator] = [Math.abs(value), 1n];
  for (; !Number.isInteger(numerator); numerator *= 2) denominator *= 2n;
  const magnitude = `(/ ${BigInt(numerator)}.0 ${denominator}.0)`;
  return value < 0 ? `(- ${magnitude})` : magnitude;
}

export class Query {
  /** The operations in it that have no meaning for the solver. A model of such a query may be no real case. */
  readonly unmodelled = new Set<Expression>();
  private readonly lines = CHOICES.map((name) => `(declare-const ${name} Bool)`);
  private readonly terms = new Map<Expression, Terms>();
  private readonly functions = new Map<string, string>();
  private readonly isReal: boolean;

  constructor(private readonly options: QueryOptions = {}) {
    this.isReal = options.arithmetic === 'reals';
  }

  get text(): string {
    return this.lines.join('\n');
  }

  has(expression: Expression): boolean {
    return this.terms.has(expression);
  }

  assert(term: string): this {
    this.lines.push(`(assert ${term})`);
    return this;
  }

  value(expression: Expression): string {
    return this.termsOf(expression).value;
  }

  /** Whether the device may have a say in its value. */
  isOpen(expression: Expression): string {
    return this.termsOf(expression).isOpen;
  }

  /** A line that names its bits, for asking a model. */
  name(name: string, expression: Expression): string {
    return `(define-fun ${name} () ${this.storedSortOf(expression.type)} ${this.shown(expression)})`;
  }

  /** Its bits, a boolean or a real. */
  private shown(expression: Expression): string {
    const { value, bits } = this.termsOf(expression);
    if (!isFloat(expression) || this.isReal) return value;
    const { width } = expression.type;
    return bits ?? ite(`(fp.isNaN ${value})`, bitVector(encodeFloat(NaN, width), width), `(fp.to_ieee_bv ${value})`);
  }

  /** Whether all that `b` may give is something that `a` may give. */
  refines(a: Expression, b: Expression, { ignoresZeroSign = false } = {}): string {
    const [ofA, ofB] = [this.termsOf(a), this.termsOf(b)];
    const isSame = ofA.isMoved && ofB.isMoved ? `(= ${ofA.bits} ${ofB.bits})` : `(= ${ofA.value} ${ofB.value})`;
    const areZeros = ignoresZeroSign && isFloat(a) && !this.isReal ? `(fp.eq ${ofA.value} ${ofB.value})` : 'false';
    return or(ofA.isAny, and(or(isSame, areZeros), or(ofA.isOpen, not(ofB.isOpen))));
  }

  private termsOf(root: Expression): Terms {
    const { isFree } = this.options;
    const isLeaf = (each: Expression): boolean => this.has(each) || isFree?.(each) === true;
    for (const each of coneOf([root], isLeaf)) {
      if (this.has(each)) continue;
      const terms = isFree?.(each) && each.operands.length > 0 ? this.free(each) : this.translate(each);
      this.terms.set(each, {
        ...terms,
        value: this.define(this.sortOf(each.type), terms.value),
        bits: terms.bits && this.define(this.storedSortOf(each.type), terms.bits),
        isOpen: this.define('Bool', terms.isOpen),
        isAny: this.define('Bool', terms.isAny),
      });
    }
    return this.terms.get(root)!;
  }

  private free({ type, isPartial }: Expression): Terms {
    return {
      ...this.stored(type, this.declare(this.storedSortOf(type))),
      isOpen: isPartial ? this.declare('Bool') : 'false',
    };
  }

  private translate(expression: Expression): Terms {
    const { kind, type, code, bits, operands } = expression;
    if (kind === 'undefined')
      return { ...this.free({ ...expression, isPartial: false }), isOpen: 'true', isAny: 'true' };
    if (kind === 'constant') {
      if (!this.isReal || !isFloat(expression)) return this.stored(type, literal(type, bits));
      const number = decodeFloat(bits, type.width);
      return Number.isFinite(number) ? this.stored(type, realOf(number)) : this.anyFunction(expression);
    }
    if (kind === 'unknown') return this.anyFunction(expression);
    const [first, second, third] = operands.map((operand) => this.termsOf(operand));
    if (code === FAULTS) return { ...DEFINED, value: this.faultsOf(operands[0]) };
    if (code === IS_UNDEFINED) return { ...DEFINED, value: first.isOpen };
    if (code === (Op.Select as number)) {
      const chosen = (a: string, b: string): string => ite(first.value, a, b);
      return {
        value: chosen(second.value, third.value),
        bits: (second.bits ?? third.bits) && chosen(this.shown(operands[1]), this.shown(operands[2])),
        isMoved: second.isMoved && third.isMoved,
        isOpen: or(first.isOpen, chosen(second.isOpen, third.isOpen)),
        isAny: chosen(second.isAny, third.isAny),
        faults: 'false',
      };
    }
    if (code === (Op.Bitcast as number) && !this.isReal)
      return { ...this.stored(type, this.shown(operands[0])), isOpen: first.isOpen, isAny: first.isAny };
    return this.operation(expression);
  }

  /** Of a free expression, nothing is known. */
  private faultsOf(expression: Expression): string {
    const isFree = expression.kind === 'operation' && this.options.isFree?.(expression);
    return isFree ? this.declare('Bool') : this.termsOf(expression).faults;
  }

  private operation(expression: Expression): Terms {
    const { type, code, operands } = expression;
    const isOnReals = this.isReal && [expression, ...operands].some(isFloat);
    const meaning: Meaning = (isOnReals ? REAL_MEANINGS : MEANINGS).get(code) ?? {};
    const values = operands.map((operand) => this.flushed(operand, this.value(operand)));
    const rounding = this.options.arithmetic === 'flushing' ? 'RTZ' : 'RNE';
    const setting = { width: type.width, widths: operands.map((operand) => operand.type.width), rounding };
    const isUndefined = this.define('Bool', meaning.undefinedIf?.(values, setting) ?? 'false');
    const formula = this.options.isAbstract?.(expression) ? undefined : meaning.value;
    const exact = formula ? formula(values, setting) : this.anyFunction(expression).value;
    const result = this.flushed(expression, exact);
    const isSettled = isUndefined === 'false' || this.options.isSettled?.(expression);
    const arbitrary = isSettled ? result : this.free({ ...expression, isPartial: false }).value;

    const decisive = DECISIVE.get(code);
    const decides = (operand: Expression): string =>
      decisive === undefined
        ? 'false'
        : and(`(= ${this.value(operand)} ${literal(type, decisive)})`, not(this.termsOf(operand).isOpen));
    const inherited = and(this.isAnyOpen(operands), not(or(...operands.map(decides))));
    return {
      value: ite(isUndefined, arbitrary, result),
      isOpen: or(isUndefined, meaning.openIf?.(values, setting) ?? 'false', inherited),
      isAny: ONTO.includes(code) ? this.termsOf(operands[0]).isAny : isUndefined,
      faults: meaning.faults ? isUndefined : 'false',
    };
  }

  private anyFunction(expression: Expression): Terms {
    const { kind, code, name, bits, type, operands } = expression;
    if (kind !== 'unknown') this.unmodelled.add(expression);
    const sorts = operands.map((operand) => this.storedSortOf(operand.type)).join(' ');
    const signature = `(${sorts}) ${this.storedSortOf(type)}`;
    const symbol = getOrAdd(this.functions, `${code} ${bits} ${type.domain} ${signature} ${name}`, () => {
      this.lines.push(`(declare-fun f${this.lines.length} ${signature})`);
      return `f${this.lines.length - 1}`;
    });
    const applied =
      operands.length > 0 ? `(${symbol} ${operands.map((operand) => this.shown(operand)).join(' ')})` : symbol;
    const terms = this.stored(type, applied);
    return {
      ...terms,
      isMoved: kind === 'unknown' && terms.isMoved,
      isOpen: this.isAnyOpen(taintingOperands(expression)),
    };
  }

  private isAnyOpen(operands: readonly Expression[]): string {
    return or(...operands.map((operand) => this.termsOf(operand).isOpen));
  }

  private flushed(expression: Expression, term: string): string {
    if (this.options.arithmetic !== 'flushing' || !isFloat(expression)) return term;
    const [x, format] = [this.define(this.sortOf(expression.type), term), floatFormat(expression.type.width)];
    return ite(`(fp.isSubnormal ${x})`, ite(`(fp.isNegative ${x})`, `(_ -zero ${format})`, `(_ +zero ${format})`), x);
  }

  /** From a term of the sort in which memory holds the type. */
  private stored({ domain, width }: ValueType, term: string): Terms {
    if (domain !== Domain.Float || this.isReal) return { ...DEFINED, value: term };
    return { ...DEFINED, value: floatOfBits(term, width), bits: term, isMoved: true };
  }

  private storedSortOf(type: ValueType): string {
    if (type === BOOL) return 'Bool';
    return type.domain === Domain.Float && this.isReal ? 'Real' : `(_ BitVec ${type.width})`;
  }

  private sortOf(type: ValueType): string {
    const isIeee = type.domain === Domain.Float && !this.isReal;
    return isIeee ? `(_ FloatingPoint ${floatFormat(type.width)})` : this.storedSortOf(type);
  }

  private declare(sort: string): string {
    return `v${this.lines.push(`(declare-const v${this.lines.length} ${sort})`) - 1}`;
  }

  private define(sort: string, term: string): string {
    if (!term.startsWith('(')) return term;
    return `v${this.lines.push(`(define-fun v${this.lines.length} () ${sort} ${term})`) - 1}`;
  }
}
