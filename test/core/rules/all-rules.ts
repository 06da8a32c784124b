import { entriesFor } from '../../../src/core/rules/table';
import { glsl } from '../../../src/core/semantics/codes';
import { Glsl, Op } from '../../../src/core/spirv/generated/enums';

const numbersIn = (names: object) => Object.values(names).filter((value) => typeof value === 'number');

export const RULES = [
  ...new Set([...numbersIn(Op), ...numbersIn(Glsl).map(glsl)].flatMap(entriesFor).flatMap(({ rules }) => rules())),
];
