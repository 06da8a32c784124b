import { sort } from 'd3';
import { useMemo, type ReactNode } from 'react';
import { DRIVER_METRICS } from '../../../core/tools/gpu/driver-metrics';
import { SEVERITIES } from '../../../core/tools/report/model/finding-kinds';
import { isOpenEnded, METRICS, OPEN_END, OPEN_END_NOTE } from '../../../core/tools/report/model/metrics';
import { labelOfMetric, type SurveyMetric } from '../../../core/tools/survey/metrics';
import { openPath } from '../../platform/runs/open';
import { showAtSide } from '../../session/arrangement';
import { DataTable, type Column } from '../../ui/DataTable';
import { formatFigure } from '../../ui/format';
import type { RankedRow } from './outliers';
import { faultsOf } from './project-tree';

/** Less far above the median than this is not worth a word. */
const NOTABLE = 2;

export function open({ path }: Pick<RankedRow, 'path'>): void {
  showAtSide('analysis');
  void openPath(path);
}

function standsOut(row: RankedRow): ReactNode {
  const { error, outlier, gpu } = row;
  if (error !== undefined) return <span data-severity="error" title={error}>{`Broken: ${error}`}</span>;
  const over = faultsOf(row);
  if (over)
    return (
      <span data-severity="error" title={over}>
        {over}
      </span>
    );
  if (gpu?.error !== undefined)
    return <span data-severity="warning" title={gpu.error}>{`Not compiled: ${gpu.error}`}</span>;
  return outlier && outlier.times >= NOTABLE && `${outlier.label}, ${formatFigure(outlier.times)}× the median`;
}

export function metricColumn(
  name: SurveyMetric,
  hint: string,
  hasGpu: boolean,
): Omit<Column<never>, 'cell' | 'sortBy'> {
  const title = labelOfMetric(name, hasGpu);
  return { id: name, title, hint, width: `${Math.max(84, title.length * 7 + 36)}px`, isNumeric: true };
}

/** These must be in sight without scrolling. */
const LEADING: readonly string[] = ['vgprs', 'occupancy', 'machineInstructions'];

const GPU_COLUMNS = sort(DRIVER_METRICS, ({ name }) => !LEADING.includes(name)).map(
  ({ name, description, unit }): Column<RankedRow> => ({
    ...metricColumn(name, `${description}, in ${unit}`, true),
    sortBy: ({ gpu }) => gpu?.metrics[name],
    cell: ({ gpu }) => gpu?.metrics[name] !== undefined && formatFigure(gpu.metrics[name]),
  }),
);

const columnsFor = (hasGpu: boolean): Column<RankedRow>[] => [
  {
    id: 'file',
    title: 'Module',
    width: 'minmax(380px, 2fr)',
    sortBy: ({ file }) => file,
    cell: (row) => (
      <button
        type="button"
        className="place-link mono truncate"
        title={row.file}
        tabIndex={-1}
        onClick={() => open(row)}
      >
        {row.file}
      </button>
    ),
  },
  {
    id: 'stage',
    title: 'Stage',
    width: '110px',
    sortBy: ({ stages }) => stages.join(),
    cell: ({ stages }) => stages.join(', '),
  },
  {
    id: 'outlier',
    title: 'Stands out by',
    hint: "The metric that is furthest above the folder's median",
    width: `minmax(${hasGpu ? 300 : 260}px, 1fr)`,
    sortBy: (row) => -(!faultsOf(row) && row.outlier ? row.outlier.times : Number.MAX_VALUE),
    cell: standsOut,
  },
  ...(hasGpu ? GPU_COLUMNS : []),
  ...SEVERITIES.map((severity): Column<RankedRow> => ({
    id: severity,
    title: `${severity[0].toUpperCase()}${severity.slice(1)}s`,
    width: '88px',
    isNumeric: true,
    sortBy: ({ findings }) => findings[severity],
    cell: ({ findings, findingIds }) => (
      <span data-severity={severity} title={findingIds.join('\n')}>
        {findings[severity] || ''}
      </span>
    ),
  })),
  ...METRICS.map(({ name, description }): Column<RankedRow> => ({
    ...metricColumn(name, description, hasGpu),
    sortBy: ({ metrics }) => metrics?.[name],
    cell: ({ metrics }) =>
      metrics &&
      (isOpenEnded(metrics, name) ? (
        <span title={OPEN_END_NOTE}>{formatFigure(metrics[name]) + OPEN_END}</span>
      ) : (
        formatFigure(metrics[name])
      )),
  })),
];

/** `gpu` names the target and its driver, if there was one. */
export function FolderTable({ rows, gpu }: { rows: readonly RankedRow[]; gpu: string | undefined }): ReactNode {
  const columns = useMemo(() => columnsFor(gpu !== undefined), [gpu]);
  const legend = [
    gpu && `GPU figures are for ${gpu}.`,
    rows.some(({ metrics }) => metrics?.unknownLoops) && OPEN_END_NOTE,
  ]
    .filter(Boolean)
    .join(' ');
  return (
    <>
      <DataTable
        label="Modules"
        rows={rows}
        columns={columns}
        keyOf={({ file }) => file}
        sort={{ column: 'outlier', isDescending: false }}
        onOpen={open}
      />
      {legend && <p className="muted folder-legend">{legend}</p>}
    </>
  );
}
