/** The figures by which shaders, passes and optimizers are compared. Lower is better for each. */
export const METRICS = [
  {
    name: 'instructions',
    label: 'Reachable instructions',
    description: 'In the blocks that an entry point reaches, without labels and debug info',
  },
  { name: 'longestPath', label: 'Longest path', description: 'Estimated operations on the longest path' },
  { name: 'shortestPath', label: 'Shortest path', description: 'Estimated operations on the shortest path' },
  { name: 'arithmetic', label: 'Arithmetic', description: 'Scalar arithmetic operations on the longest path' },
  {
    name: 'transcendental',
    label: 'Transcendental',
    description: 'Roots, powers and trigonometry on the longest path',
  },
  { name: 'texture', label: 'Texture', description: 'Image samples, reads and writes on the longest path' },
  { name: 'memory', label: 'Memory', description: 'Accesses to buffers and shared memory on the longest path' },
  { name: 'atomic', label: 'Atomic', description: 'Atomic operations on the longest path' },
  { name: 'barrier', label: 'Barrier', description: 'Barriers on the longest path' },
  { name: 'branch', label: 'Branch', description: 'Conditional branches and switches on the longest path' },
  { name: 'pressure', label: 'Register pressure', description: 'The most 32-bit components that are live at once' },
  { name: 'divergentBranches', label: 'Divergent branches', description: 'Branches that can split a subgroup' },
  { name: 'loops', label: 'Loops', description: 'Loops that can repeat' },
  { name: 'descriptors', label: 'Descriptors', description: 'Bindings that are used' },
  { name: 'sharedBytes', label: 'Shared memory', description: 'Bytes of workgroup variables that are used' },
  {
    name: 'unknownLoops',
    label: 'Loops of unknown length',
    description: 'Each counts as one trip, so with any the longest path is no upper bound',
  },
] as const;

export type MetricName = (typeof METRICS)[number]['name'];
export type Metrics = Readonly<Record<MetricName, number>>;

const ON_LONGEST_PATH: readonly string[] = [
  'longestPath',
  'arithmetic',
  'transcendental',
  'texture',
  'memory',
  'atomic',
  'barrier',
  'branch',
];

/** Whether a figure may be any amount too low, since a loop of unknown length counts as one trip. */
export function isOpenEnded(metrics: Readonly<Partial<Record<string, number>>>, name: string): boolean {
  return Boolean(metrics.unknownLoops) && Boolean(metrics[name]) && ON_LONGEST_PATH.includes(name);
}

interface Costed {
  readonly metrics: Readonly<Partial<Record<string, number>>>;
  readonly cost: { readonly unknownLoops: number; readonly unbounded?: readonly string[] };
}

/** As `isOpenEnded`, but exact where the report says what those loops hold. */
export function isUnbounded({ metrics, cost: { unbounded, unknownLoops } }: Costed, name: string): boolean {
  return unbounded?.includes(name) ?? isOpenEnded({ ...metrics, unknownLoops }, name);
}

/** Whether a figure rests on a model of a GPU, and is not simply counted. */
export function isEstimate(name: string): boolean {
  return ['pressure', 'shortestPath', ...ON_LONGEST_PATH].includes(name);
}

/** Stands after an open-ended figure. */
export const OPEN_END = '+';
export const OPEN_END_NOTE = `${OPEN_END} marks a figure that counts one trip for a loop of unknown length, and so is no upper bound.`;

/** For each metric the highest, or 0 of none. */
export function highestMetrics(all: readonly Metrics[]): Metrics {
  const highest = (name: MetricName): number => all.reduce((most, metrics) => Math.max(most, metrics[name]), 0);
  return Object.fromEntries(METRICS.map(({ name }) => [name, highest(name)])) as Metrics;
}
