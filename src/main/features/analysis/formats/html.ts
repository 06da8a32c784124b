import { html, raw } from 'hono/html';
import { describeSource, type GpuSource } from '../../../../core/tools/gpu/driver-metrics';
import { FINDING_IDS, FINDING_KINDS, SEVERITIES } from '../../../../core/tools/report/model/finding-kinds';
import {
  isEstimate,
  isOpenEnded,
  METRICS,
  OPEN_END_NOTE,
  type MetricName,
} from '../../../../core/tools/report/model/metrics';
import type { EntryPointReport, FileReport } from '../../../../core/tools/report/model/types';
import { describePartial } from '../../../folders/facts';
import { countLeftOut, namesLeftOut } from '../../../platform/left-out';
import { counted } from '../../../platform/terminal';
import {
  allFindings,
  counts,
  describeBaseline,
  describeOverrun,
  overrunsOf,
  stateText,
  type Budgets,
  type JudgedFinding,
  type MeasuredEntry,
  type Results,
} from './results';
import { barChart, costBar, pressureChart, scatterChart, type Markup } from './charts';
import { REPORT_STYLE } from './report-style';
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
  LONGEST_PATH,
  metricCell,
  mostRegistersFirst,
  overviewTable,
  pathsOf,
  pressureTable,
  requirementsTable,
  severitySummary,
  uncompiledTable,
  type Cell,
  type EntryRow,
  type Table,
} from './tables';

const TOP_BARS = 10;
const TOP_ROWS = 20;
const HEADLINES: readonly MetricName[] = [
  'instructions',
  'longestPath',
  'shortestPath',
  'texture',
  'pressure',
  'divergentBranches',
];

/** One page that loads nothing and runs nothing. The `html` tag escapes every string that is put into it. */
export async function asHtml(results: Results): Promise<string> {
  const { reports, budgets, folder, run, gpu, baseline } = results;
  const entries = dearestFirst(reports);
  const anchors = new Map(entries.map(({ entry }, index) => [entry, `entry-${index + 1}`]));
  const title = reports.length === 1 ? reports[0].file : folder || counted(reports.length, 'shader');
  const broken = reports.flatMap((report) => (report.error === undefined ? [] : [[report.file, report.error]]));
  const section = (report: FileReport, entry: EntryPointReport): Markup =>
    html`<details ${entries.length === 1 && 'open'}>
      <summary>
        <b>${report.file}</b> · ${entry.name} · ${entry.stage}
        <span class="muted">· ${severitySummary(entry.findings)}</span>
      </summary>
      <div id="${anchors.get(entry)}">
        ${entryMarkup(entry, budgets)} ${report.error === undefined && tableMarkup(requirementsTable(report))}
      </div>
    </details>`;
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>${title} · SpirScope analysis</title>
        ${raw(`<style>${REPORT_STYLE}</style>`)}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          <p class="muted">
            SpirScope analysis. Costs are vendor-neutral estimates of the operations of one invocation.
            ${gpu && `Real figures are for ${describeSource(gpu)}.`}
          </p>
          ${run && runMarkup(run)} ${baseline && baselineMarkup(results, entries, anchors)}
          ${broken.length > 0 && html`<div class="card">${tableMarkup({ title: 'Not analysed', header: ['File', 'Reason'], rows: broken })}</div>`}
          ${entries.length > 1 && overviewMarkup(reports, entries, anchors, budgets, gpu)}
          <h2>${entries.length === 1 ? 'Entry point' : 'Entry points'}</h2>
          ${reports.flatMap((report) => report.entryPoints.map((entry) => section(report, entry)))}
        </main>
      </body>
    </html>`;
  return `${page.replace(/\n\s+/g, '\n')}\n`;
}

function runMarkup(run: NonNullable<Results['run']>): Markup {
  const partial = describePartial(run);
  const rows = run.leftOut.map((group) => [countLeftOut([group]), group.description, namesLeftOut(group)]);
  return html`<p class="muted">${[run.folder, run.createdAt, `SpirScope ${run.version}`, ...run.flags].join(' · ')}</p>
    ${partial && html`<p class="error"><b>This analysis is ${partial}.</b></p>`}
    ${rows.length > 0 && html`<div class="card">${tableMarkup({ title: 'Left out', header: ['Count', 'Reason', 'Names'], rows })}</div>`}`;
}

function baselineMarkup(
  results: Results,
  entries: readonly EntryRow[],
  anchors: ReadonlyMap<EntryPointReport, string>,
): Markup {
  const fresh = entries.flatMap(({ file, entry }) =>
    [
      ...entry.findings.filter(counts).map(({ id, place, reason }) => `${describePlace(place)}: ${reason} [${id}]`),
      ...overrunsOf(entry, results.budgets).filter(counts).map(describeOverrun),
    ].map((text) => ({ entry, cells: [entry.name, text, file] })),
  );
  const table = {
    title: 'New since the baseline',
    header: ['Entry', 'What', 'File'],
    rows: fresh.map(({ cells }) => cells),
  };
  return html`<p><b>${describeBaseline(results)}</b></p>
    ${fresh.length > 0 && html`<div class="card">${tableMarkup(table, Infinity, (row) => `#${anchors.get(fresh[row].entry)}`)}</div>`}`;
}

function figuresMarkup(figures: readonly (readonly [string, Cell])[]): Markup {
  return html`<dl class="figures">
    ${figures.map(
      ([label, value]) =>
        html`<div>
          <dt>${label}</dt>
          <dd>${cellText(value)}</dd>
        </div>`,
    )}
  </dl>`;
}

function tableMarkup(table: Table, limit = Infinity, linkOf?: (row: number) => string): Markup {
  const { title, header, rows, note } = table;
  if (rows.length === 0) return html``;
  const kinds = header.map((_, column) => (isNumeric(table, column) ? raw(' class="number"') : ''));
  const content = (cell: Cell, row: number, column: number): Markup | string =>
    linkOf && column === header.length - 1 ? html`<a href="${linkOf(row)}">${cellText(cell)}</a>` : cellText(cell);
  return html`<table>
      <caption>
        ${title}${rows.length > limit && html` <span class="muted">(${limit} of ${rows.length} rows)</span>`}
      </caption>
      <tr>
        ${header.map((name, column) => html`<th${kinds[column]}>${name}</th>`)}
      </tr>
      ${rows.slice(0, limit).map(
        (cells, row) =>
          html`<tr>
            ${cells.map((cell, column) => html`<td${kinds[column]}>${content(cell, row, column)}</td>`)}
          </tr>`,
      )}
    </table>
    ${note && html`<p class="muted">${note}</p>`}`;
}

function overviewMarkup(
  reports: readonly FileReport[],
  entries: readonly EntryRow[],
  anchors: ReadonlyMap<EntryPointReport, string>,
  budgets: Budgets,
  gpu: GpuSource | undefined,
): Markup {
  const ranked = mostRegistersFirst(entries);
  const findings = allFindings(reports);
  const linkOf = (row: number): string => `#${anchors.get(entries[row].entry)}`;
  const kinds = FINDING_IDS.map((label) => ({
    label,
    parts: [{ name: FINDING_KINDS[label].severity, count: findings.filter(({ id }) => id === label).length }],
  })).filter(({ parts }) => parts[0].count > 0);
  const dearest = entries.slice(0, TOP_BARS).map(({ file, entry }, row) => ({
    ...costBar(file, entry.cost.longest, linkOf(row)),
    isOpenEnded: isOpenEnded(entry.metrics, 'longestPath'),
  }));
  const overruns = entries.flatMap(({ file, entry }) =>
    overrunsOf(entry, budgets).map((overrun) => [entry.name, describeOverrun(overrun), file]),
  );
  const bySeverity = SEVERITIES.map((level): [string, number] => [
    `${level[0].toUpperCase()}${level.slice(1)}s`,
    findings.filter(({ severity }) => severity === level).length,
  ]);
  return html`${figuresMarkup([['Files', reports.length], ['Entry points', entries.length], ...bySeverity])}
    ${
      gpu &&
      html`<div class="card">
        ${tableMarkup(gpuOverviewTable(ranked, gpu), Infinity, (row) => `#${anchors.get(ranked[row].entry)}`)}
        ${tableMarkup(uncompiledTable(reports))}
      </div>`
    }
    <div class="charts">
      ${barChart('The longest paths', dearest)} ${scatterChart(entries)}
      ${kinds.length > 0 && barChart('Findings', kinds)}
    </div>
    <div class="card">
      ${tableMarkup({ title: 'Over budget', header: ['Entry', 'Metric', 'File'], rows: overruns })}
      ${tableMarkup(overviewTable(entries), Infinity, linkOf)} ${tableMarkup(dependenceOverviewTable(entries))}
    </div>`;
}

function entryMarkup(entry: MeasuredEntry, budgets: Budgets): Markup {
  const { metrics, cost, detail, findings, notes } = entry;
  const headlines = HEADLINES.map((metric): [string, Cell] => [
    METRICS.find(({ name }) => name === metric)!.label + (entry.gpu && isEstimate(metric) ? ' (estimate)' : ''),
    metricCell(entry, metric),
  ]);
  const functions = cost.functions.toSorted((a, b) => b.longest.total - a.longest.total).slice(0, TOP_BARS);
  const lines = cost.lines.slice(0, TOP_BARS);
  return html`${tableMarkup(gpuTable(entry))} ${figuresMarkup(headlines)}
    ${overrunsOf(entry, budgets).map((overrun) => html`<p class="error"><b>${describeOverrun(overrun)}</b></p>`)}
    ${isOpenEnded(metrics, 'longestPath') && html`<p class="muted">${OPEN_END_NOTE}</p>`}
    ${notes.map((note) => html`<p class="muted">${note}</p>`)}
    <div class="charts">
      ${barChart(
        'Estimated operations',
        pathsOf(entry).map(([label, counts]) => ({
          ...costBar(label, counts),
          isOpenEnded: label === LONGEST_PATH && isOpenEnded(metrics, 'longestPath'),
        })),
      )}
      ${detail && pressureChart(detail, metrics.pressure)}
      ${
        functions.length > 1 &&
        barChart(
          'The longest path by function',
          functions.map(({ name, longest }) => costBar(name, longest)),
        )
      }
      ${
        lines.length > 0 &&
        barChart(
          'The longest path by source line',
          lines.map(({ file, line, longest }) => costBar(`${file.replace(/.*[/\\]/s, '')}:${line}`, longest)),
        )
      }
    </div>
    <h3>Findings</h3>
    ${findings.length > 0 ? findings.map(findingMarkup) : html`<p class="muted">None.</p>`}
    <h3>Cost</h3>
    ${[...costTables(entry), dependenceTable(entry), pressureTable(entry), divergenceTable(entry)].map((table) => tableMarkup(table, TOP_ROWS))}
    <h3>Interface</h3>
    ${interfaceTables(entry).map((table) => tableMarkup(table))}`;
}

function findingMarkup(finding: JudgedFinding): Markup {
  const { id, severity, place, reason, advice, chain } = finding;
  const steps = chain.map((step) => html`<li><code>${describePlace(step.place)}</code> ${step.note}</li>`);
  return html`<div class="finding ${severity}">
    <b>${stateText(finding)}${severity} · ${id}</b>
    <p><code>${describePlace(place)}</code></p>
    <p>${reason}</p>
    ${
      steps.length > 0 &&
      html`<ol class="muted">
        ${steps}
      </ol>`
    }
    <p class="muted">${advice}</p>
  </div>`;
}
