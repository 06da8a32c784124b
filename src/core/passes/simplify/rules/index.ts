import type { Inst } from '../../../ir/handles';
import type { Module } from '../../../ir/module';
import { isFixedConstant } from '../../../spirv/opcodes';
import type { Matcher } from '../matcher';
import type { Code, Simplification } from '../simplification';
import { ALGEBRA_RULES } from './algebra';
import { BIT_RULES } from './bits';
import { COMPARISON_RULES } from './comparisons';
import { CONVERSION_RULES } from './conversions';
import { EXTRACT_RULES } from './extracts';
import { FLOAT_RULES } from './floats';
import { FOLDING_RULES } from './folding';
import { FORWARDING_RULES } from './forwarding';
import { FUNCTION_RULES } from './functions';
import { INSERT_RULES } from './inserts';
import { INTEGER_RULES } from './integers';
import { LOGIC_RULES } from './logic';
import { MATRIX_RULES } from './matrices';
import { MEMORY_RULES } from './memory';
import { REASSOCIATION_RULES } from './reassociation';
import { SUM_RULES } from './sums';
import { VECTOR_RULES } from './vectors';

/** These only move values, so they hold for every type. They come first because they reuse what exists. */
const STRUCTURAL_RULES = [...FORWARDING_RULES, ...EXTRACT_RULES, ...MEMORY_RULES];

/** In order of preference. */
export const RULES: readonly Simplification[] = [
  ...STRUCTURAL_RULES,
  ...FOLDING_RULES,
  ...INSERT_RULES,
  ...ALGEBRA_RULES,
  ...INTEGER_RULES,
  ...FLOAT_RULES,
  ...SUM_RULES,
  ...REASSOCIATION_RULES,
  ...BIT_RULES,
  ...COMPARISON_RULES,
  ...LOGIC_RULES,
  ...FUNCTION_RULES,
  ...CONVERSION_RULES,
  ...MATRIX_RULES,
  ...VECTOR_RULES,
];

/** The rules for one code, by what is known of an instruction at a glance. */
interface Candidates {
  readonly all: Simplification[];
  readonly withoutConstant: Simplification[];
  readonly forAnyType: Simplification[];
}

const FOR_ANY_TYPE = new Set([...STRUCTURAL_RULES, ...INSERT_RULES]);
const CANDIDATES = new Map<Code, Candidates>();
for (const rule of RULES) {
  for (const code of rule.codes) {
    const candidates = CANDIDATES.get(code) ?? { all: [], withoutConstant: [], forAnyType: [] };
    CANDIDATES.set(code, candidates);
    candidates.all.push(rule);
    if (!rule.takesConstant) candidates.withoutConstant.push(rule);
    if (FOR_ANY_TYPE.has(rule)) candidates.forAnyType.push(rule);
  }
}

function hasConstantOperand(ir: Module, inst: Inst): boolean {
  for (let i = 0, count = ir.argCount(inst); i < count; i++) {
    if (ir.isIdArg(inst, i) && isFixedConstant(ir.opOf(ir.arg(inst, i)))) return true;
  }
  return false;
}

/** Arithmetic on a type that the evaluator does not model, such as a cooperative matrix, is left alone. */
export function rulesFor(m: Matcher, inst: Inst): readonly Simplification[] | undefined {
  const candidates = CANDIDATES.get(m.code(inst));
  if (!candidates || !m.folder.types.of(m.ir.type(inst))) return candidates?.forAnyType;
  // Where no rule depends on the answer, a long list of operands need not be read.
  const matters = candidates.withoutConstant.length < candidates.all.length;
  return matters && hasConstantOperand(m.ir, inst) ? candidates.all : candidates.withoutConstant;
}
