import { InputError, UsageError } from '../../../core/base/errors';
import {
  describeSource,
  DRIVER_METRICS,
  driverFiguresOf,
  sourceOf,
  type DriverFigures,
  type GpuSource,
} from '../../../core/tools/gpu/driver-metrics';
import type { GpuTarget } from '../../../core/tools/gpu/measurement';
import { inBatch } from '../../platform/jobs/jobs';
import { printable, table } from '../../platform/terminal';
import type { History } from '../../store/history/history';
import type { Session } from '../../store/history/session';
import { measurePass, targetOfCommand } from '../../toolchains/drivers';
import type { SessionComparison } from './sessions';

export interface SessionFigures extends DriverFigures {
  /** The input, and then the module after each pass. `metrics` and `error` are the output's. */
  readonly passes: readonly DriverFigures[];
}

export interface GpuComparison extends GpuSource {
  readonly a: SessionFigures;
  readonly b: SessionFigures;
}

const SIDES = ['a', 'b'] as const;

/** What is measured stays in the history, and what is there needs no driver. */
export async function compareOnGpu(
  history: History,
  { a, b, failed }: SessionComparison,
  options: { readonly gpu?: string; readonly db?: string },
): Promise<GpuComparison> {
  const target = await targetOfCommand(options).catch((error: unknown) => {
    const stored = [a, b]
      .flatMap(({ id }) => history.gpu.figures(id))
      .findLast(({ target }) => target.name === options.gpu);
    if (!stored || !isAboutTarget(error)) throw error;
    return stored.target;
  });
  const figuresOf = async (side: 'a' | 'b'): Promise<SessionFigures> => {
    const passes = await measurePasses(history, { a, b }[side], target);
    return { ...(failed.includes(side) ? { metrics: {}, error: 'the run failed' } : passes.at(-1)!), passes };
  };
  return { ...sourceOf(target), a: await figuresOf('a'), b: await figuresOf('b') };
}

function isAboutTarget(error: unknown): error is Error {
  return error instanceof InputError || error instanceof UsageError;
}

function measurePasses(history: History, { id, passCount }: Session, target: GpuTarget): Promise<DriverFigures[]> {
  return inBatch([...Array(passCount + 1).keys()], (pass) =>
    measurePass(history, { session: id, pass }, target).then(driverFiguresOf, (error: unknown) => {
      if (!isAboutTarget(error)) throw error;
      return { metrics: {}, error: error.message };
    }),
  );
}

/** All figures of the two inputs and outputs. */
export function gpuComparisonText(gpu: GpuComparison): string {
  const columns = [gpu.a.passes[0], gpu.b.passes[0], gpu.a, gpu.b];
  const rows = DRIVER_METRICS.filter(({ name }) => columns.some(({ metrics }) => name in metrics)).map(({ name }) => [
    name,
    ...columns.map(({ metrics }) => String(metrics[name] ?? '-')),
  ]);
  const gaps = SIDES.flatMap((side) => {
    const { error, passes } = gpu[side];
    const first = passes.findIndex((pass) => pass.error !== undefined);
    if (error !== undefined) return `The output of ${side.toUpperCase()} was not measured: ${error}`;
    return first < 0
      ? []
      : `Pass ${first} of ${side.toUpperCase()} is the first that was not measured: ${passes[first].error}`;
  });
  return [
    `On ${printable(describeSource(gpu))}\n`,
    rows.length > 0 ? table([['METRIC', 'INPUT A', 'INPUT B', 'OUTPUT A', 'OUTPUT B'], ...rows]) : '',
    ...gaps.map((gap) => `${printable(gap)}\n`),
  ].join('');
}
