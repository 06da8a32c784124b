import { UsageError } from '../base/errors';
import type { Pass } from '../passes/utils/pass';
import { findPass } from './table';

export interface PassInvocation {
  readonly pass: Pass;
  readonly argument: string | undefined;
}

const ADCE = 'eliminate-dead-code-aggressive';
const PROMOTION = ['scalar-replacement=0', 'convert-local-access-chains', 'ssa-rewrite'];

/** Shorter than spirv-opt's list: `ssa-rewrite` does the work of the local passes, and each pass reaches a fixed point. */
// prettier-ignore
const SHARED = [
  // A callee is cleaned once, before it is copied many times.
  'wrap-opkill', 'eliminate-dead-functions', 'eliminate-dead-branches', 'merge-return', 'nest-early-exits', ...PROMOTION, 'merge-blocks',
  // Inlining frees the variables that were passed by pointer.
  'inline-entry-points-exhaustive', 'eliminate-dead-functions', 'private-to-local', ...PROMOTION, ADCE,
  'ccp', 'loop-unroll', 'eliminate-dead-branches', 'redundancy-elimination', 'combine-access-chains', 'simplify-instructions',
  // Unrolling and folding have made indices constant.
  ...PROMOTION, 'vector-dce', 'eliminate-dead-inserts', 'eliminate-dead-branches',
  'if-conversion', 'copy-propagate-arrays', 'reduce-load-size', 'merge-blocks', 'redundancy-elimination',
  'simplify-instructions', 'eliminate-dead-branches', ADCE, 'merge-blocks',
];

const LEGALIZE_HLSL = '--legalize-hlsl';

/** Each round can make an index, a condition or a trip count constant that the next one needs. */
// prettier-ignore
const LEGALIZING_ROUND = [
  'scalar-replacement=0', 'ssa-rewrite', 'ccp', 'loop-unroll', 'eliminate-dead-branches', 'simplify-instructions', ADCE,
];

// prettier-ignore
const LEGALIZATION = [
  'eliminate-dead-functions', 'prepare-resource-calls', 'wrap-opkill', 'eliminate-dead-branches', 'merge-return',
  'nest-early-exits', 'inline-entry-points-exhaustive', 'eliminate-dead-functions', 'fix-storage-class', 'private-to-local',
  ...LEGALIZING_ROUND, ...LEGALIZING_ROUND, ...LEGALIZING_ROUND,
  'scalar-replacement=0', 'ssa-rewrite', 'fix-storage-class', 'copy-propagate-arrays', 'combine-access-chains',
  'vector-dce', 'eliminate-dead-inserts', 'reduce-load-size', ADCE,
  'legalize-multidim-array', 'resolve-local-resources', 'ssa-rewrite', 'interpolate-fixup', 'dedupe-interlock-invocation',
  ADCE, 'merge-blocks', 'remove-unused-interface-variables', 'fix-opextinst-opcodes',
];

const PRESETS: Readonly<Record<string, readonly string[]>> = {
  // This pass spends instructions to help the driver, and any promotion after it would undo that.
  '-O': [...SHARED, 'preset-switch-results'],
  '-Os': [...SHARED, 'eliminate-dead-members', ADCE],
  [LEGALIZE_HLSL]: LEGALIZATION,
};

export const PRESET_FLAGS: readonly string[] = Object.keys(PRESETS);

export function legalizesHlsl(flags: readonly string[]): boolean {
  return flags.includes(LEGALIZE_HLSL);
}

/** The options that presets among the flags turn on, here as in spirv-opt. */
export function optionsOfPresets(flags: readonly string[]): string[] {
  return legalizesHlsl(flags) ? ['--before-hlsl-legalization'] : [];
}

/** The passes that flags such as `-O` and `--scalar-replacement=8` stand for, in order. */
export function parsePipeline(flags: readonly string[]): PassInvocation[] {
  return flags.flatMap((flag) =>
    Object.hasOwn(PRESETS, flag) ? PRESETS[flag].map((entry) => parsePassFlag(`--${entry}`)) : [parsePassFlag(flag)],
  );
}

export function flagOf({ pass, argument }: PassInvocation): string {
  return argument === undefined ? `--${pass.name}` : `--${pass.name}=${argument}`;
}

function parsePassFlag(flag: string): PassInvocation {
  const { name = '', argument } = (/^--(?<name>[^=]+)(?:=(?<argument>.*))?$/s.exec(flag)?.groups ?? {}) as Partial<
    Record<string, string>
  >;
  const pass = findPass(name);
  if (!pass) throw new UsageError(`unknown flag ${flag}`);
  const complaint = complaintAbout(pass, argument);
  if (complaint) throw new UsageError(`--${name} ${complaint}`);
  return { pass, argument };
}

function complaintAbout({ parameter }: Pass, argument: string | undefined): string | undefined {
  if (argument === undefined) return parameter?.isRequired ? `needs an argument: ${parameter.placeholder}` : undefined;
  return parameter ? parameter.complaint(argument) : 'takes no argument';
}
