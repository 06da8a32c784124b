import { memoized } from '../../base/maps';
import { FIRST_GLSL_CODE, type Code } from '../../semantics/codes';
import { Op } from '../../spirv/generated/enums';
import { namesOf, OPCODES } from '../notation/opcodes';
import { outlineOf } from '../notation/outline';
import { Line } from '../notation/parse';
import { Pattern } from './pattern';
import type { Prefilter, Simplification } from '../simplification';
import { EXTRACT_RULES } from './extracts';
import { FOLDING_RULES } from './folding';
import { FORWARDING_RULES } from './forwarding';
import { INSERT_RULES } from './inserts';
import { SPLATS } from './lanes';
import { LAWS, LINES, MOVES } from './lines';
import { MATRIX_RULES } from './matrices';
import { MEMORY_RULES } from './memory';
import { SCALING_RULES } from './scalings';
import { VECTOR_RULES } from './vectors';

/** These only move values, so they hold for every type. They come first because they reuse what exists. */
const STRUCTURAL_RULES = [...FORWARDING_RULES, ...EXTRACT_RULES, ...MEMORY_RULES];
const LANE_RULES = [...MATRIX_RULES, ...VECTOR_RULES, ...SCALING_RULES];

/** A line of the table or a rule that is code, for one opcode. A line is parsed once an instruction passes the prefilter. */
export interface Entry extends Prefilter {
  /** Without this, a type that the evaluator does not model, such as a cooperative matrix, is left alone. */
  readonly takesAnyType: boolean;
  readonly rules: () => readonly Simplification[];
}

const outlined = memoized(outlineOf);

function opsNamed(name: string): readonly Op[] {
  const code = OPCODES.get(name)?.code;
  if (code === undefined) return [];
  return name === 'Splat' ? SPLATS : [code < FIRST_GLSL_CODE ? code : Op.ExtInst];
}

function patternsOf(text: string, root: string): Pattern[] {
  const name = text.slice(0, text.indexOf(' ') + 1);
  const reason = LINES.find((line) => line.startsWith(name))!.split(' -- ')[1];
  return new Line(text).rules(root).map((rule) => new Pattern(rule, reason));
}

function linesWith(roots: readonly string[], lines: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  for (const root of roots) {
    for (const text of lines.filter((line) => line.includes(root))) {
      const { types, roots, inner, takesConstant } = outlined(text);
      if (!roots.includes(root)) continue;
      let patterns: Pattern[] | undefined;
      const rules = (): Pattern[] => (patterns ??= patternsOf(text, root));
      entries.push({ takesAnyType: types === 'any', takesConstant, takesResultOf: inner?.flatMap(opsNamed), rules });
    }
  }
  return entries;
}

function codeWith(code: Code, rules: readonly Simplification[], takesAnyType: boolean): Entry[] {
  return rules
    .filter(({ codes }) => codes.includes(code))
    .map((rule) => ({
      takesAnyType,
      takesConstant: rule.takesConstant,
      takesResultOf: rule.takesResultOf,
      rules: () => [rule],
    }));
}

/** In order of preference. */
export function entriesFor(code: Code): Entry[] {
  const roots = namesOf(code);
  return [
    ...linesWith(roots, MOVES),
    ...codeWith(code, STRUCTURAL_RULES, true),
    ...codeWith(code, FOLDING_RULES, false),
    ...codeWith(code, INSERT_RULES, true),
    ...linesWith(roots, LAWS),
    ...codeWith(code, LANE_RULES, false),
  ];
}
