import { UsageError } from '../errors';
import type { Pass } from './pass';
import { findPass } from './table';

export interface PassInvocation {
  readonly pass: Pass;
  readonly argument: string | undefined;
}

const ADCE = 'eliminate-dead-code-aggressive';
const INLINING = [
  'wrap-opkill',
  'eliminate-dead-branches',
  'merge-return',
  'inline-entry-points-exhaustive',
  'eliminate-dead-functions',
];
const LOCAL_FORWARDING = ['eliminate-local-single-block', 'eliminate-local-single-store'];
const PROMOTION = [
  'scalar-replacement=0',
  'convert-local-access-chains',
  ...LOCAL_FORWARDING,
  ADCE,
  'ssa-rewrite',
  ADCE,
];

/** The passes behind `-O` and `-Os`, in spirv-opt's order. */
// prettier-ignore
const PRESETS: Readonly<Record<string, readonly string[]>> = {
  '-O': [
    ...INLINING, ADCE, 'private-to-local', ...LOCAL_FORWARDING, ADCE,
    ...PROMOTION, 'ccp', ADCE, 'loop-unroll', 'eliminate-dead-branches', 'redundancy-elimination',
    'combine-access-chains', 'simplify-instructions',
    ...PROMOTION, 'vector-dce', 'eliminate-dead-inserts', 'eliminate-dead-branches', 'simplify-instructions',
    'if-conversion', 'copy-propagate-arrays', 'reduce-load-size', ADCE, 'merge-blocks', 'redundancy-elimination',
    'eliminate-dead-branches', 'merge-blocks', 'simplify-instructions',
  ],
  '-Os': [
    ...INLINING, 'private-to-local', 'scalar-replacement=0', 'ssa-rewrite', 'ccp', 'loop-unroll',
    'eliminate-dead-branches', 'simplify-instructions', 'scalar-replacement=0', 'eliminate-local-single-store',
    'if-conversion', 'simplify-instructions', ADCE, 'eliminate-dead-branches', 'merge-blocks',
    'convert-local-access-chains', 'eliminate-local-single-block', ADCE, 'copy-propagate-arrays', 'vector-dce',
    'eliminate-dead-inserts', 'eliminate-dead-members', 'eliminate-local-single-store', 'merge-blocks', 'ssa-rewrite',
    'redundancy-elimination', 'simplify-instructions', ADCE, 'cfg-cleanup',
  ],
};

export const PRESET_FLAGS: readonly string[] = Object.keys(PRESETS);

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
