import { driverFiguresOf, type GpuSource } from '../../../core/tools/gpu/driver-metrics';
import { measuredWith } from '../../../core/tools/gpu/plan';
import type { Specialization } from '../../../core/tools/specialize/choices';
import type { FileReport } from '../../../core/tools/report/model/types';
import { measure, type MeasureOptions } from '../../toolchains/drivers';
import type { MeasuredEntry, MeasuredReport } from './formats/results';

/** Adds what the target's driver makes of the module, and of each entry point. `bytes` have the values of `spec` as defaults. */
export async function withGpuFigures(
  report: FileReport,
  bytes: Uint8Array,
  source: GpuSource,
  { spec, ...options }: MeasureOptions & { readonly spec?: Specialization },
): Promise<MeasuredReport> {
  if (report.error !== undefined) return report;
  const plain = await measure(bytes, { name: source.target }, options);
  const measurement = spec ? measuredWith(spec, plain) : plain;
  const entryPoints = report.entryPoints.map((entry): MeasuredEntry => {
    const own = measurement.entryPoints.find(({ name, stage }) => name === entry.name && stage === entry.stage);
    const failure = measurement.failure ?? 'it is no entry point';
    return {
      ...entry,
      gpu: { ...source, ...driverFiguresOf(own ?? { metrics: {}, failure }), assumed: own?.assumed ?? [] },
    };
  });
  return { ...report, gpu: { ...source, ...driverFiguresOf(measurement) }, entryPoints };
}
