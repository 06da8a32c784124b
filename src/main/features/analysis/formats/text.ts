import type { EntryPointReport, FileReport } from '../../../../core/tools/report/model/types';
import { describePartial } from '../../../folders/facts';
import { countLeftOut } from '../../../platform/left-out';
import { counted, printable, table } from '../../../platform/terminal';
import { allFindings, describeBaseline, stateText, type JudgedFinding, type Results } from './results';
import {
  cellText,
  costTables,
  dearestFirst,
  dependenceOverviewTable,
  dependenceTable,
  describePlace,
  divergenceTable,
  gpuOverviewTable,
  gpuTable,
  interfaceTables,
  isNumeric,
  mostRegistersFirst,
  overviewTable,
  pressureTable,
  requirementsTable,
  severitySummary,
  uncompiledTable,
  type Table,
} from './tables';

/** Rankings show only their top. */
const TOP_ROWS = 8;

/** One module in full; of several, a row for each entry point and a line for each finding. */
export function asText(results: Results): string {
  const { reports, run } = results;
  const sections = reports.length === 1 ? moduleText(reports[0]) : overviewText(results);
  const broken = reports.filter(({ error }) => error !== undefined).length;
  const files =
    reports.length > 1
      ? ` in ${counted(reports.length, reports.some(({ specialization }) => specialization) ? 'module' : 'file')}`
      : '';
  const summary = `${severitySummary(allFindings(reports))}${files}${broken > 0 ? `; ${broken} could not be analysed` : ''}`;
  const leftOut = run?.leftOut.length ? `left out ${countLeftOut(run.leftOut)}` : undefined;
  const ending = [summary, leftOut, run && describePartial(run)].filter(Boolean).join('; ');
  return [...sections.filter((section) => section), lines(ending, ...[describeBaseline(results) ?? []].flat())].join(
    '\n',
  );
}

function lines(...texts: string[]): string {
  return texts.map((text) => `${printable(text)}\n`).join('');
}

function tableText(part: Table, limit = Infinity): string {
  const { title, header, rows, note } = part;
  if (rows.length === 0) return '';
  const cells = [header, ...rows.slice(0, limit)].map((row) => row.map((cell) => printable(cellText(cell))));
  for (const column of header.keys()) {
    if (!isNumeric(part, column)) continue;
    const width = cells.reduce((widest, row) => Math.max(widest, row[column].length), 0);
    for (const row of cells) row[column] = row[column].padStart(width);
  }
  const body = table(cells.map((row) => [`  ${row[0]}`, ...row.slice(1)]));
  const rest = rows.length > limit ? lines(`  and ${rows.length - limit} more`) : '';
  return lines(title) + body + rest + (note ? lines(`  ${note}`) : '');
}

function moduleText(report: FileReport): string[] {
  if (report.error !== undefined) return [lines(`${report.file}: ${report.error}`)];
  const heading = `${report.file}: SPIR-V ${report.version}, ${counted(report.entryPoints.length, 'entry point')}`;
  return [lines(heading), tableText(requirementsTable(report)), ...report.entryPoints.flatMap(entryText)];
}

function entryText(entry: EntryPointReport): string[] {
  const rankings = [pressureTable(entry), divergenceTable(entry)];
  return [
    lines(
      `== ${entry.name} (${entry.stage}), ${counted(entry.metrics.instructions, 'reachable instruction')}`,
      ...entry.notes,
    ),
    tableText(gpuTable(entry)),
    ...interfaceTables(entry).map((part) => tableText(part)),
    ...costTables(entry).map((part) => tableText(part, TOP_ROWS)),
    tableText(dependenceTable(entry)),
    ...rankings.map((part) => tableText(part, TOP_ROWS) || lines(part.title)),
    ...entry.findings.map(findingText),
  ];
}

function findingText(finding: JudgedFinding): string {
  const { id, severity, place, expression, reason, advice, chain } = finding;
  const steps = chain.map((step) => `    ${describePlace(step.place)}: ${step.note}`);
  return lines(
    `${stateText(finding)}${severity}: ${describePlace(place)} [${id}]`,
    ...(expression ? [`    ${expression}`] : []),
    `  ${reason}`,
    ...steps,
    `  ${advice}`,
  );
}

function overviewText({ reports, gpu }: Results): string[] {
  const findings = reports.flatMap(({ file, entryPoints }) =>
    entryPoints.flatMap((entry) =>
      entry.findings.map((found: JudgedFinding) =>
        lines(
          `${file}: ${stateText(found)}${found.severity}: ${describePlace(found.place)}: ${found.reason} [${found.id}]`,
        ),
      ),
    ),
  );
  const broken = reports.flatMap((report) => (report.error === undefined ? [] : [[report.file, report.error]]));
  const entries = dearestFirst(reports);
  return [
    gpu ? tableText(gpuOverviewTable(mostRegistersFirst(entries), gpu)) : '',
    tableText(uncompiledTable(reports)),
    tableText(overviewTable(entries)),
    tableText(dependenceOverviewTable(entries)),
    findings.join(''),
    tableText({ title: 'Not analysed', header: ['File', 'Reason'], rows: broken }),
  ];
}
