import type { GpuMetricName } from '../../../core/tools/gpu/metrics';
import type { Bisection, BisectProgress } from '../../../main/bisection/models';
import type { BisectionEvent } from '../../../main/features/bisect/routes';
import { api, bodyOf } from '../../platform/client';
import { follow, type Job } from '../../platform/work';

export const bisections = api.bisections[':id'];

/** With a target, the search is for a worse figure, and not for a fault. */
export interface Subject {
  readonly gpu?: string;
  readonly metric?: GpuMetricName;
  readonly by?: 'picture';
}

/** Takes the answer that the host still has, or else searches. */
export function searchOf(sessionId: number, query: Subject, { isAnew = false } = {}): Job<BisectProgress, Bisection> {
  const request = { param: { id: String(sessionId) }, query };
  return async (task) => {
    const kept = isAnew ? null : await bodyOf(bisections.$get(request, { init: { signal: task.signal } }));
    return kept ?? (await follow<BisectionEvent>(bisections.$post(request), task)).bisection;
  };
}
