import { LRUCache } from 'lru-cache';
import { InputError, UsageError } from '../../../core/base/errors';
import type { GpuTarget } from '../../../core/tools/gpu/measurement';
import type { Settings } from '../../store/settings';
import { driverEnvironment, withCompilerOptions } from './environment';
import { DISGUISES, FAMILIES, mesaNameOf } from './families';
import { drivers } from './pool';
import { DriverId, type DeviceChoice, type DeviceInfo } from './vulkan/models';

/** A target, and how to reach it. */
export interface Located {
  readonly target: GpuTarget;
  readonly env: NodeJS.ProcessEnv;
  readonly device: DeviceChoice;
}

export const WHAT_TO_INSTALL =
  process.platform === 'linux'
    ? "Install Mesa's RADV, which needs no GPU: on Debian and Ubuntu, mesa-vulkan-drivers and libvulkan1, and from Mesa 26 also mesa-drm-shim."
    : "Install a Vulkan 1.3 driver with VK_KHR_pipeline_executable_properties for the GPU in this machine. On Linux, also in WSL or a container, Mesa's RADV needs no GPU.";

const PROBE_SECONDS = 30;
/** A driver may be updated while the app runs. */
const REMEMBERED_MILLISECONDS = 5 * 60_000;

const searches = new LRUCache<string, Promise<Located[]>>({ max: 8, ttl: REMEMBERED_MILLISECONDS });

/** The GPUs in the machine, and then the families. It looks anew each time. */
export async function listTargets(): Promise<GpuTarget[]> {
  searches.clear();
  return (await locateAll()).map(({ target }) => target);
}

/**
 * The target of that name. A part of a GPU's name will do. Without a name it is the one in the settings, or else the
 * first that there is.
 */
export async function resolveTarget(name?: string, settings?: Pick<Settings, 'gpu'>): Promise<GpuTarget> {
  if (name !== undefined) return (await locate(name)).target;
  if (settings?.gpu) return (await locate(settings.gpu, ', which the settings name,')).target;
  const first = (await locateAll()).at(0);
  if (!first) throw new InputError(`no driver gives statistics. ${WHAT_TO_INSTALL}`);
  return first.target;
}

export async function locate(name: string, origin = ''): Promise<Located> {
  const wanted = slugOf(name);
  const family = FAMILIES.find(({ mesaNames }) => mesaNames.some(([mesaName]) => mesaName === wanted));
  const candidates = await (family ? remembered(findFamilies) : remembered(findGpus));
  const exact = candidates.find(({ target }) => target.name === (family?.name ?? wanted));
  const found = exact ? [exact] : candidates.filter(({ target }) => !family && wanted && target.name.includes(wanted));
  if (found.length === 1) return found[0];
  if (found.length > 1) throw new UsageError(`the GPU ${name}${origin} could be any of ${namesOf(found)}`);
  const all = await locateAll();
  const missing = `the GPU ${name}${origin} is not a target here`;
  if (all.length === 0) throw new InputError(`${missing}, and no other is. ${WHAT_TO_INSTALL}`);
  if (family && candidates.length === 0) throw new InputError(`${missing}, only ${namesOf(all)}. ${WHAT_TO_INSTALL}`);
  throw new (origin ? InputError : UsageError)(`${missing}; there are ${namesOf(all)}`);
}

async function locateAll(): Promise<Located[]> {
  return (await Promise.all([remembered(findGpus), remembered(findFamilies)])).flat();
}

function remembered(find: (env: NodeJS.ProcessEnv) => Promise<Located[]>): Promise<Located[]> {
  const env = driverEnvironment();
  const key = JSON.stringify([find === findGpus, env]);
  const search = searches.get(key) ?? find(env);
  if (!searches.has(key)) searches.set(key, search);
  return search;
}

async function findGpus(env: NodeJS.ProcessEnv): Promise<Located[]> {
  return [...nameGpus(await devicesWith(env))].map(([name, device]) => ({
    target: { name, description: device.name, driver: withCompilerOptions(device.driver), kind: 'gpu' },
    env,
    device,
  }));
}

/** Two cards of one kind are one target. One card with two drivers is two. */
export function nameGpus(devices: readonly DeviceInfo[]): Map<string, DeviceInfo> {
  const nameOf = ({ name, driver }: DeviceInfo): string => {
    const isShared = devices.some((other) => other.name === name && other.driver !== driver);
    return slugOf(isShared ? `${name} ${driver.replace(/ \S*\d.*/, '')}` : name);
  };
  return new Map(devices.map((device) => [nameOf(device), device]));
}

async function findFamilies(common: NodeJS.ProcessEnv): Promise<Located[]> {
  if (process.platform !== 'linux') return [];
  const [[probed]] = FAMILIES[0].mesaNames;
  for (const disguise of DISGUISES) {
    const envFor = (name: string): NodeJS.ProcessEnv => ({
      ...common,
      VK_LOADER_DRIVERS_SELECT: '*radeon*',
      ...disguise(name),
    });
    // A RADV that ignores the disguise shows the real GPU, which may even be a Navi 21. So each process checks again.
    const radv = (await devicesWith(envFor(probed))).find(
      ({ name, driverId }) => driverId === DriverId.Radv && name.toLowerCase().includes(probed),
    );
    if (!radv) continue;
    return FAMILIES.flatMap((each): Located[] => {
      const { name, description } = each;
      const family = mesaNameOf(each, radv.driver);
      const target = { name, description, driver: withCompilerOptions(radv.driver), kind: 'family' } as const;
      return family ? [{ target, env: envFor(family), device: { ...radv, name, family } }] : [];
    });
  }
  return [];
}

/** Without a loader, or with a driver that cannot start, there are none. */
function devicesWith(env: NodeJS.ProcessEnv): Promise<DeviceInfo[]> {
  return drivers.ask(env, ['devices'], { timeLimitSeconds: PROBE_SECONDS }).catch((error: unknown) => {
    if (error instanceof InputError) return [];
    throw error;
  });
}

function slugOf(name: string): string {
  return (
    name
      .toLowerCase()
      .replace(/\((r|tm)\)/g, '')
      .match(/[a-z\d]+/g)
      ?.join('-') ?? ''
  );
}

function namesOf(targets: readonly Located[]): string {
  return targets.map(({ target }) => target.name).join(', ');
}
