import type { Executable } from '../../../../core/tools/gpu/measurement';

/** Some values of VkDriverId. */
export enum DriverId {
  AmdProprietary = 1,
  AmdOpenSource = 2,
  Radv = 3,
  Nvidia = 4,
  IntelWindows = 5,
  IntelMesa = 6,
  Nvk = 24,
}

export interface DeviceInfo {
  readonly name: string;
  readonly driverId: DriverId;
  /** With its version. */
  readonly driver: string;
}

export interface DeviceChoice extends DeviceInfo {
  /** Any device with this in its name will do. */
  readonly family?: string;
}

export interface Refusal {
  readonly failure: string;
}

/** `isMerged` tells that a made-up stage is in the same executable. */
export type Compiled = { readonly executables: readonly Executable[]; readonly isMerged: boolean } | Refusal;
