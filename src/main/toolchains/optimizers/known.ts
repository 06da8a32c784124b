import { UsageError } from '../../../core/base/errors';
import { findTools, keyOfProgram, programAt, type Installation } from '../../platform/find-tools';
import { BUILT_IN } from '../../store/history/session';
import type { Settings, SettingsStore } from '../../store/settings';
import type { ExternalChoice } from '../optimizer';
import { probeOptimizer } from '../spirv-opt/probe';

/** A binary that the user added, or installed where it is found. The app starts no other. */
export interface KnownOptimizer extends Installation {
  /** The user's. */
  readonly name?: string;
}

/** Starts none of them. */
export function knownOptimizers({ optimizers }: Settings): KnownOptimizer[] {
  const added = optimizers.map(({ path, name }): KnownOptimizer => ({ path, name, origin: 'the settings' }));
  const found = findTools('spirv-opt').filter(({ path }) => !added.some((other) => isSameFile(other.path, path)));
  return [...found, ...added];
}

/** Reads the page's choice: `builtin`, or the path of a known optimizer. */
export function knownChoice(store: SettingsStore, id: string, timeLimitSeconds?: number): ExternalChoice | undefined {
  if (id === BUILT_IN) return undefined;
  const known = knownOptimizers(store.read()).find(({ path }) => isSameFile(path, id));
  if (!known) throw new UsageError(`${id} is not among your optimizers; add it in the settings`);
  return { path: known.path, name: known.name, timeLimitSeconds };
}

/** Adds a binary once it has shown itself to be spirv-opt, or names one that is known. */
export async function addOptimizer(
  store: SettingsStore,
  given: string,
  name: string | undefined,
  signal?: AbortSignal,
): Promise<void> {
  const path = programAt(given) ?? given;
  const isThis = (other: { path: string }): boolean => isSameFile(other.path, path);
  if (!knownOptimizers(store.read()).some(isThis)) await probeOptimizer(path, signal);
  const settings = store.read();
  const { optimizers } = settings;
  const namesake = optimizers.find((other) => name !== undefined && other.name === name && !isThis(other));
  if (namesake) throw new UsageError(`${name} is already the name of ${namesake.path}`);
  const index = optimizers.findIndex(isThis);
  store.write({
    ...settings,
    optimizers: index < 0 ? [...optimizers, { path, name }] : optimizers.with(index, { ...optimizers[index], name }),
  });
}

export function removeOptimizer(store: SettingsStore, path: string): void {
  const settings = store.read();
  store.write({ ...settings, optimizers: settings.optimizers.filter((other) => other.path !== path) });
}

function isSameFile(a: string, b: string): boolean {
  try {
    return a === b || keyOfProgram(a) === keyOfProgram(b);
  } catch {
    return false;
  }
}
