// The GPU metrics where they stand beside those of SPIR-V, among which `instructions` is taken.
import type { GpuTarget, Measurement } from './measurement';
import { GPU_METRICS, type GpuMetric, type GpuMetricName } from './metrics';

export type DriverMetricName = Exclude<GpuMetricName, 'instructions'> | 'machineInstructions';

export interface DriverMetric extends Omit<GpuMetric, 'name'> {
  readonly name: DriverMetricName;
}

/** Whose figures they are. */
export interface GpuSource {
  readonly target: string;
  readonly driver: string;
}

export interface DriverFigures {
  readonly metrics: Readonly<Partial<Record<DriverMetricName, number>>>;
  /** Why there are none. */
  readonly error?: string;
}

export const INSTRUCTIONS_NOTE = "instructions counts SPIR-V, also with a GPU; the driver's are machineInstructions";

export function driverMetricOf(name: GpuMetricName): DriverMetricName {
  return name === 'instructions' ? 'machineInstructions' : name;
}

export const DRIVER_METRICS: readonly DriverMetric[] = GPU_METRICS.map((metric) => ({
  ...metric,
  name: driverMetricOf(metric.name),
}));

export const DRIVER_METRIC_NAMES = DRIVER_METRICS.map(({ name }) => name);

export function isDriverMetric(name: string | undefined): name is DriverMetricName {
  return DRIVER_METRICS.some((metric) => metric.name === name);
}

/** For a metric of either kind: 1 if a rise is for the worse, and -1 if a fall is. */
export function worseningOf(name: string): 1 | -1 {
  return DRIVER_METRICS.some((metric) => metric.name === name && metric.isHigherBetter) ? -1 : 1;
}

export function driverFiguresOf({ metrics, failure }: Pick<Measurement, 'metrics' | 'failure'>): DriverFigures {
  const given = GPU_METRICS.filter(({ name }) => metrics[name] !== undefined);
  return {
    metrics: Object.fromEntries(given.map(({ name }) => [driverMetricOf(name), metrics[name]])),
    error: failure,
  };
}

export function sourceOf({ name, driver }: GpuTarget): GpuSource {
  return { target: name, driver };
}

export function describeSource({ target, driver }: GpuSource): string {
  return `${target}, by ${driver}`;
}
