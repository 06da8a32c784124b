import type { Bisection, BisectProgress } from '../../../main/features/bisect/models';
import type { BisectionEvent } from '../../../main/features/bisect/routes';
import { api, bodyOf } from '../../platform/client';
import { follow, type Job } from '../../platform/work';

export const bisections = api.bisections[':id'];

/** Takes the answer that the host still has, or else searches. */
export function searchOf(sessionId: number, { isAnew = false } = {}): Job<BisectProgress, Bisection> {
  const param = { id: String(sessionId) };
  return async (task) => {
    const kept = isAnew ? null : await bodyOf(bisections.$get({ param }, { init: { signal: task.signal } }));
    return kept ?? (await follow<BisectionEvent>(bisections.$post({ param }), task)).bisection;
  };
}
