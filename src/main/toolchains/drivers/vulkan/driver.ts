import { InputError } from '../../../../core/base/errors';
import { RAY_STAGES, type PipelinePlan } from '../../../../core/tools/gpu/plan';
import type { Compiled, DeviceChoice, DeviceInfo } from './models';
import { Device } from './device';
import { DEVICE_EXTENSIONS } from './device-extensions';
import { executablesOf } from './executables';
import { Instance, type PhysicalDevice } from './instance';
import { createPipeline, STAGE_BITS } from './pipeline';

/** No device has more colour targets, or more of these others. */
const MAX_COLOURS = 8;
const MAX_ATTRIBUTES = 64;
const MAX_INPUT_ATTACHMENTS = 256;

let instance: Instance | undefined;
const opened = new Map<PhysicalDevice, Device>();

export function listDevices(): DeviceInfo[] {
  return (instance ??= new Instance()).devices.map(({ info }) => info);
}

export async function compile(choice: DeviceChoice, plan: PipelinePlan, withCode: boolean): Promise<Compiled> {
  const device = open(choice);
  try {
    checkFit(device.physical, plan);
    const all = executablesOf(device, await createPipeline(device, plan, withCode));
    const own = all.filter(({ stages }) => stages & STAGE_BITS[plan.own.model]!);
    // An older RADV makes one compute shader of a whole ray pipeline.
    const isWhole = own.length === 0 && RAY_STAGES.includes(plan.own.model);
    const executables = isWhole ? all : own;
    if (executables.length === 0) throw new InputError('the driver compiled it, but gives no figures for this stage');
    const merged = plan.neighbours.filter(({ model }) => isWhole || executables[0].stages & STAGE_BITS[model]!);
    return { executables: executables.map(({ read }) => read(withCode)), isMerged: merged.length > 0 };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { failure: error.message };
  } finally {
    device.destroyAll();
  }
}

function open({ name, family, driver }: DeviceChoice): Device {
  instance ??= new Instance();
  const physical = instance.devices.find(
    ({ info }) => info.driver === driver && (family ? info.name.toLowerCase().includes(family) : info.name === name),
  );
  if (!physical) throw new InputError(`${driver} does not offer ${name}`);
  if (!opened.has(physical)) opened.set(physical, new Device(instance, physical));
  return opened.get(physical)!;
}

/** A driver does not check these. It crashes, or compiles something else. */
function checkFit(device: PhysicalDevice, { own, extensions, layout, graphics }: PipelinePlan): void {
  if (STAGE_BITS[own.model] === undefined) throw new InputError('no pipeline can be made for this stage');
  const lacking = DEVICE_EXTENSIONS.find(
    ({ name, spirv }) => spirv && extensions.includes(spirv) && !device.extensions.has(name),
  );
  if (lacking) throw new InputError(`it needs ${lacking.name}, which the driver lacks for this GPU`);
  const limit = (what: string, numbers: readonly number[], end: number): void => {
    const over = numbers.find((number) => number >= end);
    if (over !== undefined) throw new InputError(`it has ${what} ${over}, and the highest for this GPU is ${end - 1}`);
  };
  limit(
    'descriptor set',
    layout.bindings.map(({ set }) => set),
    device.maxSets,
  );
  limit('push constants up to byte', [layout.pushConstantBytes - 1], device.maxPushConstantBytes);
  limit(
    'input attachment',
    layout.inputAttachments.map(({ index }) => index),
    MAX_INPUT_ATTACHMENTS,
  );
  limit('an output at location', graphics?.colours.map(({ location }) => location) ?? [], MAX_COLOURS);
  limit('an input at location', graphics?.attributes.map(({ location }) => location) ?? [], MAX_ATTRIBUTES);
}
