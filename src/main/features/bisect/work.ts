import { zipSync } from 'fflate';
import type { Recording } from '../../store/history/session';
import type { TaskContext } from '../../platform/jobs/task';
import { bisect } from '../../bisection/bisect';
import type { Bisection, BisectProgress } from '../../bisection/models';
import { reproducerOf, type Broken } from './reproducer';
import { findSpirvVal } from '../../toolchains/spirv-val/spirv-val';

/** `optimizers` are the user's own, beside which a spirv-val may lie. The one that the recording names is never used. */
export function bisectRecording(
  { recording, optimizers }: { recording: Recording; optimizers: readonly string[] },
  { report }: TaskContext<BisectProgress>,
): Promise<Bisection> {
  return bisect(recording, { spirvVal: findSpirvVal(optimizers), onProgress: report });
}

export function zipReproducer({ recording, bisection }: { recording: Recording; bisection: Broken }): Uint8Array {
  return zipSync({ reproducer: reproducerOf(recording, bisection) });
}
