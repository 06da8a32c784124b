// Entry points that compute an Invariant output alike, such as a depth pass and a colour pass, must go on agreeing.
import { NO_INST } from '../../../ir/handles';
import { formatScalar, Machine, type Catalog, type Shader } from '../../../exec';
import type { Difference } from '../verdict/verdict';

const SEEDS = [1, 2, 4, 5, 7, 10, 11, 13];
const MAX_STEPS = 100_000;

/** For two modules: by what an entry point of the first gives, its name and what its twin gives. */
const seen = new WeakMap<Catalog, WeakMap<Catalog, Map<string, { entry: string; values: string }>>>();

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
export function lostInvarianceOf(a: Shader, b: Shader, isInvariant: (at: string) => boolean): Difference | undefined {
  if (!seen.has(a.catalog)) seen.set(a.catalog, new WeakMap());
  const known = seen.get(a.catalog)!.get(b.catalog) ?? new Map<string, { entry: string; values: string }>();
  seen.get(a.catalog)!.set(b.catalog, known);
  const [before, values] = [valuesOf(a, isInvariant), valuesOf(b, isInvariant)];
  const first = known.get(before);
  if (!first) known.set(before, { entry: a.name, values });
  if (!first || before === '' || first.entry === a.name || first.values === values) return undefined;
  return {
    kind: 'interface',
    output: `the Invariant outputs of ${first.entry} and ${a.name}`,
    a: { value: 'have the same bits', inst: NO_INST },
    b: { value: 'do not', inst: NO_INST },
  };
}
