import { Kind } from '../spirv/generated/enums';
import { INSTRUCTIONS, isIdKind, OPERAND_KINDS, Quantifier, type OperandSpec } from '../spirv/grammar';

/** What an instruction's first word, its opcode and length, says about the others. */
export interface WordPlan {
  /** Which word is the result id; 0 if none is. */
  readonly result: number;
  /** So many words are ids, and the rest literals; or MUST_DECODE. */
  readonly idCount: number;
}

export const MUST_DECODE = 0xffff;

const plans = new Map<number, WordPlan>();

/** By first word. Most instructions share a few hundred, which spares the decoder nearly all of its work. */
export function wordPlans(firstWords: Uint32Array): ReadonlyMap<number, WordPlan> {
  for (const word of new Set(firstWords)) if (!plans.has(word)) plans.set(word, planOf(word));
  return plans;
}

function planOf(firstWord: number): WordPlan {
  const entry = INSTRUCTIONS.get(firstWord & 0xffff);
  const count = (firstWord >>> 16) - 1;
  const fixed = Number(entry?.hasType) + Number(entry?.hasResult);
  if (!entry || fixed > count) return { result: 0, idCount: MUST_DECODE };
  const idOperands = leadingIds(entry.operands, count - fixed);
  return { result: entry.hasResult ? fixed : 0, idCount: idOperands === undefined ? MUST_DECODE : fixed + idOperands };
}

function leadingIds(specs: readonly OperandSpec[], count: number): number | undefined {
  for (let index = 0; index < count; index++) {
    if (index === specs.length) return undefined;
    const { kind, quantifier } = specs[index];
    if (kind !== Kind.PairIdRefIdRef && !isIdKind(kind)) {
      return areLiterals(specs.slice(index), count - index) ? index : undefined;
    }
    if (quantifier === Quantifier.Many) break;
  }
  return count;
}

/** A last word has no room for parameters, whatever enumerant it is. */
function areLiterals(specs: readonly OperandSpec[], count: number): boolean {
  if (count === 1) return OPERAND_KINDS[specs[0].kind].category !== 'Composite';
  const hasRoom = count <= specs.length || specs[specs.length - 1].quantifier === Quantifier.Many;
  return hasRoom && specs.every(({ kind }) => kind === Kind.LiteralInteger);
}
