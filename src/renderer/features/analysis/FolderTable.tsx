import type { ReactNode } from 'react';
import { SEVERITIES } from '../../../core/tools/report/model/finding-kinds';
import { isOpenEnded, METRICS, OPEN_END, OPEN_END_NOTE } from '../../../core/tools/report/model/metrics';
import { openShaderAt } from '../../platform/runs/launcher';
import { showAtSide } from '../../session/arrangement';
import { DataTable, type Column } from '../../ui/DataTable';
import { formatFigure } from '../../ui/format';
import type { RankedRow } from './outliers';

/** Less far above the median than this is not worth a word. */
const NOTABLE = 2;

function open({ path }: RankedRow): void {
  showAtSide('analysis');
  openShaderAt(path);
}

function standsOut({ error, outlier }: RankedRow): ReactNode {
  if (error !== undefined) return <span data-severity="error" title={error}>{`Broken: ${error}`}</span>;
  return outlier && outlier.times >= NOTABLE && `${outlier.label}, ${formatFigure(outlier.times)}× the median`;
}

const COLUMNS: readonly Column<RankedRow>[] = [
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
    width: 'minmax(260px, 1fr)',
    sortBy: ({ outlier }) => -(outlier?.times ?? Number.MAX_VALUE),
    cell: standsOut,
  },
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
  ...METRICS.map(({ name, label, description }): Column<RankedRow> => ({
    id: name,
    title: label,
    hint: description,
    width: `${Math.max(84, label.length * 7 + 36)}px`,
    isNumeric: true,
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

export function FolderTable({ rows }: { rows: readonly RankedRow[] }): ReactNode {
  return (
    <>
      <DataTable
        label="Modules"
        rows={rows}
        columns={COLUMNS}
        keyOf={({ file }) => file}
        sort={{ column: 'outlier', isDescending: false }}
        onOpen={open}
      />
      {rows.some(({ metrics }) => metrics?.unknownLoops) && <p className="muted folder-legend">{OPEN_END_NOTE}</p>}
    </>
  );
}
