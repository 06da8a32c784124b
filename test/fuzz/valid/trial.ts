// Runs passes on one module, and asks the project's own judges.
import { Dice } from '../../../src/core/exec/resources/generate';
import type { Module } from '../../../src/core/ir/module';
import { parseModule } from '../../../src/core/ir/parse';
import type { Pass } from '../../../src/core/passes/utils/pass';
import { runPasses } from '../../../src/core/pipeline/driver';
import { parsePipeline, type PassInvocation } from '../../../src/core/pipeline/pipelines';
import { PASSES } from '../../../src/core/pipeline/table';
import { compareBehaviour, type Verdict } from '../../../src/core/tools/equivalence';
import type { Case } from '../../../src/core/tools/reduce';
import { verify } from '../../../src/core/verifier';
import { FIRST_BOOLEAN_ID } from './generator/values';
import { TARGET_ENV } from './judges';

/** A pass takes any of these that it accepts. */
const ARGUMENTS = ['0', '2', '100', '0:1', `${FIRST_BOOLEAN_ID}:true`];
/** These clear the way for the others. */
const OPENERS = [
  '--inline-entry-points-exhaustive',
  '--scalar-replacement',
  '--ssa-rewrite',
  '--simplify-instructions',
];
const VERIFY_INPUTS = 4;

export function randomFlags(seed: number): string[] {
  const dice = new Dice(Math.imul(seed, 0x85ebca6b));
  const passes = dice.between(1, 6) === 1 ? PASSES : PASSES.filter(({ changesBehaviour }) => !changesBehaviour);
  const flags = Array.from({ length: dice.between(4, 15) }, () => flagsFor(dice.pick(passes), dice)).flat();
  const insert = (flag: string) => flags.splice(dice.between(0, flags.length), 0, flag);
  for (const flag of OPENERS) if (dice.between(1, 2) === 1) insert(flag);
  insert(dice.between(1, 6) === 1 ? dice.pick(['-O', '-Os']) : '--simplify-instructions');
  return flags;
}

function flagsFor({ name, parameter }: Pass, dice: Dice): string[] {
  if (!parameter || (!parameter.isRequired && dice.between(1, 2) === 1)) return [`--${name}`];
  const accepted = ARGUMENTS.filter((argument) => !parameter.complaint(argument));
  return accepted.length > 0 ? [`--${name}=${dice.pick(accepted)}`] : [];
}

export interface Optimized {
  readonly words: Uint32Array;
  /** The module before the first change that was meant to alter its behaviour. Undefined if that is the original. */
  readonly comparable: Uint32Array | undefined;
  readonly passes: ReadonlySet<string>;
  readonly rules: ReadonlySet<string>;
}

export type Planner = (flags: readonly string[]) => PassInvocation[];

export function optimize({ words, flags }: Case, plan: Planner = parsePipeline): Optimized {
  const ir = parseModule(words);
  const [passes, rules] = [new Set<string>(), new Set<string>()];
  let [isComparable, isChanged] = [true, false];
  let earlier = words;
  runPasses(ir, plan(flags), {
    record: true,
    beforePass: ({ pass }) => {
      if (pass.changesBehaviour && isComparable) earlier = ir.toWords();
    },
    afterPass: ({ invocation: { pass }, steps, journal }) => {
      if (steps === 0) return;
      if (pass.changesBehaviour) isComparable = false;
      isChanged ||= isComparable;
      passes.add(pass.name);
      const declined = new Set(journal!.remarks.map(({ rule }) => rule));
      journal!.rules.forEach(({ name }, i) => declined.has(i) || rules.add(name));
    },
  });
  const result = ir.toWords();
  const comparable = isComparable ? result : earlier;
  return { words: result, comparable: isChanged ? comparable : undefined, passes, rules };
}

export function verifierComplaint(ir: Module): string | undefined {
  return verify(ir, { targetEnv: TARGET_ENV }).at(0)?.message;
}

export function compare(before: Module, after: Module, input?: Case['input']): Verdict {
  return compareBehaviour(before, after, { inputs: input ? 1 : VERIFY_INPUTS, input });
}
