import { describeSource } from '../../../core/tools/gpu/driver-metrics';
import { isEstimate, isOpenEnded, OPEN_END, OPEN_END_NOTE } from '../../../core/tools/report/model/metrics';
import type { Outcome, Result, SideIdentity, SurveyReport, SurveyRow } from './models';
import { describePartial } from '../../folders/facts';
import { countLeftOut } from '../../platform/left-out';
import { counted, printable, table } from '../../platform/terminal';

/** Of each outcome. JSON and CSV have them all. */
const MAX_LISTED = 10;

export function percentText(percent: number | null | undefined): string {
  if (percent === null) return 'up from 0';
  return percent
    ? `${percent > 0 ? '+' : ''}${Math.abs(percent) < 0.01 ? percent.toPrecision(1) : percent.toFixed(2)}%`
    : '0%';
}

/** For a terminal, where the end is what stays in sight. */
export function summaryOf(report: SurveyReport): string {
  const { helped, hurt, same, failed, rows, totals, metric, gpu } = report;
  const identical = rows.filter((row) => row.identical && row.outcome === 'same').length;
  const partial = describePartial(report);
  const nameOf = (name: string): string => (gpu && isEstimate(name) ? `${name} (estimate)` : name);
  const unmeasured = rows.filter((row) => row.optimizer.gpuFailure ?? row.against.gpuFailure).length;
  const sections = [
    table([
      ['optimizer', describe(report.optimizer)],
      ['against', describe(report.against)],
      ...(gpu ? [['gpu', printable(describeSource(gpu))]] : []),
      ['folder', printable(report.folder)],
      ['date', report.createdAt],
      ...(report.leftOut.length > 0 ? [['left out', countLeftOut(report.leftOut)]] : []),
    ]),
    changesOf(report, 'helped'),
    changesOf(report, 'hurt'),
    failuresOf(rows.filter(({ outcome }) => outcome === 'failed')),
    totals.length > 0 &&
      table([
        ['TOTAL', 'AGAINST', 'OPTIMIZER', 'CHANGE', 'HELPED', 'HURT'],
        ...totals.map((total) =>
          [
            nameOf(total.metric),
            ...(['against', 'optimizer'] as const).map(
              (side) => `${total[side]}${total.unbounded?.includes(side) ? OPEN_END : ''}`,
            ),
            percentText(total.percent),
            total.helped,
            total.hurt,
          ].map(String),
        ),
      ]),
    totals.some(({ unbounded }) => unbounded) && `${OPEN_END_NOTE}\n`,
    unmeasured > 0 && `The driver's totals leave out ${counted(unmeasured, 'module')} that it did not compile.\n`,
    `By ${nameOf(metric)}: ${helped} helped, ${hurt} hurt, ${same} same (${identical} identical), ${failed} failed${partial ? `; ${partial}` : ''}\n`,
  ];
  return sections.filter(Boolean).join('\n');
}

export function describeBuild({ name, version, hash, path }: SideIdentity): string {
  return [name, version, hash && `(${hash.slice(0, 8)})`, path].filter(Boolean).join(' ');
}

function describe(side: SideIdentity): string {
  return printable([describeBuild(side), ...side.flags].join(' '));
}

/** The largest first. */
function changesOf({ rows, metric }: SurveyReport, outcome: Outcome): string {
  const sizeOf = ({ percent }: SurveyRow): number => Math.abs(percent ?? Number.MAX_VALUE);
  const changed = rows.filter((row) => row.outcome === outcome).sort((a, b) => sizeOf(b) - sizeOf(a));
  if (changed.length === 0) return '';
  const figure = ({ metrics }: Result): string => `${metrics[metric]}${isOpenEnded(metrics, metric) ? OPEN_END : ''}`;
  const lines = changed
    .slice(0, MAX_LISTED)
    .map(({ file, against, optimizer, percent }) => [
      printable(file),
      figure(against),
      figure(optimizer),
      percentText(percent),
    ]);
  return table([[outcome.toUpperCase(), 'AGAINST', 'OPTIMIZER', 'CHANGE'], ...lines]) + moreThanListed(changed);
}

/** Those of the optimizer under test alone come first. */
function failuresOf(rows: readonly SurveyRow[]): string {
  if (rows.length === 0) return '';
  const lines = rows
    .toSorted((a, b) => Number(Boolean(a.against.failure)) - Number(Boolean(b.against.failure)))
    .slice(0, MAX_LISTED)
    .flatMap(({ file, optimizer: { failure: ours }, against: { failure: theirs } }) =>
      Object.entries(ours === theirs ? { both: ours } : { optimizer: ours, against: theirs }).flatMap(
        ([side, failure]) => (failure === undefined ? [] : [[file, side, failure].map(printable)]),
      ),
    );
  return table([['FAILED', 'SIDE', 'WHY'], ...lines]) + moreThanListed(rows);
}

function moreThanListed({ length }: readonly unknown[]): string {
  return length > MAX_LISTED ? `and ${length - MAX_LISTED} more; --json and --csv list all\n` : '';
}
