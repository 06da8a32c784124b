export const FILTERS = ['nearest', 'linear'] as const;
export const ADDRESS_MODES = ['repeat', 'mirror', 'clamp', 'border', 'mirror-once'] as const;
/** In the order of VkCompareOp. */
export const COMPARISONS = [
  'never',
  'less',
  'equal',
  'less-or-equal',
  'greater',
  'not-equal',
  'greater-or-equal',
  'always',
] as const;

export type Filter = (typeof FILTERS)[number];
export type AddressMode = (typeof ADDRESS_MODES)[number];
export type Comparison = (typeof COMPARISONS)[number];

/** What a VkSampler holds. */
export interface Sampler {
  readonly magFilter: Filter;
  readonly minFilter: Filter;
  readonly mipFilter: Filter;
  readonly address: readonly [u: AddressMode, v: AddressMode, w: AddressMode];
  readonly border: readonly [number, number, number, number];
  readonly lodBias: number;
  readonly minLod: number;
  readonly maxLod: number;
  /** For the instructions that take a depth to compare with. */
  readonly compare: Comparison;
  /** Whether coordinates count texels. */
  readonly unnormalized: boolean;
}

export const DEFAULT_SAMPLER: Sampler = {
  magFilter: 'linear',
  minFilter: 'linear',
  mipFilter: 'linear',
  address: ['repeat', 'repeat', 'repeat'],
  border: [0, 0, 0, 0],
  lodBias: 0,
  minLod: 0,
  maxLod: 1000,
  compare: 'less-or-equal',
  unnormalized: false,
};
