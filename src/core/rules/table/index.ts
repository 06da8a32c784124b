import type { Simplification } from '../simplification';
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
import { SCALING_RULES } from './scalings';
import { SUM_RULES } from './sums';
import { VECTOR_RULES } from './vectors';

/** These only move values, so they hold for every type. They come first because they reuse what exists. */
export const STRUCTURAL_RULES = [...FORWARDING_RULES, ...EXTRACT_RULES, ...MEMORY_RULES];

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
  ...SCALING_RULES,
];
