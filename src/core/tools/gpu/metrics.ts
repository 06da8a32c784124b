export interface GpuMetric {
  readonly name: GpuMetricName;
  readonly label: string;
  readonly unit: string;
  readonly description: string;
  readonly isHigherBetter: boolean;
  /** How the entry points of one module make its figure. */
  readonly combine: 'worst' | 'sum';
}

const TABLE = [
  {
    name: 'vgprs',
    label: 'Registers',
    unit: 'registers',
    description: 'Vector registers that the driver allocates',
    isHigherBetter: false,
    combine: 'worst',
  },
  {
    name: 'sgprs',
    label: 'Scalar registers',
    unit: 'registers',
    description: 'Registers that a wave shares',
    isHigherBetter: false,
    combine: 'worst',
  },
  {
    name: 'spills',
    label: 'Spills',
    unit: 'spills',
    description: 'Spilled vector and scalar registers; on Intel, spill instructions',
    isHigherBetter: false,
    combine: 'sum',
  },
  {
    name: 'scratch',
    label: 'Scratch',
    unit: 'bytes',
    description: 'Private memory outside registers: for a wave on RADV and Intel, and otherwise for an invocation',
    isHigherBetter: false,
    combine: 'worst',
  },
  {
    name: 'sharedMemory',
    label: 'Shared memory',
    unit: 'bytes',
    description: 'Workgroup memory, with what the driver adds',
    isHigherBetter: false,
    combine: 'worst',
  },
  {
    name: 'occupancy',
    label: 'Occupancy',
    unit: 'waves per SIMD',
    description: 'The most waves that one SIMD can hold at once',
    isHigherBetter: true,
    combine: 'worst',
  },
  {
    name: 'instructions',
    label: 'Machine instructions',
    unit: 'instructions',
    description: 'Instructions in the machine code',
    isHigherBetter: false,
    combine: 'sum',
  },
  {
    name: 'codeSize',
    label: 'Code size',
    unit: 'bytes',
    description: 'The size of the machine code',
    isHigherBetter: false,
    combine: 'sum',
  },
] as const;

export type GpuMetricName = (typeof TABLE)[number]['name'];

/** The figures that drivers have in common. They compare modules on one target, and not one vendor with another. */
export const GPU_METRICS: readonly GpuMetric[] = TABLE;

export function gpuMetricNamed(name: GpuMetricName): GpuMetric {
  return TABLE.find((metric) => metric.name === name)!;
}

/** A figure that the driver does not give is absent. */
export type GpuMetrics = Readonly<Partial<Record<GpuMetricName, number>>>;

/** A module's figures from those of its entry points. One that any of them lacks is absent. */
export function combineGpuMetrics(all: readonly GpuMetrics[]): GpuMetrics {
  return Object.fromEntries(
    GPU_METRICS.flatMap(({ name, combine, isHigherBetter }) => {
      const values = all.flatMap((metrics) => metrics[name] ?? []);
      if (values.length === 0 || values.length < all.length) return [];
      const worst = isHigherBetter ? Math.min : Math.max;
      return [[name, values.reduce((a, b) => (combine === 'sum' ? a + b : worst(a, b)))]];
    }),
  );
}
