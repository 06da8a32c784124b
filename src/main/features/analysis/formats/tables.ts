// The tables of an entry point as rows of text, for the terminal and for the HTML report alike.
import { describeSource, DRIVER_METRICS, type GpuSource } from '../../../../core/tools/gpu/driver-metrics';
import { SEVERITIES } from '../../../../core/tools/report/model/finding-kinds';
import { kindText, locationText } from '../../../../core/tools/report/model/interface-text';
import type {
  BlockLayout,
  Member,
  Requirement,
  StageVariable,
} from '../../../../core/tools/report/model/interface-types';
import {
  isOpenEnded,
  isUnbounded,
  OPEN_END,
  OPEN_END_NOTE,
  type MetricName,
} from '../../../../core/tools/report/model/metrics';
import {
  COST_CLASSES,
  type Costs,
  type Counts,
  type EntryPointReport,
  type Finding,
  type ModuleReport,
  type Place,
} from '../../../../core/tools/report/model/types';
import { keyOf } from '../../../../core/tools/specialize/choices';
import { counted } from '../../../platform/terminal';
import type { MeasuredEntry, MeasuredReport } from './results';

/** A number that may be any amount too low. */
interface OpenEnded {
  readonly atLeast: number;
}

export type Cell = string | number | OpenEnded;

export interface Table {
  readonly title: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  /** Stands below it. */
  readonly note?: string;
}

const NO_FIGURE = '-';
const UNSPECIALIZED_NOTE =
  'Without --spec, such loops have an unknown length, such branches go either way, and sizes are the defaults.';

export function cellText(cell: Cell): string {
  if (typeof cell === 'object') return cellText(cell.atLeast) + OPEN_END;
  return typeof cell === 'number' ? cell.toLocaleString('en-US') : cell;
}

export function isNumeric({ rows }: Table, column: number): boolean {
  return rows.every((row) => typeof row[column] !== 'string' || row[column] === NO_FIGURE);
}

export function metricCell(entry: EntryPointReport, name: MetricName): Cell {
  return isUnbounded(entry, name) ? { atLeast: entry.metrics[name] } : entry.metrics[name];
}

export function describePlace({ opcode, resultId, name, function: func, source, line }: Place): string {
  const instruction = resultId === undefined ? opcode : `%${resultId} = ${opcode}`;
  const where = source ? `${source.file}:${source.line}: ` : line ? `line ${line}: ` : '';
  return `${where}${instruction}${name && name !== func ? ` (${name})` : ''}${func ? ` in ${func}` : ''}`;
}

export function severitySummary(findings: readonly Finding[]): string {
  return SEVERITIES.map((level) => counted(findings.filter(({ severity }) => severity === level).length, level)).join(
    ', ',
  );
}

const usedText = (isUsed: boolean): string => (isUsed ? '' : 'unused');

export function interfaceTables({ interface: shader, isSpecialized }: EntryPointReport): Table[] {
  const variables = (title: string, list: readonly StageVariable[]): Table => ({
    title,
    header: ['Location', 'Type', 'Name', 'Notes'],
    rows: list.map((variable) => [
      locationText(variable),
      variable.type,
      variable.name,
      [...variable.qualifiers, usedText(variable.isUsed)].join(' ').trim(),
    ]),
  });
  const { workgroup, sharedVariables, sharedBytes } = shader;
  const size = workgroup?.size.map((count, i) =>
    workgroup.specIds[i] === null ? count : `${count} (SpecId ${workgroup.specIds[i]})`,
  );
  return [
    variables('Inputs', shader.inputs),
    variables('Outputs', shader.outputs),
    {
      title: 'Descriptors',
      header: ['Set', 'Binding', 'Kind', 'Type', 'Name', 'Access'],
      rows: shader.descriptors.map((d) => [
        d.set ?? '',
        d.binding ?? '',
        kindText(d),
        d.type,
        d.name,
        usedText(d.isUsed) || d.access,
      ]),
    },
    ...shader.descriptors.flatMap(({ name, layout, isUsed }) =>
      layout && isUsed ? layoutTable(`Block ${name}`, layout) : [],
    ),
    ...shader.pushConstants.map(({ name, layout }) => layoutTable(`Push constants ${name}`, layout)),
    {
      title: 'Specialization constants',
      header: ['SpecId', 'Type', 'Name', isSpecialized ? 'Value' : 'Default', 'Notes'],
      rows: shader.specConstants.map((c) => [c.specId, c.type, c.name, c.defaultValue, usedText(c.isUsed)]),
    },
    { title: 'Workgroup', header: ['Size', 'Shared bytes'], rows: size ? [[size.join(' x '), sharedBytes]] : [] },
    {
      title: 'Shared memory',
      header: ['Bytes', 'Type', 'Name'],
      rows: sharedVariables.map((v) => [v.bytes, v.type, v.name]),
    },
  ];
}

function layoutTable(title: string, { size, padding, members }: BlockLayout): Table {
  const rowsOf = (list: readonly Member[], prefix: string, base: number): Cell[][] =>
    list.flatMap((member) => [
      [base + member.offset, member.size, member.padding, member.type, prefix + member.name, usedText(member.isUsed)],
      ...rowsOf(
        member.members ?? [],
        `${prefix}${member.name}${member.arrayStride ? '[0]' : ''}.`,
        base + member.offset,
      ),
    ]);
  return {
    title: `${title}: ${counted(size, 'byte')}, ${padding} of padding`,
    header: ['Offset', 'Size', 'Gap after', 'Type', 'Name', 'Notes'],
    rows: rowsOf(members, '', 0),
  };
}

export const LONGEST_PATH = 'Longest path';

export function pathsOf({ cost }: EntryPointReport): [label: string, counts: Counts][] {
  return [
    ['Shortest path', cost.shortest],
    [LONGEST_PATH, cost.longest],
    ['Each instruction once', cost.once],
  ];
}

export function costTables(entry: EntryPointReport): Table[] {
  const { functions, loops, lines, unknownLoops } = entry.cost;
  const dearest = <Part extends Costs>(parts: readonly Part[]): Part[] =>
    parts.toSorted((a, b) => b.longest.total - a.longest.total);
  const totals = ({ longest, shortest, once }: Costs): number[] => [longest.total, shortest.total, once.total];
  const header = ['Longest', 'Shortest', 'Once'];
  const caveat = unknownLoops > 0 ? `, with one trip for ${counted(unknownLoops, 'loop')} of unknown length` : '';
  return [
    {
      title: `Estimated operations${caveat}`,
      header: ['Counted for', 'total', ...COST_CLASSES],
      rows: pathsOf(entry).map(([label, counts]) => [label, counts.total, ...COST_CLASSES.map((name) => counts[name])]),
    },
    {
      title: 'By function',
      header: [...header, 'Calls', 'Function'],
      rows: functions.length > 1 ? dearest(functions).map((func) => [...totals(func), func.calls, func.name]) : [],
    },
    {
      title: 'By loop',
      header: [...header, 'Trips', 'Loop'],
      rows: dearest(loops).map((loop) => [
        ...totals(loop),
        loop.trips === undefined ? 'unknown' : `${loop.canLeaveEarly ? 'up to ' : ''}${loop.trips}`,
        describePlace(loop.place),
      ]),
    },
    {
      title: 'By source line',
      header: [...header, 'Line'],
      rows: lines.map((line) => [...totals(line), `${line.file}:${line.line}`]),
    },
  ];
}

export function dependenceTable({ dependsOn = [], isSpecialized }: EntryPointReport): Table {
  return {
    title: 'These figures depend on specialization constants',
    header: ['SpecId', 'Name', isSpecialized ? 'Value' : 'Default', 'Decides'],
    rows: dependsOn.map(({ specId, name, value, decides }) => [specId, name, value, decides.join(', ')]),
    note: isSpecialized ? undefined : UNSPECIALIZED_NOTE,
  };
}

export function dependenceOverviewTable(entries: readonly EntryRow[]): Table {
  const rows = entries.flatMap(({ file, entry: { name, dependsOn, isSpecialized } }) => {
    const constants = dependsOn?.map((each) => keyOf(each) + (isSpecialized ? `=${each.value}` : ''));
    return constants ? [[name, file, constants.join(' ')]] : [];
  });
  return { title: 'Figures that depend on specialization constants', header: ['Entry', 'File', 'Constants'], rows };
}

export function pressureTable({ pressure: { peak, place, live }, gpu }: MeasuredEntry): Table {
  return {
    title: `${gpu ? 'Estimated register' : 'Register'} pressure: ${counted(peak, 'component')} after ${describePlace(place)}`,
    header: ['Components', 'Live value'],
    rows: live.map((value) => [value.components, describePlace(value.place)]),
  };
}

export function divergenceTable({ uniformity }: EntryPointReport): Table {
  const { divergentBranches, branches, divergentValues, values } = uniformity;
  return {
    title: `Divergent: ${divergentBranches.length} of ${counted(branches, 'branch', 'branches')}, ${divergentValues} of ${counted(values, 'value')}`,
    header: ['Branch', 'Cause'],
    rows: divergentBranches.map(({ place, chain }) => {
      const cause = chain.at(-1)!;
      return [describePlace(place), `${describePlace(cause.place)} ${cause.note.replace('further back, ', '')}`];
    }),
  };
}

export function requirementsTable({ capabilities, extensions }: ModuleReport): Table {
  const row = ({ name, status, neededBy }: Requirement): Cell[] => [name, neededBy ? describePlace(neededBy) : status];
  return {
    title: 'Capabilities and extensions',
    header: ['Name', 'Needed by'],
    rows: [...capabilities, ...extensions].map(row),
  };
}

export interface EntryRow {
  readonly file: string;
  readonly entry: MeasuredEntry;
}

/** It has no rows without a target. */
export function gpuTable({ gpu }: MeasuredEntry): Table {
  const figures = DRIVER_METRICS.flatMap(({ name, label, unit }): Cell[][] => {
    const value = gpu?.metrics[name];
    return value === undefined ? [] : [[label, value, unit]];
  });
  return {
    title: gpu ? `On ${describeSource(gpu)}` : '',
    ...(gpu?.error === undefined
      ? { header: ['Metric', 'Value', 'Unit'], rows: figures }
      : { header: ['Not compiled'], rows: [[gpu.error]] }),
    note: gpu?.assumed.length ? `Assumed: ${gpu.assumed.join(' ')}` : undefined,
  };
}

/** In the order of `entries`. */
export function gpuOverviewTable(entries: readonly EntryRow[], source: GpuSource): Table {
  const given = DRIVER_METRICS.filter(({ name }) =>
    entries.some(({ entry }) => entry.gpu?.metrics[name] !== undefined),
  );
  return {
    title: `On ${describeSource(source)}, the most registers first`,
    header: [...given.map(({ label }) => label), 'Entry', 'File'],
    rows: entries.map(({ file, entry }) => [
      ...given.map(({ name }) => entry.gpu?.metrics[name] ?? NO_FIGURE),
      ...[entry.name, file],
    ]),
  };
}

export function mostRegistersFirst(entries: readonly EntryRow[]): EntryRow[] {
  const registersOf = ({ entry }: EntryRow): number => entry.gpu?.metrics.vgprs ?? -1;
  return entries.toSorted((a, b) => registersOf(b) - registersOf(a));
}

export function uncompiledTable(reports: readonly MeasuredReport[]): Table {
  const rows = reports.flatMap(({ file, gpu }) => (gpu?.error === undefined ? [] : [[file, gpu.error]]));
  return { title: 'Not compiled by the driver', header: ['File', 'Reason'], rows };
}

const OVERVIEW_METRICS = ['longestPath', 'shortestPath', 'texture', 'memory', 'pressure', 'divergentBranches'] as const;

export function overviewTable(entries: readonly EntryRow[]): Table {
  return {
    title: `${entries.some(({ entry }) => entry.gpu) ? 'Estimates' : 'Entry points'}, the longest path first`,
    header: ['Longest', 'Shortest', 'Texture', 'Memory', 'Pressure', 'Divergent', 'Findings', 'Stage', 'Entry', 'File'],
    rows: entries.map(({ file, entry }) => [
      ...OVERVIEW_METRICS.map((metric) => metricCell(entry, metric)),
      ...[entry.findings.length, entry.stage, entry.name, file],
    ]),
    note: entries.some(({ entry }) => isOpenEnded(entry.metrics, 'longestPath')) ? OPEN_END_NOTE : undefined,
  };
}

export function dearestFirst(
  reports: readonly { file: string; entryPoints: readonly EntryPointReport[] }[],
): EntryRow[] {
  return reports
    .flatMap(({ file, entryPoints }) => entryPoints.map((entry) => ({ file, entry })))
    .sort((a, b) => b.entry.metrics.longestPath - a.entry.metrics.longestPath);
}
