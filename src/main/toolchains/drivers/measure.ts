import { LRUCache } from 'lru-cache';
import {
  withoutCode,
  type EntryMeasurement,
  type GpuTarget,
  type Measurement,
} from '../../../core/tools/gpu/measurement';
import { combineGpuMetrics } from '../../../core/tools/gpu/metrics';
import type { EntryPlan } from '../../../core/tools/gpu/plan';
import { sha256 } from '../../platform/hash';
import { Interruption } from './driver-process';
import { drivers } from './pool';
import type { Reply, Request } from './protocol';
import { metricsOf } from './statistics';
import { locate, type Located } from './targets';
import type { Compiled, Refusal } from './vulkan/models';

export interface MeasureOptions {
  /** Aborting ends the driver's process, and `measure` rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Also get the machine code, which takes longer. */
  readonly code?: boolean;
  /** For each entry point. */
  readonly timeLimitSeconds?: number;
  /** Decides the SPIR-V version of text. */
  readonly targetEnv?: string;
}

const DEFAULT_TIME_LIMIT_SECONDS = 300;
const CACHE_BYTES = 32 << 20;
const MERGED = 'The driver joins it with a made-up stage, which the figures include.';

const results = new LRUCache<string, Measurement>({
  maxSize: CACHE_BYTES,
  sizeCalculation: (measurement) => JSON.stringify(measurement).length,
});
/** Many passes leave a module as it was, and are asked for at once. */
const underWay = new Map<string, Promise<Measurement | undefined>>();

/**
 * What a target's driver makes of a binary or of assembly text. A module that is invalid, or on which the driver fails,
 * crashes or hangs, gives a result with a `failure`. It rejects only if the target is not there, or on an abort.
 */
export async function measure(
  module: Uint8Array | Uint32Array,
  target: Pick<GpuTarget, 'name'>,
  options: MeasureOptions = {},
): Promise<Measurement> {
  const { signal, code = false } = options;
  signal?.throwIfAborted();
  const bytes = new Uint8Array(module.buffer, module.byteOffset, module.byteLength);
  const moduleHash = sha256(bytes);
  const located = await unlessAborted(locate(target.name), signal);
  const key = JSON.stringify([moduleHash, located.target.name, located.target.driver, options.targetEnv]);
  for (;;) {
    const known = results.get(key);
    if (known && (known.hasCode || !code)) return known.hasCode === code ? known : withoutCode(known);
    if (!underWay.has(key)) break;
    const shared = await unlessAborted(underWay.get(key)!, signal);
    if (shared?.hasCode === code) return shared;
  }
  const work = new Job(located, options).run(bytes, moduleHash).then((measurement) => {
    // The machine may have been short of time or memory.
    if (!measurement.wasInterrupted) results.set(key, measurement);
    return measurement;
  });
  const settled = work.catch(() => undefined).finally(() => underWay.delete(key));
  underWay.set(key, settled);
  await settled;
  return work;
}

/** One module on its way through a driver. */
class Job {
  private wasInterrupted = false;

  constructor(
    private readonly located: Located,
    private readonly options: MeasureOptions,
  ) {}

  async run(bytes: Uint8Array, moduleHash: string): Promise<Measurement> {
    const plans = await this.ask(['plan', bytes, this.options.targetEnv]);
    const entryPoints: EntryMeasurement[] = [];
    if (!('failure' in plans)) for (const plan of plans) entryPoints.push(await this.measureEntry(plan));
    const failed = entryPoints.find(({ failure }) => failure !== undefined);
    const prefix = failed && entryPoints.length > 1 ? `${failed.name}: ` : '';
    return {
      moduleHash,
      target: this.located.target,
      metrics: combineGpuMetrics(entryPoints.map(({ metrics }) => metrics)),
      entryPoints,
      failure: 'failure' in plans ? plans.failure : failed && `${prefix}${failed.failure}`,
      hasCode: this.options.code ?? false,
      wasInterrupted: this.wasInterrupted,
    };
  }

  private async measureEntry(plan: EntryPlan): Promise<EntryMeasurement> {
    const { name, stage } = plan;
    const { device } = this.located;
    const assumed = 'pipeline' in plan ? plan.pipeline.assumed : [];
    const compiled: Compiled =
      'pipeline' in plan ? await this.ask(['compile', device, plan.pipeline, this.options.code ?? false]) : plan;
    if ('failure' in compiled) return { name, stage, metrics: {}, executables: [], assumed, failure: compiled.failure };
    const { executables, isMerged } = compiled;
    const metrics = metricsOf(device.driverId, executables[0].statistics);
    return { name, stage, metrics, executables, assumed: isMerged ? [...assumed, MERGED] : assumed };
  }

  private async ask<Asked extends Request>(request: Asked): Promise<Reply<Asked> | Refusal> {
    const { signal, timeLimitSeconds = DEFAULT_TIME_LIMIT_SECONDS } = this.options;
    try {
      return await drivers.ask(this.located.env, request, { signal, timeLimitSeconds });
    } catch (error) {
      if (!(error instanceof Interruption)) throw error;
      this.wasInterrupted = true;
      return { failure: error.message };
    }
  }
}

/** For work that others wait for too, and that therefore goes on. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => reject(signal!.reason as Error);
    signal?.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
