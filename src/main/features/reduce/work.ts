import type { Case } from '../../../core/tools/reduce';
import { bisect } from '../../bisection/bisect';
import type { Bisection, BisectProgress } from '../../bisection/models';
import type { TaskContext } from '../../platform/jobs/task';
import type { Recording } from '../../store/history/session';
import type { SpirvVal } from '../../toolchains/spirv-val/spirv-val';
import { Examiner } from './examiner';
import type { Fault, Symptom } from './models';
import { sightingIn } from './oracle';

export function judgeCandidate(
  { fault, candidate }: { fault: Fault; candidate: Case },
  { signal }: TaskContext,
): Promise<Symptom | undefined> {
  return sightingIn(new Examiner(fault.bench, signal), fault, candidate);
}

export function bisectToPass(
  { recording, spirvVal }: { recording: Recording; spirvVal?: SpirvVal },
  { report }: TaskContext<BisectProgress>,
): Promise<Bisection> {
  return bisect(recording, { spirvVal, stopsAtPass: true, onProgress: report });
}
