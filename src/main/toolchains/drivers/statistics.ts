import type { Statistic } from '../../../core/tools/gpu/measurement';
import type { GpuMetricName, GpuMetrics } from '../../../core/tools/gpu/metrics';
import { DriverId } from './vulkan/models';

/** The statistics whose sum is a metric. */
type Names = Readonly<Partial<Record<GpuMetricName, readonly string[]>>>;

const AMD: Names = {
  vgprs: ['numUsedVgprs'],
  sgprs: ['numUsedSgprs'],
  scratch: ['scratchMemUsageInBytes'],
  sharedMemory: ['ldsUsageSizeInBytes'],
};

const INTEL: Names = {
  vgprs: ['GRF registers'],
  spills: ['Spill Count'],
  scratch: ['Scratch Memory Size'],
  sharedMemory: ['Workgroup Memory Size'],
  instructions: ['Instruction Count'],
};

/** By driver, because one name has several meanings: Turnip's "Code size" counts words. */
const NAMES: Readonly<Partial<Record<number, Names>>> = {
  [DriverId.Radv]: {
    vgprs: ['VGPRs'],
    sgprs: ['SGPRs'],
    spills: ['Spilled VGPRs', 'Spilled SGPRs'],
    scratch: ['Scratch size'],
    sharedMemory: ['LDS size'],
    occupancy: ['Subgroups per SIMD'],
    instructions: ['Instructions'],
    codeSize: ['Code size'],
  },
  [DriverId.AmdProprietary]: AMD,
  [DriverId.AmdOpenSource]: AMD,
  [DriverId.Nvidia]: {
    vgprs: ['Register Count'],
    scratch: ['Local Memory Size'],
    sharedMemory: ['Shared Memory Size'],
    codeSize: ['Binary Size'],
  },
  // Its "Max warps/SM" is for several SIMDs, and so is not our occupancy.
  [DriverId.Nvk]: {
    vgprs: ['Number of GPRs'],
    spills: ['Spills to memory'],
    scratch: ['SLM size'],
    instructions: ['Instruction count'],
    codeSize: ['Code size'],
  },
  [DriverId.IntelMesa]: INTEL,
  [DriverId.IntelWindows]: INTEL,
};

export function metricsOf(driverId: DriverId, statistics: readonly Statistic[]): GpuMetrics {
  // Releases of one driver differ in their capitals.
  const values = new Map(statistics.map(({ name, value }) => [name.toLowerCase(), value]));
  return Object.fromEntries(
    Object.entries(NAMES[driverId] ?? {}).flatMap(([metric, names]) => {
      const parts = names.map((name) => values.get(name.toLowerCase()));
      if (!parts.every((part) => typeof part === 'number')) return [];
      const sum = parts.reduce((a, b) => a + b);
      // NVIDIA sets a bit in the upper word of "Local Memory Size".
      return [[metric, driverId === DriverId.Nvidia ? sum % 2 ** 32 : sum]];
    }),
  );
}
