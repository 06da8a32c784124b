// What generated code calls by name.
import { roundHalfToEven } from '../../../../semantics/values/floats';
import { floatOfWord, wordOfFloat } from './float-words';
import { cosine, sine } from './sine';

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function reverseBits(word: number): number {
  let bits = ((word >>> 1) & 0x55555555) | ((word & 0x55555555) << 1);
  bits = ((bits >>> 2) & 0x33333333) | ((bits & 0x33333333) << 2);
  bits = ((bits >>> 4) & 0x0f0f0f0f) | ((bits & 0x0f0f0f0f) << 4);
  bits = ((bits >>> 8) & 0x00ff00ff) | ((bits & 0x00ff00ff) << 8);
  return (bits >>> 16) | (bits << 16);
}

// prettier-ignore
const OF_MATH = [
  'abs', 'acos', 'acosh', 'asin', 'asinh', 'atan', 'atan2', 'atanh', 'ceil', 'clz32', 'cosh', 'exp', 'floor', 'imul',
  'log', 'log2', 'max', 'min', 'sign', 'sinh', 'sqrt', 'tan', 'tanh', 'trunc',
] as const;

export const FUNCTIONS = {
  ...Object.fromEntries(OF_MATH.map((name) => [name, Reflect.get(Math, name)])),
  R: Math.fround,
  sine,
  cosine,
  roundHalfToEven,
  wordOfFloat,
  floatOfWord,
  countBits,
  reverseBits,
};
