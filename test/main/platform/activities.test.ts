import { once } from 'node:events';
import { expect, it } from 'vitest';
import { Activities } from '../../../src/main/platform/api/activities';

it('cancels an activity whose stream is closed, and no other', async () => {
  const activities = new Activities();
  const signals: AbortSignal[] = [];
  const [, closed] = [0, 1].map((index) => activities.start(({ signal }) => once((signals[index] = signal), 'abort')));
  await closed.body!.cancel();
  await expect.poll(() => signals.map(({ aborted }) => aborted)).toEqual([false, true]);
});
