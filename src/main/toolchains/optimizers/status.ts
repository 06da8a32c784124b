import { InputError } from '../../../core/base/errors';
import { externalCatalog, type Catalog } from './catalog';
import { probeOptimizer, type OptimizerProbe } from '../spirv-opt/probe';
import type { KnownOptimizer } from './known';

export interface ProbedOptimizer extends KnownOptimizer {
  readonly probe?: OptimizerProbe;
  /** Why it cannot be used. */
  readonly problem?: string;
}

export interface OptimizerStatus extends Omit<ProbedOptimizer, 'probe'> {
  readonly build?: { readonly version: string; readonly hash: string; readonly catalog: Catalog };
}

/** Asks it anew, since an SDK can be upgraded while the app runs. */
export async function probeKnown(known: KnownOptimizer, signal?: AbortSignal): Promise<ProbedOptimizer> {
  try {
    return { ...known, probe: await probeOptimizer(known.path, signal) };
  } catch (error) {
    if (error instanceof InputError) return { ...known, problem: error.message };
    throw error;
  }
}

export async function statusOf(optimizer: KnownOptimizer, signal: AbortSignal): Promise<OptimizerStatus> {
  const { probe, ...known } = await probeKnown(optimizer, signal);
  return { ...known, build: probe && { version: probe.version, hash: probe.hash, catalog: externalCatalog(probe) } };
}
