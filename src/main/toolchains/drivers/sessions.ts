import { InputError } from '../../../core/base/errors';
import { writeBinary } from '../../../core/spirv/binary';
import type { GpuTarget, Measurement } from '../../../core/tools/gpu/measurement';
import { sha256 } from '../../platform/hash';
import { UnavailableError } from '../../store/history/faults';
import type { History } from '../../store/history/history';
import { measure, type MeasureOptions } from './measure';
import { resolveTarget } from './targets';

/** Waiting for the history's lock stops the thread, and a result that is not saved can be had again. */
const BUSY_MILLISECONDS = 250;

/**
 * As `measure`, for the module after a pass, through the history. The target may be one of `history.gpu.figures`: what
 * is stored needs no driver, and may then lack the code. It replays the pass on this thread, unless the result is stored.
 */
export async function measurePass(
  history: History,
  { session, pass }: { readonly session: number; readonly pass: number },
  target: Pick<GpuTarget, 'name' | 'driver'>,
  options: Omit<MeasureOptions, 'targetEnv'> = {},
): Promise<Measurement> {
  const serves = ({ wasInterrupted, hasCode }: Measurement): boolean => !wasInterrupted && (hasCode || !options.code);
  history.require(session);
  const stored = history.gpu.get(session, pass, target);
  if (stored && serves(stored)) return stored;
  const { generation } = history.connection;
  const bytes = writeBinary(history.snapshot(session, pass).words);
  const found = history.gpu.find(sha256(bytes), target);
  let result: Measurement;
  if (found && serves(found)) result = found;
  else {
    const known = stored ?? found;
    const here = await resolveTarget(target.name).catch((error: unknown) => {
      if (!known) throw error;
    });
    if (here?.driver !== target.driver) {
      if (known) return known;
      throw new InputError(`pass ${pass} has no figures by ${target.driver}, and this machine has ${here?.driver}`);
    }
    result = await measure(bytes, target, options);
    // A failure to get the code must not replace the figures.
    if (result.wasInterrupted && known?.wasInterrupted === false) return result;
  }
  // In another history the session's number means something else.
  if (history.connection.generation !== generation) return result;
  try {
    history.connection.waitingAtMost(BUSY_MILLISECONDS, () => history.gpu.save(session, pass, result));
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
  }
  return result;
}
