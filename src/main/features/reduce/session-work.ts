import { inputToJson } from '../../../core/exec';
import { writeBinary } from '../../../core/spirv/binary';
import type { TaskContext } from '../../platform/jobs/task';
import type { Recording } from '../../store/history/session';
import { recordWith } from '../../toolchains/optimizers/record';
import type { NoFault, Reduction, ReductionProgress, Request } from './models';
import { reportOn } from './report';
import { findFault, shrink } from './shrink';

const STOP_POLL_MILLISECONDS = 50;

interface ShrunkSession {
  readonly reduction: Reduction;
  readonly report: string | undefined;
  readonly recording: Recording;
}

/** A job that is cancelled has no result. So Stop, which keeps the best, comes through shared memory. */
export async function shrinkToSession(
  { request, stop }: { request: Request; stop: Int32Array },
  { signal, report: onProgress }: TaskContext<ReductionProgress>,
): Promise<ShrunkSession | NoFault> {
  const stopping = new AbortController();
  const poll = setInterval(() => Atomics.load(stop, 0) && stopping.abort(), STOP_POLL_MILLISECONDS);
  const listener = { signal: AbortSignal.any([signal, stopping.signal]), onProgress };
  try {
    const found = await findFault(request, listener);
    if ('verdict' in found) return found;
    const shrunk = await shrink(found, request, listener);
    const { best, reduction } = shrunk;
    onProgress({ text: 'Recording the small module', instructions: reduction.after });
    const report = await reportOn(shrunk, request.releases, signal);
    const small = { fileName: 'bug.spv', bytes: writeBinary(best.words), flags: best.flags };
    const optimizer = request.optimizer && { ...request.optimizer, timeLimitSeconds: request.timeLimitSeconds };
    const scene = reduction.input && { description: inputToJson(reduction.input), files: new Map() };
    const recording = { ...(await recordWith(optimizer, small, { signal })), scene };
    return { reduction, report: report?.text, recording };
  } finally {
    clearInterval(poll);
  }
}
