import { expect, test } from 'vitest';
import { InputError } from '../../../../src/core/base/errors';
import { orWithLinesOnly } from '../../../../src/main/toolchains/compilers/lines-only';
import type { Recording } from '../../../../src/main/store/history/session';

const FINE = { warnings: [] } as unknown as Recording;
const failed = (kind: string, message: string) => ({ ...FINE, failure: { kind, message } }) as Recording;
const outcome = (first: Recording | Error, second: Recording | Error) =>
  orWithLinesOnly((debugInfo) => {
    const result = debugInfo === 'lines' ? second : first;
    return result instanceof Error ? Promise.reject(result) : Promise.resolve(result);
  });

test('a failure that only the names of variables bring about becomes a warning', async () => {
  for (const first of [failed('crash', 'it broke'), new InputError('it broke')])
    expect(await outcome(first, FINE)).toEqual({ warnings: [expect.stringMatching(/lines only.*: it broke$/)] });
});

test('any other outcome stands', async () => {
  const [crashed, late] = [failed('crash', 'first'), failed('time-limit', 'late')];
  expect(await outcome(FINE, new Error('not wanted'))).toBe(FINE);
  expect(await outcome(crashed, failed('crash', 'second'))).toBe(crashed);
  expect(await outcome(late, FINE)).toBe(late);
  await expect(outcome(new InputError('first'), new InputError('second'))).rejects.toThrow('first');
});
