import { expect, test } from 'vitest';
import { FAMILIES, mesaNameOf } from '../../../../src/main/toolchains/drivers/families';
import { metricsOf } from '../../../../src/main/toolchains/drivers/statistics';
import { nameGpus } from '../../../../src/main/toolchains/drivers/targets';
import { DriverId } from '../../../../src/main/toolchains/drivers/vulkan/models';

test.for([
  [
    DriverId.Radv,
    { VGPRs: 32, 'Spilled VGPRs': 2, 'Spilled SGPRs': 3, 'Pre-Sched VGPRs': 9 },
    { vgprs: 32, spills: 5 },
  ],
  [DriverId.Radv, { 'Spilled VGPRs': 2, VGPRs: '0xffffffffffffffff' }, {}],
  [
    DriverId.AmdProprietary,
    { numUsedVgprs: 28, ldsSizePerLocalWorkGroup: 65536, ldsUsageSizeInBytes: 0 },
    { vgprs: 28, sharedMemory: 0 },
  ],
  [DriverId.Nvidia, { 'Register Count': 40, 'Local Memory Size': 2 ** 36 + 16 }, { vgprs: 40, scratch: 16 }],
  [DriverId.Nvk, { 'SLM Size': 8, 'Max warps/SM': 48 }, { scratch: 8 }],
  [DriverId.IntelMesa, { 'Instruction Count': 70, 'Spill Count': 1, 'Fill Count': 2 }, { instructions: 70, spills: 1 }],
  [18, { 'Code size': 64, 'Instruction Count': 32 }, {}],
] as const)('the metrics of driver %i from %j', ([driver, values, metrics]) => {
  const statistics = Object.entries<number | string>(values).map(([name, value]) => ({ name, value, description: '' }));
  expect(metricsOf(driver as DriverId, statistics)).toStrictEqual(metrics);
});

test('a family has the name that the release of Mesa knows', () => {
  const rdna3 = FAMILIES.find(({ name }) => name === 'gfx1100')!;
  const releases = ['22.2.5', '22.3.6', '23.2.1-1ubuntu3', '24.0.9', '26.1.0-devel (git-abc)'];
  expect(releases.map((release) => mesaNameOf(rdna3, `radv Mesa ${release}`))).toEqual([
    ...[undefined, 'gfx1100', 'gfx1100', 'navi31', 'navi31'],
  ]);
});

test('two cards of a kind are one target, and one card with two drivers is two', () => {
  const nvidia = { name: 'NVIDIA GeForce RTX 4070', driverId: DriverId.Nvidia, driver: 'NVIDIA 560.35' };
  const intel = { name: 'Intel(R) Arc(tm) A770', driverId: DriverId.IntelMesa, driver: 'Intel Mesa 24.0' };
  const nvk = { ...nvidia, driver: 'NVK Mesa 24.2' };
  expect([...nameGpus([nvidia, nvidia, intel]).keys()]).toEqual(['nvidia-geforce-rtx-4070', 'intel-arc-a770']);
  expect([...nameGpus([nvidia, nvk]).keys()]).toEqual([
    'nvidia-geforce-rtx-4070-nvidia',
    'nvidia-geforce-rtx-4070-nvk-mesa',
  ]);
});
