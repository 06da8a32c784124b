// Asks the user's other spirv-opts whether they have the fault.
import { InputError } from '../../../core/base/errors';
import { version } from '../../../../package.json';
import type { ExternalChoice } from '../../toolchains/optimizer';
import { probeOptimizer } from '../../toolchains/spirv-opt/probe';
import { Examiner, RefusedFlagsError } from './examiner';
import { isSame, symptomIn } from './oracle';
import type { Shrunk } from './shrink';

export interface Release {
  /** Without the user's name for it, and without its path. */
  readonly title: string;
  readonly hash?: string;
}

export interface Answer extends Release {
  readonly answer: 'has the fault' | 'does not have it' | 'fails in another way' | 'does not take these flags';
}

export async function releaseOf(choice: ExternalChoice | undefined, signal: AbortSignal): Promise<Release> {
  if (!choice) return { title: `SpirScope ${version}` };
  const probe = await probeOptimizer(choice.path, signal);
  return { title: `spirv-opt ${probe.version}`, hash: probe.hash };
}

async function answerOf(
  optimizer: ExternalChoice,
  { fault, best }: Shrunk,
  signal: AbortSignal,
): Promise<Answer['answer']> {
  const examiner = new Examiner({ ...fault.bench, optimizer }, signal);
  try {
    const seen = await symptomIn(examiner, fault, best);
    if (!seen) return 'does not have it';
    return isSame(seen, fault.symptom) ? 'has the fault' : 'fails in another way';
  } catch (error) {
    if (error instanceof RefusedFlagsError) return 'does not take these flags';
    throw error;
  }
}

/** Each binary once, newest first, but for those among `known` and those that no longer start. */
export async function askReleases(
  choices: readonly ExternalChoice[],
  known: readonly Release[],
  shrunk: Shrunk,
  signal: AbortSignal,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const choice of choices) {
    const release = await releaseOf(choice, signal).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (!release || [...known, ...answers].some(({ hash }) => hash === release.hash)) continue;
    answers.push({ ...release, answer: await answerOf(choice, shrunk, signal) });
  }
  return answers.sort((a, b) => b.title.localeCompare(a.title, 'en', { numeric: true }));
}
