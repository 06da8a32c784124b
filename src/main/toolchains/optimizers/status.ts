import { InputError } from '../../../core/base/errors';
import type { Settings } from '../../store/settings';
import { externalCatalog, type Catalog } from './catalog';
import { probeOptimizer, type OptimizerProbe } from '../spirv-opt/probe';
import { knownOptimizers, type KnownOptimizer } from './known';

export interface ProbedOptimizer extends KnownOptimizer {
  readonly probe?: OptimizerProbe;
  /** Why it cannot be used. */
  readonly problem?: string;
}

export interface OptimizerStatus extends Omit<ProbedOptimizer, 'probe'> {
  readonly build?: { readonly version: string; readonly hash: string; readonly catalog: Catalog };
}

/** Asks each anew, since an SDK can be upgraded while the app runs. */
export function probeKnownOptimizers(settings: Settings): Promise<ProbedOptimizer[]> {
  return Promise.all(
    knownOptimizers(settings).map(async (known) => {
      try {
        return { ...known, probe: await probeOptimizer(known.path) };
      } catch (error) {
        if (error instanceof InputError) return { ...known, problem: error.message };
        throw error;
      }
    }),
  );
}

export function statusOf({ probe, ...known }: ProbedOptimizer): OptimizerStatus {
  return { ...known, build: probe && { version: probe.version, hash: probe.hash, catalog: externalCatalog(probe) } };
}
