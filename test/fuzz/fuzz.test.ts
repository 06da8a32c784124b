import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/base/errors';
import { fuzz } from './harness';
import { BYTE_MUTATIONS } from './mutations';
import { TARGETS } from './targets';

const SLICE = 300;

test.each(Object.keys(TARGETS))('%s takes damaged input without a fault', async (name) => {
  const { accepted, refused, faults } = await fuzz(TARGETS[name], { count: SLICE });
  expect(faults.map(({ description }) => description)).toEqual([]);
  // Otherwise the damage is too heavy to get past the first check, or too light to matter.
  expect(accepted).toBeGreaterThan(0);
  expect(refused).toBeGreaterThan(0);
});

describe('the harness', () => {
  const planted = (run: (input: Buffer) => void) => ({
    seeds: () => [Buffer.from('a seed')],
    mutations: BYTE_MUTATIONS,
    run,
  });
  const throwing = (error: Error) =>
    planted(() => {
      throw error;
    });

  test.each<Error>([new TypeError('oops'), new InputError('two\nlines')])('counts %j as a fault', async (error) => {
    expect(await fuzz(throwing(error), { count: 5 })).toMatchObject({ refused: 0, faults: [{ count: 5 }] });
  });

  test('ends a hang', async () => {
    const endless = planted(() => {
      for (;;);
    });
    const { faults } = await fuzz(endless, { count: 1, patienceMilliseconds: 20 });
    expect(faults[0].description).toContain('timed out');
  });

  test('gives the same inputs for the same seed', async () => {
    const inputs = async (seed: number) => {
      const seen: Buffer[] = [];
      await fuzz(
        planted((input) => seen.push(input)),
        { count: 20, seed },
      );
      return seen;
    };
    expect(await inputs(1)).toEqual(await inputs(1));
    expect(await inputs(1)).not.toEqual(await inputs(2));
  });
});
