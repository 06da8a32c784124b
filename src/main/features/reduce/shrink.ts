// Finds a fault, and reduces it on all cores.
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { withoutResources } from '../../../core/exec/resources/input';
import { countsOf } from '../../../core/ir/snapshot';
import { loadWords } from '../../../core/spirv/loading/load';
import { parseModule } from '../../../core/ir/parse';
import { buildCandidate, reduce, type Case, type Reduced } from '../../../core/tools/reduce';
import { Jobs } from '../../platform/jobs/jobs';
import { settingsOf } from '../../toolchains/spirv-opt/plan';
import { benchFor } from './bench';
import { Examiner, moduleOf } from './examiner';
import { COSTLY_WORDS, Finder } from './find';
import type { Fault, Found, NoFault, Reduction, ReductionProgress, Request, Symptom } from './models';
import { notesOn } from './notes';
import { isSame, sightingIn, symptomIn } from './oracle';
import * as tasks from './tasks';

/**
 * A smaller candidate is made and judged on this thread: most of its time goes to the programs, which run side by side
 * anyway, and another thread would first have to compile all the code.
 */
const MIN_THREAD_WORDS = 20_000;

/** Where a costly module has become small enough for all of the user's flags to run on each candidate. */
const CHEAP_WORDS = 10_000;

const STOPPED: NoFault = { verdict: 'inconclusive', reason: 'it was stopped before the fault was found' };

export interface Listener {
  /** Ends the search for the fault, and the reduction with the best that it has. */
  readonly signal: AbortSignal;
  readonly onProgress: (progress: ReductionProgress) => void;
  readonly onBetter?: (best: Case) => void;
}

export interface Prepared extends Found {
  readonly instructions: number;
  readonly notes: readonly string[];
}

export interface Shrunk {
  readonly reduction: Reduction;
  readonly fault: Fault;
  readonly best: Case;
  readonly sighting: Symptom;
}

/** Of a binary or assembly text. */
export function wordsOf(bytes: Uint8Array, flags: readonly string[]): Uint32Array {
  const settings = settingsOf(flags);
  return parseModule(loadWords(bytes, settings).words, settings).toWords();
}

export async function findFault(request: Request, { signal, onProgress }: Listener): Promise<Prepared | NoFault> {
  const { words } = request;
  const { instructions } = countsOf(moduleOf(words));
  const notes: string[] = [];
  const bench = benchFor(request, signal, notes);
  if ('verdict' in bench) return bench;
  const found = await new Finder(new Examiner(bench, signal), words, request, (text) => onProgress({ text }))
    .find()
    .catch((error: unknown): NoFault => {
      if (!signal.aborted) throw error;
      return STOPPED;
    });
  return 'verdict' in found ? found : { ...found, instructions, notes };
}

async function reduceFault(
  found: Found,
  lanes: number,
  { signal, onProgress, onBetter }: Listener,
  enoughWords = 0,
): Promise<Reduced<Symptom>> {
  const { fault, start, sighting, shortcuts } = found;
  const { bench } = fault;
  const jobs = new Jobs();
  // One signal warns about more than ten listeners.
  const own = (): AbortSignal => AbortSignal.any([signal]);
  const examiner = new Examiner(bench, signal);
  const isLarge = ({ words }: Case): boolean => lanes > 1 && words.length >= MIN_THREAD_WORDS;
  // This thread knows what the user's test has seen, and keeps the drivers.
  const isMovable = !bench.test && !bench.against?.gpu;
  const unlessStopped = (error: unknown): undefined => {
    if (!signal.aborted) throw error;
  };
  const oracle = (candidate: Case): Promise<Symptom | undefined> =>
    (isMovable && isLarge(candidate)
      ? jobs.run(tasks.judgeCandidate, { fault, candidate }, { signal: own() })
      : sightingIn(examiner, fault, candidate)
    ).catch(unlessStopped);
  let instructions: number | undefined;
  let isEnough = false;
  try {
    return await reduce(start, sighting, oracle, {
      shortcuts,
      lanes,
      verifier: settingsOf(bench.candidateRules),
      keepsLastFlag: fault.pass !== undefined,
      staysDefined: fault.symptom.kind === 'test' || fault.symptom.kind === 'worse',
      // The pause lets a Stop arrive.
      build: (order) =>
        isLarge(order.base)
          ? jobs.run(tasks.buildCandidate, order, { signal: own() }).catch(unlessStopped)
          : setImmediate(order).then(buildCandidate),
      isStopped: () => signal.aborted || isEnough,
      onBetter(reduced) {
        ({ instructions } = reduced);
        isEnough = reduced.best.words.length <= enoughWords;
        onBetter?.(reduced.best);
      },
      onTrial: (step) => onProgress({ text: `Trying ${step}`, instructions }),
    });
  } finally {
    await jobs.close();
  }
}

/** A whole pipeline can take a minute on a large module, so until that is small only the guilty pass is run. */
async function madeCheap(prepared: Prepared, lanes: number, listener: Listener): Promise<Prepared> {
  const { fault, start, notes } = prepared;
  if (!fault.whole || !fault.pass || start.words.length <= COSTLY_WORDS) return prepared;
  const ofPass = { ...fault, whole: undefined };
  const { best, sighting } = await reduceFault({ ...prepared, fault: ofPass }, lanes, listener, CHEAP_WORDS);
  const cheap = { ...prepared, start: best, sighting, shortcuts: [] };
  const { signal } = listener;
  const seen = await sightingIn(new Examiner(fault.bench, signal), fault, best).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (seen) return cheap;
  return { ...cheap, fault: ofPass, notes: [...notes, 'the fault may now show only with the flags that are left'] };
}

export async function shrink(first: Prepared, { lanes }: Pick<Request, 'lanes'>, listener: Listener): Promise<Shrunk> {
  const { signal, onProgress } = listener;
  // A test may well write to a file of its own, or need the GPU for itself.
  const width = lanes ?? (first.fault.bench.test ? 1 : availableParallelism());
  onProgress({ text: 'Shrinking', instructions: first.instructions });
  const prepared = await madeCheap(first, width, listener);
  let { fault } = prepared;
  let reduced = await reduceFault(prepared, width, listener);
  if (fault.seconds === undefined && !signal.aborted) {
    fault = { ...fault, seconds: Infinity };
    onProgress({ text: 'Waiting for the whole time limit', instructions: reduced.instructions });
    const sighting = await symptomIn(new Examiner(fault.bench, signal), fault, reduced.best).catch((error: unknown) => {
      if (signal.aborted) return reduced.sighting;
      throw error;
    });
    // Otherwise it was only slow.
    reduced = isSame(sighting, fault.symptom)
      ? { ...reduced, sighting }
      : await reduceFault({ ...prepared, fault }, width, listener);
  }

  const { best, sighting, instructions } = reduced;
  const isStopped = signal.aborted;
  const reduction: Reduction = {
    before: prepared.instructions,
    after: instructions,
    culprit: { ...fault.pass, kind: sighting.kind, message: sighting.message },
    flags: best.flags,
    input: best.input && withoutResources(best.input),
    isStopped,
    notes: [...prepared.notes, ...notesOn(reduced, isStopped)],
  };
  return { reduction, fault, best, sighting };
}
