import { InputError } from '../../../core/base/errors';
import type { Recording } from '../../store/history/session';
import type { DebugInfo } from './run-compiler';

/**
 * An older spirv-opt may refuse or break the debug info that names variables, which the user did not ask for.
 * If a run fails and succeeds without that, the second counts, and says so. Otherwise the first failure stands.
 */
export async function orWithLinesOnly(record: (debugInfo: DebugInfo) => Promise<Recording>): Promise<Recording> {
  const attempt = (debugInfo: DebugInfo): Promise<Recording | InputError> =>
    record(debugInfo).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
  const first = await attempt('variables');
  const failure = first instanceof InputError ? { kind: 'error', message: first.message } : first.failure;
  if (failure && failure.kind !== 'time-limit') {
    const second = await attempt('lines');
    if (!(second instanceof InputError || second.failure)) {
      const warning = `compiled with lines only, so the debugger cannot name optimized variables. With their names the optimizer failed: ${failure.message}`;
      return { ...second, warnings: [...second.warnings, warning] };
    }
  }
  if (first instanceof InputError) throw first;
  return first;
}
