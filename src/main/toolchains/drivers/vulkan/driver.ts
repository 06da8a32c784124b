import { InputError } from '../../../../core/base/errors';
import { ExecutionModel as Model } from '../../../../core/spirv/generated/enums';
import { RAY_STAGES, type PipelinePlan } from '../../../../core/tools/gpu/plan';
import type { Compiled, DeviceChoice, DeviceInfo } from './models';
import { Device } from './device';
import { DEVICE_EXTENSIONS } from './device-extensions';
import { executablesOf, type StagedExecutable } from './executables';
import { Instance, type PhysicalDevice } from './instance';
import { createPipeline, STAGE_BITS } from './pipeline';

/** No device has more colour targets, or more of these others. */
const MAX_COLOURS = 8;
const MAX_ATTRIBUTES = 64;
const MAX_INPUT_ATTACHMENTS = 256;

let instance: Instance | undefined;
const opened = new Map<PhysicalDevice, Device>();

export function listDevices(): DeviceInfo[] {
  if (!instance?.devices.length) instance = new Instance();
  return instance.devices.map(({ info }) => info);
}

export async function compile(choice: DeviceChoice, plan: PipelinePlan, withCode: boolean): Promise<Compiled> {
  const device = open(choice);
  try {
    checkFit(device.physical, plan);
    const all = executablesOf(device, await createPipeline(device, plan, withCode));
    const within = (model: Model): StagedExecutable[] => all.filter(({ stages }) => stages & STAGE_BITS[model]!);
    const executables = [plan.own.model, ...hostsOf(plan.own.model)].map(within).find((found) => found.length > 0);
    if (!executables) throw new InputError('the driver compiled it, but gives no figures for this stage');
    const isWhole = plan.neighbours.length > 0 && within(Model.GLCompute).includes(executables[0]);
    const isMerged = isWhole || plan.neighbours.some(({ model }) => within(model).includes(executables[0]));
    return { executables: executables.map(({ read }) => read(withCode)), isMerged };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { failure: error.message };
  } finally {
    device.destroyAll();
  }
}

/** RADV puts any-hit shaders into its traversal, and an older one makes one compute shader of a whole ray pipeline. */
function hostsOf(model: Model): Model[] {
  if (!RAY_STAGES.includes(model)) return [];
  return model === Model.AnyHitKHR ? [Model.IntersectionKHR, Model.GLCompute] : [Model.GLCompute];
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
