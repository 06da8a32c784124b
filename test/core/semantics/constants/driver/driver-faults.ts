import { isDenormal, roundFloat } from '../../../../../src/core/semantics/values/floats';

export interface DriverFault {
  /** Matches the titles of cases, such as `OpFConvert f16 (f64)`. */
  cases: RegExp;
  reason: string;
  /** Takes the scalars of the operands, integers as unsigned, and the width of the first. */
  when: (numbers: number[], width: number) => boolean;
}

/** Where lavapipe 22.3 departs from SPIR-V. floats.test.ts holds the evaluator to the right floats there. */
export const DRIVER_FAULTS: DriverFault[] = [
  {
    cases: /^OpSMod .*\)$/,
    reason: "It gives the dividend's sign. Vulkan allows that without maintenance8; SPIR-V asks for the divisor's.",
    when: ([a, b], width) => a >= 2 ** (width - 1) || b >= 2 ** (width - 1),
  },
  {
    cases: /^[FN](Min|Max|Clamp) /,
    reason: 'It does not take -0 to be less than +0.',
    when: (numbers) => [0, -0].every((zero) => numbers.some((x) => Object.is(x, zero))),
  },
  {
    cases: /^ModfStruct /,
    reason: 'It loses the sign of -0, which both parts must have.',
    when: ([x]) => Object.is(x, -0),
  },
  {
    cases: /^FrexpStruct /,
    reason: 'It neither flushes a denormal nor normalizes it, so the parts do not multiply to the operand.',
    when: ([x], width) => isDenormal(x, width),
  },
  {
    cases: /^OpFConvert f16 \(f64\)/,
    reason: 'It goes through 32 bits, and so rounds twice.',
    when: ([x]) => !Object.is(roundFloat(Math.fround(x), 16), roundFloat(x, 16)),
  },
];
