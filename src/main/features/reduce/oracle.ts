// Whether a candidate shows the same fault.
import { traitsOf } from '../../../core/pipeline/table';
import type { Case } from '../../../core/tools/reduce';
import { isOption, withoutEnding } from '../../toolchains/spirv-opt/plan';
import { isModule, RefusedFlagsError, type Examiner } from './examiner';
import { lossOf } from './figures';
import { faintnessOf } from './identity';
import type { Fault, Symptom } from './models';

/** A run that takes longer than a second, and a second more for so many words, is taken to hang until the end shows. */
const HANG_WORDS_PER_SECOND = 5000;

export function hangSecondsFor(words: Uint32Array): number {
  return 1 + Math.floor(words.length / HANG_WORDS_PER_SECOND);
}

export function passNameOf(flag: string): string {
  return withoutEnding(flag).replace(/^-+/, '').split('=')[0];
}

export function changesBehaviour(flag: string): boolean {
  return Boolean(traitsOf(passNameOf(flag)).changesBehaviour);
}

/** What is wrong with a case, where only the fault's own kind and what stands in its way are looked for. */
export async function symptomIn(
  examiner: Examiner,
  fault: Fault,
  { words, flags, input }: Case,
): Promise<Symptom | undefined> {
  const { kind, identity, isSeenByVerifier } = fault.symptom;
  const seconds = fault.seconds ?? hangSecondsFor(words);
  const output = await examiner.optimize(words, flags, { seconds });
  if (kind !== 'worse') return examiner.examine(output, { kind, reference: words, input, isSeenByVerifier });
  if (!isModule(output)) return output;
  const loss = await lossOf(examiner, { words, flags, output }, { identity, seconds });
  return 'reason' in loss ? undefined : ((await examiner.examine(output, { kind: 'invalid' })) ?? loss);
}

export function isSame(seen: Symptom | undefined, first: Symptom, identities = [first.identity]): seen is Symptom {
  return (
    seen?.kind === first.kind &&
    identities.includes(seen.identity) &&
    faintnessOf(seen.difference) <= faintnessOf(first.difference)
  );
}

/** The checks come in the order in which they refuse most for the least time. */
async function check(examiner: Examiner, fault: Fault, candidate: Case): Promise<Symptom | undefined> {
  const { bench, symptom, pass, whole } = fault;
  const { words, flags } = candidate;
  const isWhole = String(flags) === String(whole?.flags);
  // With fewer passes than the baseline, anything is worse.
  if (bench.against?.flags?.length && !isWhole) return undefined;
  if (bench.test && examiner.complaintOfSpirvVal(words, bench.candidateRules)) return undefined;
  const seen = await symptomIn(examiner, fault, candidate);
  if (!isSame(seen, symptom)) return undefined;
  if (!bench.test && examiner.complaintOfSpirvVal(words, bench.candidateRules)) return undefined;
  if (pass && symptom.kind === 'test' && (await examiner.runTest(words)).mark !== 'good') return undefined;

  const earlier = flags.slice(0, -1);
  if (pass && !earlier.every(isOption) && (await symptomIn(examiner, fault, { ...candidate, flags: earlier })))
    return undefined;
  if (!whole || isWhole) return seen;
  const again = await symptomIn(examiner, fault, { ...candidate, flags: whole.flags });
  return isSame(again, symptom, [symptom.identity, whole.identity]) ? seen : undefined;
}

export async function sightingIn(examiner: Examiner, fault: Fault, candidate: Case): Promise<Symptom | undefined> {
  try {
    return await check(examiner, fault, candidate);
  } catch (error) {
    if (error instanceof RefusedFlagsError) return undefined;
    throw error;
  }
}
