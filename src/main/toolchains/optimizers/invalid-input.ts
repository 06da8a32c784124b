import { InputError } from '../../../core/base/errors';
import { optionsAmong, parseFlags } from '../../../core/pipeline/flags';
import { findProblems, summarizeProblems } from '../../../core/verifier/problems';
import { readModule, truncationHint } from '../../../core/verifier/read-module';
import type { Recording } from '../../store/history/session';
import { builtInOptimizer } from './built-in';
import type { Optimizer, RecordListener, RecordRequest } from '../optimizer';

/** For the app. A module that is refused as invalid gets a session without passes, in which it can be looked at. */
export async function recordOrShowInvalid(
  optimizer: Optimizer,
  request: RecordRequest,
  listener?: RecordListener,
): Promise<Recording> {
  try {
    return await optimizer.record(request, listener);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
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
