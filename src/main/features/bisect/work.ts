import { zipSync } from 'fflate';
import type { Recording } from '../../store/history/session';
import type { TaskContext } from '../../platform/jobs/task';
import { bisect } from '../../bisection/bisect';
import type { Bisection, BisectProgress } from '../../bisection/models';
import { reproducerOf, type Broken } from './reproducer';
import { findSpirvVal } from '../../toolchains/spirv-val/spirv-val';

/** `optimizers` are the user's own, beside which a spirv-val may lie. The one that the recording names is never used. */
export function bisectRecording(
  { recording, optimizers, byPicture }: { recording: Recording; optimizers: readonly string[]; byPicture: boolean },
  { report }: TaskContext<BisectProgress>,
): Promise<Bisection> {
  const judges = byPicture ? { picture: {} } : { spirvVal: findSpirvVal(optimizers) };
  return bisect(recording, { ...judges, onProgress: report });
}

export function zipReproducer({ recording, bisection }: { recording: Recording; bisection: Broken }): Uint8Array {
  return zipSync({ reproducer: reproducerOf(recording, bisection) });
}
