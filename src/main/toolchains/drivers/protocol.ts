// What passes between a driver's process and its parent.
import type { EntryPlan, PipelinePlan } from '../../../core/tools/gpu/plan';
import type { Compiled, DeviceChoice, DeviceInfo, Refusal } from './vulkan/models';

export interface Services {
  devices: () => Promise<DeviceInfo[]>;
  plan: (bytes: Uint8Array, targetEnv: string | undefined) => Promise<EntryPlan[] | Refusal>;
  compile: (device: DeviceChoice, plan: PipelinePlan, withCode: boolean) => Promise<Compiled>;
}

export type Request = { [Name in keyof Services]: [Name, ...Parameters<Services[Name]>] }[keyof Services];
export type Reply<Asked extends Request> = Awaited<ReturnType<Services[Asked[0]]>>;
