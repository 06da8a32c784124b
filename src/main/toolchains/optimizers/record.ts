import { InputError } from '../../../core/base/errors';
import { optionsAmong, parseFlags } from '../../../core/pipeline/flags';
import { findProblems, summarizeProblems } from '../../../core/verifier/problems';
import { readModule, truncationHint } from '../../../core/verifier/read-module';
import type { Recording } from '../../store/history/session';
import { builtInOptimizer } from './built-in';
import type { ExternalChoice, Progress, RecordListener, RecordRequest } from '../optimizer';
import { TemporaryFolderError } from '../../platform/file-errors';
import type { TaskContext } from '../../platform/jobs/task';
import { recordExternally } from '../spirv-opt/external';

/** Without a choice, with the built-in optimizer. An InputError leaves it to the caller to name the file. */
export async function recordWith(
  choice: ExternalChoice | undefined,
  request: RecordRequest,
  listener?: RecordListener,
): Promise<Recording> {
  return choice ? recordExternally(choice, request, listener) : builtInOptimizer.record(request, listener);
}

export interface RecordTask {
  readonly request: RecordRequest;
  readonly optimizer?: ExternalChoice;
  /** A module that is refused as invalid gets a session without passes, in which it can be looked at. */
  readonly showsInvalid?: boolean;
}

export async function record(
  { request, optimizer, showsInvalid }: RecordTask,
  context?: TaskContext<Progress>,
): Promise<Recording> {
  try {
    return await recordWith(optimizer, request, { signal: context?.signal, onProgress: context?.report });
  } catch (error) {
    if (!showsInvalid || !(error instanceof InputError) || error instanceof TemporaryFolderError) throw error;
    const flags = [...optionsAmong(request.flags), '--skip-validation'];
    const settings = parseFlags(flags);
    const source = readModule(request.bytes, settings);
    const problems = findProblems(source, settings);
    if (problems.length === 0) throw error;
    const message = `no pass ran, because the input is invalid: ${summarizeProblems(problems)}${truncationHint(source)}`;
    const recording = builtInOptimizer.record({ ...request, flags });
    return { ...recording, flags: request.flags, failure: { kind: 'invalid-input', message } };
  }
}
