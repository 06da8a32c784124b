// GLSL's operators, with the brackets that they need and those that a reader expects.
import { Code, join, Level, owned, Precision, token } from './code';

const LEVELS: Readonly<Record<string, Level>> = {
  '||': Level.Or,
  '&&': Level.And,
  '|': Level.BitOr,
  '^': Level.BitXor,
  '&': Level.BitAnd,
  '==': Level.Equality,
  '!=': Level.Equality,
  '<': Level.Order,
  '>': Level.Order,
  '<=': Level.Order,
  '>=': Level.Order,
  '<<': Level.Shift,
  '>>': Level.Shift,
  '+': Level.Sum,
  '-': Level.Sum,
  '*': Level.Product,
  '/': Level.Product,
  '%': Level.Product,
};
const OPERATORS = new Map(Object.entries(LEVELS).map(([sign, level]) => [sign, { level, spaced: ` ${sign} ` }]));

const OPPOSITES: Readonly<Partial<Record<string, string>>> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '>=': '<',
  '>': '<=',
  '<=': '>',
};

/** The form of an order of floats, which has no opposite: with a NaN both are false. */
export const FLOAT_ORDER = 'float order';

export function bound(code: Code, level: Level): Code {
  return code.level >= level ? code : join(['(', code, ')']);
}

function isBitwise(level: Level): boolean {
  return (level >= Level.BitOr && level <= Level.BitAnd) || level === Level.Shift;
}

export function binary(left: Code, sign: string, right: Code): Code {
  const { level, spaced } = OPERATORS.get(sign)!;
  const isLogical = level <= Level.And;
  const isComparison = level === Level.Equality || level === Level.Order;
  const least: Level = isBitwise(level) ? Level.Unary : isLogical ? Level.BitOr : isComparison ? Level.Sum : level + 1;
  const first = left.level === level && !isComparison && level !== Level.Shift ? left : bound(left, least);
  const second = right.level === level && isLogical ? right : bound(right, least);
  const code = join([first, spaced, second], level).madeOf(sign, left, right);
  return isLogical || isComparison ? code.at(Precision.None) : code;
}

export function unary(sign: string, operand: Code): Code {
  return join([sign, bound(operand, Level.Atom)], Level.Unary);
}

export function not(condition: Code): Code {
  const { form, left, right, inst } = condition;
  if (form === '!') return left!;
  const opposite = OPPOSITES[form];
  return opposite ? owned(binary(left!, opposite, right!), inst) : unary('!', condition).madeOf('!', condition);
}

export function choice(condition: Code, ifTrue: Code, ifFalse: Code): Code {
  const parts = [bound(condition, Level.Or), ' ? ', bound(ifTrue, Level.Or), ' : ', bound(ifFalse, Level.Choice)];
  return join(parts, Level.Choice);
}

export function field(base: Code, name: Code): Code {
  return join([bound(base, Level.Atom), '.', name]);
}

export function indexed(base: Code, index: Code): Code {
  return join([bound(base, Level.Atom), '[', index, ']']).at(base.precision);
}

const LANES = 'xyzw';
const SINGLE_LANES = Array.from(LANES, (lane) => token('member', lane));

export function swizzle(vector: Code, lanes: readonly number[]): Code {
  const isTwice = vector.form === 'swizzle' && lanes.every((lane) => lane < vector.right!.text.length);
  const [base, letters] = isTwice ? [vector.left!, vector.right!.text] : [vector, LANES];
  const name =
    lanes.length === 1 && !isTwice
      ? SINGLE_LANES[lanes[0]]
      : token('member', lanes.map((lane) => letters[lane]).join(''));
  return field(base, name).madeOf('swizzle', base, name);
}

const COMPOUND = new Set(['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>']);

export function assignment(target: Code, value: Code): Code {
  const { form, left, right } = value;
  if (!COMPOUND.has(form) || left!.text !== target.text) return join([target, ' = ', value], Level.Assignment);
  const isStep = (form === '+' || form === '-') && right!.text.length <= 2 && /^1u?$/.test(right!.text);
  const sign = owned(token('operator', isStep ? form + form : `${form}=`), value.inst);
  return join(isStep ? [target, sign] : [target, ' ', sign, ' ', right!], Level.Assignment);
}
