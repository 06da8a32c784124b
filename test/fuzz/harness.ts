import { createContext, runInContext } from 'node:vm';
import { InputError } from '../../src/core/base/errors';
import { randomSource } from '../support/random-program';
import type { Mutation } from './mutations';

export interface FuzzTarget {
  /** Small inputs that `run` accepts. */
  readonly seeds: () => readonly Uint8Array[] | Promise<readonly Uint8Array[]>;
  readonly mutations: readonly Mutation[];
  /** Returns if it accepts the input, and throws an InputError if it refuses it. All else is a fault. */
  readonly run: (input: Buffer) => unknown;
}

export interface Fault {
  readonly description: string;
  /** The shortest that gave it. */
  readonly input: Buffer;
  readonly count: number;
}

export interface FuzzOptions {
  readonly count: number;
  readonly seed?: number;
  /** After this long a batch of inputs counts as a hang. Only the synchronous part of `run` is watched. */
  readonly patienceMilliseconds?: number;
}

const MAX_MUTATIONS = 3;
const BATCH = 50;
const ONE_LINE = /^\P{Cc}{1,1000}$/u;

/** Runs a target on damaged copies of its seeds. The same options give the same inputs. */
export async function fuzz(target: FuzzTarget, { count, seed = 1, patienceMilliseconds = 60_000 }: FuzzOptions) {
  const seeds = (await target.seeds()).map((bytes) => Buffer.from(bytes));
  const random = randomSource(seed);
  const anySeed = () => seeds[random(seeds.length)];
  const faults = new Map<string, Fault>();
  let [started, accepted, refused] = [0, 0, 0];
  let input: Buffer;
  const judge = (error: unknown) => {
    if (error instanceof InputError && ONE_LINE.test(error.message)) refused++;
    else addFault(faults, error as Error, input);
  };
  const runBatch = () => {
    for (const end = Math.min(count, started + BATCH); started < end;) {
      started++;
      input = anySeed();
      for (let left = 1 + random(1 + random(MAX_MUTATIONS)); left > 0; left--) {
        input = target.mutations[random(target.mutations.length)](input, random, anySeed());
      }
      try {
        const result = target.run(input);
        if (result instanceof Promise) return result.then(() => accepted++);
        accepted++;
      } catch (error) {
        judge(error);
      }
    }
    return undefined;
  };
  // Only a script can be interrupted in an endless loop. Its watchdog is a thread, too costly to start for each input.
  const context = createContext({ runBatch });
  while (started < count) {
    try {
      await runInContext('runBatch()', context, { timeout: patienceMilliseconds });
    } catch (error) {
      judge(error);
    }
  }
  return { accepted, refused, faults: [...faults.values()] };
}

/** Faults count as one if they differ only in numbers. */
function addFault(faults: Map<string, Fault>, error: Error, input: Buffer) {
  const place = /^ +at .*/m.exec((error.cause instanceof Error ? error.cause : error).stack ?? '')?.[0] ?? '';
  const description = `${error.name}: ${JSON.stringify(error.message.slice(0, 200))}${place}`;
  const key = description.replace(/\d+/g, '');
  const known = faults.get(key);
  const shortest = known && known.input.length <= input.length ? known : { description, input };
  faults.set(key, { ...shortest, count: (known?.count ?? 0) + 1 });
}
