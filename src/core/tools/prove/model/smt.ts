// The few forms of SMT-LIB that the meanings are written in.

export const EXPONENT_BITS: Readonly<Record<number, number>> = { 16: 5, 32: 8, 64: 11 };

export function bitVector(value: bigint | number, width: number): string {
  return `(_ bv${BigInt.asUintN(width, BigInt(value))} ${width})`;
}

export function floatFormat(width: number): string {
  return `${EXPONENT_BITS[width]} ${width - EXPONENT_BITS[width]}`;
}

export function floatOfBits(bits: string, width: number): string {
  return `((_ to_fp ${floatFormat(width)}) ${bits})`;
}

export function ite(condition: string, a: string, b: string): string {
  return condition === 'false' || a === b ? b : `(ite ${condition} ${a} ${b})`;
}

function joined(operator: string, neutral: string, decisive: string, all: readonly string[]): string {
  const terms = [...new Set(all)].filter((term) => term !== neutral);
  if (terms.includes(decisive)) return decisive;
  return terms.length > 1 ? `(${operator} ${terms.join(' ')})` : (terms.at(0) ?? neutral);
}

export const and = (...terms: string[]): string => joined('and', 'true', 'false', terms);
export const or = (...terms: string[]): string => joined('or', 'false', 'true', terms);

export function not(term: string): string {
  return term === 'true' ? 'false' : term === 'false' ? 'true' : `(not ${term})`;
}

export function resized(term: string, from: number, to: number, extension = 'zero_extend'): string {
  if (from === to) return term;
  return from > to ? `((_ extract ${to - 1} 0) ${term})` : `((_ ${extension} ${to - from}) ${term})`;
}
