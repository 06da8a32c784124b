import type { GpuTarget } from '../../../core/tools/gpu/measurement';
import { resolveTarget } from './targets';

/** The target of `--gpu`, or else the default one. */
export async function targetOfCommand({ gpu, db }: { gpu?: string; db?: string }): Promise<GpuTarget> {
  if (gpu !== undefined) return resolveTarget(gpu);
  const [{ SettingsStore }, { defaultHistoryPath }] = await Promise.all([
    import('../../store/settings'),
    import('../../store/history/history'),
  ]);
  return resolveTarget(undefined, new SettingsStore(db ?? defaultHistoryPath()).read());
}
