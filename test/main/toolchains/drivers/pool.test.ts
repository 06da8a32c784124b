import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { driverBundle } from '../../../../src/main/platform/paths';
import { DriverPool } from '../../../../src/main/toolchains/drivers/pool';

const STAND_IN = fileURLToPath(new URL('stand-in.js', import.meta.url));

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function poolOfOne(idleMilliseconds = 2000) {
  const pool = new DriverPool(STAND_IN, 1, idleMilliseconds);
  return (order: string, options = {}, env = {}) =>
    pool.ask(env, ['compile', order] as never, { timeLimitSeconds: 100, ...options }) as Promise<number>;
}

test('a crash or a hang costs one request, and those that wait are answered', async () => {
  const ask = poolOfOne();
  const orders = [
    ask('pid'),
    ask('pid'),
    ask('crash'),
    ask('pid'),
    ask('hang', { timeLimitSeconds: 0.05 }),
    ask('pid'),
  ];
  const [first, again, crash, second, hang, third] = await Promise.all(
    orders.map((order) => order.catch((error: unknown) => (error as Error).message)),
  );
  expect(again).toBe(first);
  expect(crash).toMatch(/^the driver (crashed with SIGKILL|ended with status 1), and said: assertion failed$/);
  expect(hang).toBe('the driver was stopped at the time limit of 0.05 s');
  expect(new Set([first, second, third].filter(Number.isInteger)).size).toBe(3);
  await expect.poll(() => isRunning(second as number)).toBe(false);
});

test('a process that is over its memory limit is ended', async () => {
  const ask = poolOfOne();
  const pid = await ask('pid');
  await expect(ask('grow')).rejects.toThrow('the driver grew too large');
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('an abort ends the request that runs and drops one that waits', async () => {
  const ask = poolOfOne();
  const pid = await ask('pid');
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = Promise.allSettled([ask('hang', { signal }), ask('hang', { signal })]);
  await new Promise(setImmediate);
  controller.abort();
  expect(await aborted).toMatchObject([{ reason: { name: 'AbortError' } }, { reason: { name: 'AbortError' } }]);
  expect(await ask('pid')).not.toBe(pid);
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('each environment has its own process, which ends when it is idle', async () => {
  const ask = poolOfOne(50);
  const pids = await Promise.all([ask('pid'), ask('pid', {}, { FAMILY: 'other' })]);
  expect(pids[0]).not.toBe(pids[1]);
  await expect.poll(() => pids.some(isRunning), { timeout: 30_000 }).toBe(false);
});

test("a driver's process ends when its parent is gone", async () => {
  const child = fork(driverBundle, { serialization: 'advanced', execArgv: [] });
  child.send(['plan', new Uint8Array(), undefined]);
  expect(await once(child, 'message')).toMatchObject([
    { value: { failure: expect.stringContaining('empty') as string } },
    undefined,
  ]);
  child.disconnect();
  await once(child, 'exit');
  expect(child.exitCode).not.toBe(0);
});
