// Entry points that compute an Invariant output alike, such as a depth pass and a colour pass, must go on agreeing.
import { formatScalar, Machine, type Shader } from '../../../exec';
import { interfaceDifference, side, type Difference } from '../verdict/verdict';

const SEEDS = [1, 2, 4, 5, 7, 10, 11, 13];
const MAX_STEPS = 100_000;

/** For two modules: by what an entry point of the first gives, its name and what its twin gives. */
export type InvariantOutputs = Map<string, { entry: string; values: string }>;

function valuesOf(shader: Shader, isInvariant: (at: string) => boolean): string {
  return SEEDS.flatMap((seed) =>
    new Machine(shader, { seed, invocations: 1 }, { maxSteps: MAX_STEPS })
      .finish()
      .outputs.filter(({ at }) => isInvariant(at))
      .map(({ at, value, type }) => `${seed} ${at} ${formatScalar(value, type)}`),
  )
    .sort()
    .join();
}

/** Compares an entry point with those of the two modules that came before it. */
export function lostInvarianceOf(
  a: Shader,
  b: Shader,
  seen: InvariantOutputs,
  isInvariant: (at: string) => boolean,
): Difference | undefined {
  const [before, values] = [valuesOf(a, isInvariant), valuesOf(b, isInvariant)];
  const first = seen.get(before);
  if (!first) seen.set(before, { entry: a.name, values });
  if (!first || before === '' || first.entry === a.name || first.values === values) return undefined;
  const output = `the Invariant outputs of ${first.entry} and ${a.name}`;
  return interfaceDifference(output, side('have the same bits'), side('do not'));
}
