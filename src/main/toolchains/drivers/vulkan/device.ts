import { filled, struct, type Calls, type Handle } from './api';
import { DEVICE_EXTENSIONS } from './device-extensions';
import type { Instance, PhysicalDevice } from './instance';

const FEATURES_2 = 1000059000;
const VULKAN_1_3_FEATURES = 53;
/** The features of Vulkan 1.0 to 1.3. */
const CORE_FEATURES = [FEATURES_2, 49, 51, VULKAN_1_3_FEATURES];
/** Their first feature is robust access, which adds checks to the code, and which few engines ask for. */
const WITH_ROBUSTNESS = [FEATURES_2, VULKAN_1_3_FEATURES];

/** Every struct of features is a row of Booleans, and none has more than these. */
const features = struct('Features', 'uint32[64] flags', FEATURES_2);
const queueInfo = struct('QueueInfo', 'uint32 flags, uint32 family, uint32 count, float* priorities', 2);
const deviceInfo = struct(
  'DeviceInfo',
  'uint32 flags, uint32 queueCount, QueueInfo* queues, uint32 layerCount, void* layers, uint32 extensionCount, str* extensions, void* features',
  3,
);

export class Device {
  readonly handle: Handle;
  readonly calls: Calls;
  private readonly created: [kind: string, handle: Handle][] = [];

  constructor(
    { calls }: Instance,
    readonly physical: PhysicalDevice,
  ) {
    const extensions = DEVICE_EXTENSIONS.filter(({ name }) => physical.extensions.has(name));
    const offered = (sType: number): Uint32Array => {
      const { flags } = filled({ ...features, sType }, (memory) =>
        calls.run(
          'GetPhysicalDeviceFeatures2',
          physical.handle,
          sType === FEATURES_2 ? memory : features.pointer({ pNext: memory }),
        ),
      ) as { flags: Uint32Array };
      return WITH_ROBUSTNESS.includes(sType) ? flags.with(0, 0) : flags;
    };
    const info = deviceInfo.pointer({
      pNext: [...CORE_FEATURES, ...extensions.flatMap((extension) => extension.features ?? [])].reduce<unknown>(
        (pNext, sType) => features.pointer({ sType, pNext, flags: offered(sType) }),
        null,
      ),
      queueCount: 1,
      queues: queueInfo.with({ count: 1, priorities: [1] }),
      extensionCount: extensions.length,
      extensions: extensions.map(({ name }) => name),
    });
    this.handle = calls.obtain('CreateDevice', physical.handle, info, null);
    this.calls = calls.of('Device', this.handle);
  }

  /** It lasts until `destroyAll`. */
  create(kind: string, info: unknown): Handle {
    return this.adopt(kind, this.calls.obtain(`Create${kind}`, this.handle, info, null));
  }

  adopt(kind: string, handle: Handle): Handle {
    this.created.push([kind, handle]);
    return handle;
  }

  destroyAll(): void {
    for (const [kind, handle] of this.created.splice(0).reverse())
      this.calls.run(`Destroy${kind}`, this.handle, handle, null);
  }
}
