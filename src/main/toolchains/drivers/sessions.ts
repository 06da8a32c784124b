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
  const serves = (known: Measurement | undefined): known is Measurement =>
    known !== undefined && !known.wasInterrupted && (known.hasCode || !options.code);
  history.require(session);
  const stored = history.gpu.get(session, pass, target);
  if (serves(stored)) return stored;
  const { generation } = history.connection;
  const bytes = writeBinary(history.snapshot(session, pass).words);
  const found = history.gpu.find(sha256(bytes), target);
  let measurement = found;
  if (!serves(measurement)) {
    const here = await resolveTarget(target.name).catch((error: unknown) => {
      if (!stored) throw error;
    });
    if (here?.driver !== target.driver) {
      if (stored) return stored;
      throw new InputError(`pass ${pass} has no figures by ${target.driver}, and this machine has ${here?.driver}`);
    }
    measurement = await measure(bytes, target, options);
    // A failure to get the code must not replace the figures.
    if (measurement.wasInterrupted && (stored ?? found)?.wasInterrupted === false) return measurement;
  }
  const result = measurement;
  // In another history the session's number means something else.
  if (history.connection.generation !== generation) return result;
  try {
    history.connection.waitingAtMost(BUSY_MILLISECONDS, () => history.gpu.save(session, pass, result));
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
  }
  return result;
}
