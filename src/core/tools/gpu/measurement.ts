import type { GpuMetrics } from './metrics';

/** What a module can be compiled for. */
export interface GpuTarget {
  /** As `--gpu` takes it. */
  readonly name: string;
  readonly description: string;
  /** The driver, its version, and any option in the environment that steers its compiler. */
  readonly driver: string;
  /** A GPU in the machine, or an AMD family that RADV compiles for without one. */
  readonly kind: 'gpu' | 'family';
}

/** In the driver's own words. An integer that a number cannot hold, such as a hash, is hex text. */
export interface Statistic {
  readonly name: string;
  readonly description: string;
  readonly value: number | boolean | string;
}

/** One program for the GPU. */
export interface Executable {
  readonly name: string;
  /** Invocations in a wave. */
  readonly subgroupSize?: number;
  readonly statistics: readonly Statistic[];
  /** The machine code as text, if it was asked for and the driver shows it. */
  readonly code?: string;
}

export interface EntryMeasurement {
  readonly name: string;
  /** The execution model, such as `GLCompute`. */
  readonly stage: string;
  /** Of the first executable. Empty after a failure. */
  readonly metrics: GpuMetrics;
  /** Mostly one. Intel makes one for each SIMD width, and AMD may add a copy shader to a geometry shader. */
  readonly executables: readonly Executable[];
  /** The pipeline state that the module does not determine, in sentences. */
  readonly assumed: readonly string[];
  readonly failure?: string;
}

/** What a driver made of a module. */
export interface Measurement {
  /** The SHA-256 of the bytes that were given. */
  readonly moduleHash: string;
  readonly target: GpuTarget;
  /** Of all entry points together. Empty after a failure. */
  readonly metrics: GpuMetrics;
  readonly entryPoints: readonly EntryMeasurement[];
  /** Why the module reached no driver, or else the failure of the first entry point that has one. */
  readonly failure?: string;
  /** Whether machine code was asked for. */
  readonly hasCode: boolean;
  /** The driver crashed or ran out of time, which need not happen again. */
  readonly wasInterrupted: boolean;
}

export function withoutCode(measurement: Measurement): Measurement {
  const entryPoints = measurement.entryPoints.map((entry) => ({
    ...entry,
    executables: entry.executables.map((executable) => ({ ...executable, code: undefined })),
  }));
  return { ...measurement, entryPoints, hasCode: false };
}
