import type { Executable, GpuTarget, Measurement } from '../../../core/tools/gpu/measurement';
import { GPU_METRICS } from '../../../core/tools/gpu/metrics';
import type { Specialization } from '../../../core/tools/specialize/choices';
import { indented, printable, printableLines, table } from '../../platform/terminal';

export interface FileFigures extends Pick<Measurement, 'target' | 'entryPoints' | 'failure'> {
  readonly file: string;
  readonly specialization?: Specialization;
}

export function asJson({ file, specialization, target, entryPoints, failure }: FileFigures): object {
  return {
    file,
    specialization,
    gpu: target.name,
    driver: target.driver,
    error: failure,
    entryPoints: entryPoints.map(({ name, stage, metrics, failure: error, assumed, executables }) => ({
      name,
      stage,
      ...metrics,
      error,
      assumed,
      executables,
    })),
  };
}

/** A paragraph for each entry point that was compiled. */
export function moduleText({ file, target, entryPoints }: FileFigures): string[] {
  return entryPoints
    .filter(({ failure }) => failure === undefined)
    .map(({ name, stage, metrics, assumed, executables }) => {
      const figures = GPU_METRICS.filter((metric) => metrics[metric.name] !== undefined).map(
        ({ name, label, unit }) => [
          label,
          label.toLowerCase().includes(unit) ? `${metrics[name]}` : `${metrics[name]} ${unit}`,
        ],
      );
      return [
        `${printable(`${file}: ${name} (${stage}) on ${titleOf(target)}`)}\n${indented(figures)}`,
        ...(assumed.length > 0 ? [`Assumed\n${indented(assumed.map((sentence) => [sentence]))}`] : []),
        ...executables.flatMap(executableText),
      ].join('\n');
    });
}

function executableText({ name, subgroupSize, statistics, code }: Executable): string[] {
  const title = printable(subgroupSize ? `${name}, in waves of ${subgroupSize}` : name);
  const rows = statistics.map(({ name, value, description }) => [name, String(value), description]);
  return [
    `The driver's statistics: ${title}\n${indented(rows)}`,
    ...(code === undefined ? [] : [`Machine code: ${title}\n${printableLines(code.trimEnd())}\n`]),
  ];
}

/** A row for each entry point that was compiled, and a column for each figure that the driver gives. */
export function folderText(files: readonly FileFigures[], target: GpuTarget): string {
  const rows = files.flatMap(({ file, entryPoints }) =>
    entryPoints.filter(({ failure }) => failure === undefined).map((entry) => ({ file, ...entry })),
  );
  if (rows.length === 0) return '';
  const columns = GPU_METRICS.filter(({ name }) => rows.some(({ metrics }) => metrics[name] !== undefined));
  const units = columns.filter(({ label, unit }) => !label.toLowerCase().includes(unit));
  const cells = rows.map(({ file, name, stage, metrics }) => [
    ...[file, name, stage].map(printable),
    ...columns.map((column) => String(metrics[column.name] ?? '-')),
  ]);
  return [
    `On ${printable(titleOf(target))}\n`,
    table([['file', 'entry point', 'stage', ...columns.map(({ name }) => name)], ...cells]),
    ...(units.length > 0 ? [`Units: ${units.map(({ name, unit }) => `${name} in ${unit}`).join(', ')}.\n`] : []),
  ].join('\n');
}

function titleOf({ name, driver }: GpuTarget): string {
  return `${name}, by ${driver}`;
}
