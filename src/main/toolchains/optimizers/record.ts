import type { TaskContext } from '../../platform/jobs/task';
import type { Recording } from '../../store/history/session';
import { optimizerFor } from './choose';
import { recordOrShowInvalid } from './invalid-input';
import type { ExternalChoice, Progress, RecordRequest } from '../optimizer';

export async function record(
  { request, optimizer }: { request: RecordRequest; optimizer?: ExternalChoice },
  { signal, report }: TaskContext<Progress>,
): Promise<Recording> {
  const chosen = optimizerFor(optimizer);
  const listener = { signal, onProgress: report };
  return request.showsInvalid ? recordOrShowInvalid(chosen, request, listener) : chosen.record(request, listener);
}
