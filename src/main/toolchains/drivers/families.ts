/** An AMD GPU that RADV compiles for without the hardware. */
export interface Family {
  readonly name: string;
  readonly description: string;
  /** Mesa's names for it, each with the release that brought it, the newest first. */
  readonly mesaNames: readonly (readonly [name: string, since: number])[];
}

/** The first is the default, and shows whether RADV is there at all. */
export const FAMILIES: readonly Family[] = [
  { name: 'navi21', description: 'AMD RDNA 2, as in Radeon RX 6800', mesaNames: [['navi21', 22.2]] },
  { name: 'gfx1201', description: 'AMD RDNA 4, as in Radeon RX 9070', mesaNames: [['gfx1201', 25.1]] },
  {
    name: 'gfx1100',
    description: 'AMD RDNA 3, as in Radeon RX 7900',
    mesaNames: [
      ['navi31', 23.3],
      ['gfx1100', 22.3],
    ],
  },
  { name: 'vangogh', description: 'AMD RDNA 2, as in Steam Deck', mesaNames: [['vangogh', 22.2]] },
  { name: 'navi10', description: 'AMD RDNA 1, as in Radeon RX 5700', mesaNames: [['navi10', 22.2]] },
  { name: 'vega10', description: 'AMD GCN 5, as in Radeon RX Vega', mesaNames: [['vega10', 22.2]] },
  { name: 'polaris10', description: 'AMD GCN 4, as in Radeon RX 580', mesaNames: [['polaris10', 22.2]] },
];

/** What a driver such as `radv Mesa 22.3.6` calls a family, if it knows it. A name that it does not know makes it abort. */
export function mesaNameOf({ mesaNames }: Family, driver: string): string | undefined {
  const release = Number(/Mesa (\d+\.\d)/.exec(driver)?.[1]);
  return mesaNames.find(([, since]) => since <= release)?.[0];
}

/** The ways to make RADV take itself for a family. Mesa has dropped the first in favour of the second. */
export const DISGUISES: readonly ((mesaName: string) => NodeJS.ProcessEnv)[] = [
  (name) => ({ RADV_FORCE_FAMILY: name }),
  (name) => ({ LD_PRELOAD: 'libamdgpu_noop_drm_shim.so', AMDGPU_GPU_ID: name }),
];
