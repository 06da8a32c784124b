import { once } from 'node:events';
import { expect, it } from 'vitest';
import { Activities, type ActivityOptions } from '../../../src/main/platform/api/activities';

function startEndless(activities: Activities, options?: ActivityOptions) {
  let signal!: AbortSignal;
  const response = activities.start((given) => once((signal = given.signal), 'abort'), options);
  return { signal, close: () => response.body!.cancel() };
}

it('cancels an activity whose stream is closed, unless it is detached', async () => {
  const activities = new Activities();
  const [detached, watched] = [startEndless(activities, { isDetached: true }), startEndless(activities)];
  await detached.close();
  await watched.close();
  await expect.poll(() => watched.signal.aborted).toBe(true);
  expect(detached.signal.aborted).toBe(false);
  activities.cancelAll();
  expect(detached.signal.aborted).toBe(true);
});
