import type { Case } from '../../../core/tools/reduce';
import type { TaskContext } from '../../platform/jobs/task';
import { Examiner } from './examiner';
import type { Fault, Symptom } from './models';
import { sightingIn } from './oracle';

export function judgeCandidate(
  { fault, candidate }: { fault: Fault; candidate: Case },
  { signal }: TaskContext,
): Promise<Symptom | undefined> {
  return sightingIn(new Examiner(fault.bench, signal), fault, candidate);
}
