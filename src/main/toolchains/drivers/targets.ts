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

interface Search {
  readonly found: readonly Located[];
  /** Why a driver could not be asked. */
  readonly fault?: string;
}

export const WHAT_TO_INSTALL =
  process.platform === 'linux'
    ? "Install Mesa's RADV, which needs no GPU: on Debian and Ubuntu, mesa-vulkan-drivers and libvulkan1, and from Mesa 26 also mesa-drm-shim."
    : "Install a Vulkan 1.3 driver with VK_KHR_pipeline_executable_properties for the GPU in this machine. On Linux, also in WSL or a container, Mesa's RADV needs no GPU.";

const PROBE_SECONDS = 30;
/** A driver may be updated while the app runs. */
const REMEMBERED_MILLISECONDS = 5 * 60_000;

const searches = new LRUCache<string, Promise<Search>>({ max: 8, ttl: REMEMBERED_MILLISECONDS });

/** The GPUs in the machine, and then the families. It looks anew each time. */
export async function listTargets(): Promise<GpuTarget[]> {
  searches.clear();
  return (await locateAll()).found.map(({ target }) => target);
}

/**
 * The target of that name. A part of a GPU's name will do. Without a name it is the one in the settings, or else the
 * first that there is.
 */
export async function resolveTarget(name?: string, settings?: Pick<Settings, 'gpu'>): Promise<GpuTarget> {
  if (name !== undefined) return (await locate(name)).target;
  if (settings?.gpu) return (await locate(settings.gpu, ', which the settings name,')).target;
  const all = await locateAll();
  if (all.found.length === 0) throw withAdvice('no driver gives statistics', all);
  return all.found[0].target;
}

export async function locate(name: string, origin = ''): Promise<Located> {
  const wanted = slugOf(name);
  const family = FAMILIES.find(({ mesaNames }) => mesaNames.some(([mesaName]) => mesaName === wanted));
  const search = await remembered(family ? findFamilies : findGpus);
  const candidates = search.found;
  const exact = candidates.find(({ target }) => target.name === (family?.name ?? wanted));
  const found = exact ? [exact] : candidates.filter(({ target }) => !family && wanted && target.name.includes(wanted));
  if (found.length === 1) return found[0];
  if (found.length > 1) throw new UsageError(`the GPU ${name}${origin} could be any of ${namesOf(found)}`);
  const { found: others } = await locateAll();
  const missing = `the GPU ${name}${origin} is not a target here`;
  if (others.length === 0) throw withAdvice(`${missing}, and no other is`, search);
  if (family && candidates.length === 0) throw withAdvice(`${missing}; there are ${namesOf(others)}`, search);
  throw new (origin ? InputError : UsageError)(`${missing}; there are ${namesOf(others)}`);
}

function withAdvice(problem: string, { fault }: Search): InputError {
  return new InputError(`${problem}${fault ? ` (${fault})` : ''}. ${WHAT_TO_INSTALL}`);
}

async function locateAll(): Promise<Search> {
  const [gpus, families] = await Promise.all([remembered(findGpus), remembered(findFamilies)]);
  return { found: [...gpus.found, ...families.found], fault: gpus.fault ?? families.fault };
}

/** Finding nothing is not remembered, since the user may be about to install a driver. */
async function remembered(find: (env: NodeJS.ProcessEnv) => Promise<Search>): Promise<Search> {
  const env = driverEnvironment();
  const key = JSON.stringify([find === findGpus, env]);
  const search = searches.get(key) ?? find(env);
  if (!searches.has(key)) searches.set(key, search);
  if (!(await search.catch(() => undefined))?.found.length) searches.delete(key);
  return search;
}

async function findGpus(env: NodeJS.ProcessEnv): Promise<Search> {
  const { devices, fault } = await devicesWith(env);
  const found = [...nameGpus(devices)].map(([name, device]): Located => ({
    target: { name, description: device.name, driver: withCompilerOptions(device.driver), kind: 'gpu' },
    env,
    device,
  }));
  return { found, fault };
}

/** Two cards of one kind are one target. One card with two drivers is two. */
export function nameGpus(devices: readonly DeviceInfo[]): Map<string, DeviceInfo> {
  const nameOf = ({ name, driver }: DeviceInfo): string => {
    const isShared = devices.some((other) => other.name === name && other.driver !== driver);
    return slugOf(isShared ? `${name} ${driver.replace(/ \S*\d.*/, '')}` : name);
  };
  return new Map(devices.map((device) => [nameOf(device), device]));
}

async function findFamilies(common: NodeJS.ProcessEnv): Promise<Search> {
  const [[probed]] = FAMILIES[0].mesaNames;
  let firstFault: string | undefined;
  for (const disguise of process.platform === 'linux' ? DISGUISES : []) {
    const envFor = (name: string): NodeJS.ProcessEnv => ({
      ...common,
      VK_LOADER_DRIVERS_SELECT: '*radeon*',
      ...disguise(name),
    });
    const { devices, fault } = await devicesWith(envFor(probed));
    firstFault ??= fault;
    // A RADV that ignores the disguise shows the real GPU, which may even be a Navi 21. So each process checks again.
    const radv = devices.find(
      ({ name, driverId }) => driverId === DriverId.Radv && name.toLowerCase().includes(probed),
    );
    if (!radv) continue;
    const found = FAMILIES.flatMap((each): Located[] => {
      const { name, description } = each;
      const family = mesaNameOf(each, radv.driver);
      const target = { name, description, driver: withCompilerOptions(radv.driver), kind: 'family' } as const;
      return family ? [{ target, env: envFor(family), device: { ...radv, name, family } }] : [];
    });
    return { found };
  }
  return { found: [], fault: firstFault };
}

async function devicesWith(env: NodeJS.ProcessEnv): Promise<{ devices: DeviceInfo[]; fault?: string }> {
  try {
    return { devices: await drivers.ask(env, ['devices'], { timeLimitSeconds: PROBE_SECONDS }) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { devices: [], fault: error.message };
  }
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
