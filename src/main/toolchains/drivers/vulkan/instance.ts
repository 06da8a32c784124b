import { writeSync } from 'node:fs';
import koffi from 'koffi';
import { Calls, filled, struct, type Handle } from './api';
import type { DeviceInfo, DriverId } from './models';

export interface PhysicalDevice {
  readonly handle: Handle;
  readonly info: DeviceInfo;
  readonly extensions: ReadonlySet<string>;
  readonly maxSets: number;
  readonly maxPushConstantBytes: number;
}

export const STATISTICS_EXTENSION = 'VK_KHR_pipeline_executable_properties';
const REPORT_EXTENSION = 'VK_EXT_debug_report';
const VULKAN_1_3 = (1 << 22) | (3 << 12);
const REPORT_ERRORS = 8;
const STDERR = 2;

const application = struct(
  'Application',
  'str name, uint32 version, str engine, uint32 engineVersion, uint32 apiVersion',
  0,
);
const instanceInfo = struct(
  'InstanceInfo',
  'uint32 flags, Application* application, uint32 layerCount, void* layers, uint32 extensionCount, str* extensions',
  1,
);
const reportInfo = struct('ReportInfo', 'uint32 flags, void* callback, void* data', 1000011000);
const extension = struct('Extension', 'char[256] name, uint32 version');
const deviceHandle = struct('DeviceHandle', 'uint64 handle');
// Of the limits only the first are named. The rest is room for all others.
const properties = struct(
  'Properties',
  'uint32 apiVersion, uint32 driverVersion, uint32 vendor, uint32 device, uint32 type, char[256] name, uint8[16] cacheId, ' +
    'uint64[4] sizeLimits, uint32 maxPushConstantBytes, uint64[3] memoryLimits, uint32 maxSets, uint64[64] rest',
);
const properties2 = struct('Properties2', 'Properties properties', 1000059001);
const driverProperties = struct(
  'DriverProperties',
  'uint32 id, char[256] name, char[256] info, uint8[4] conformance',
  1000196000,
);

type Properties = Pick<PhysicalDevice, 'maxSets' | 'maxPushConstantBytes'> & {
  apiVersion: number;
  driverVersion: number;
  name: string;
};

export class Instance {
  readonly calls = Calls.ofLoader();
  /** Those that give statistics. */
  readonly devices: readonly PhysicalDevice[];

  constructor() {
    const { calls } = this;
    const extensions = this.extensionsOf('Instance').has(REPORT_EXTENSION) ? [REPORT_EXTENSION] : [];
    const handle = calls.obtain(
      'CreateInstance',
      instanceInfo.pointer({
        application: application.with({ name: 'SpirScope', apiVersion: VULKAN_1_3 }),
        extensionCount: extensions.length,
        extensions,
      }),
      null,
    );
    this.devices = calls
      .list<{ handle: number | bigint }>('EnumeratePhysicalDevices', deviceHandle, [handle])
      .flatMap((device) => this.describe(BigInt(device.handle)) ?? []);
    if (extensions.length > 0) this.printErrors(handle);
  }

  private extensionsOf(owner: 'Instance' | 'Device', ...handles: Handle[]): Set<string> {
    const found = this.calls.list<{ name: string }>(`Enumerate${owner}ExtensionProperties`, extension, [
      ...handles,
      null,
    ]);
    return new Set(found.map(({ name }) => name));
  }

  private describe(handle: Handle): PhysicalDevice | undefined {
    const { calls } = this;
    const own = filled(properties, (memory) => calls.run('GetPhysicalDeviceProperties', handle, memory)) as Properties;
    const extensions = this.extensionsOf('Device', handle);
    if (own.apiVersion < VULKAN_1_3 || !extensions.has(STATISTICS_EXTENSION)) return undefined;
    const driver = filled(driverProperties, (pNext) =>
      calls.run('GetPhysicalDeviceProperties2', handle, properties2.pointer({ pNext })),
    ) as { id: DriverId; name: string; info: string };
    const version = driver.info || `0x${own.driverVersion.toString(16)}`;
    const info = { name: own.name, driverId: driver.id, driver: `${driver.name} ${version}` };
    return { handle, info, extensions, maxSets: own.maxSets, maxPushConstantBytes: own.maxPushConstantBytes };
  }

  /** Mesa says only here why it cannot read a module, and may then crash. The parent quotes stderr. */
  private printErrors(instance: Handle): void {
    const type = koffi.proto('uint32', ['uint32', 'uint32', 'uint64', 'size_t', 'int32', 'str', 'str', 'void*']);
    const print = (...args: unknown[]): number => {
      writeSync(STDERR, `${String(args[6])}\n`);
      return 0;
    };
    const info = reportInfo.pointer({ flags: REPORT_ERRORS, callback: koffi.register(print, koffi.pointer(type)) });
    this.calls.of('Instance', instance).obtain('CreateDebugReportCallbackEXT', instance, info, null);
  }
}
