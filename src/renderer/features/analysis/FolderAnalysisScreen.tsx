import './analysis.css';
import { Play } from 'lucide-react';
import type { ReactNode, SubmitEvent } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { SEVERITIES } from '../../../core/tools/report/model/finding-kinds';
import { isOpenEnded, METRICS, OPEN_END, OPEN_END_NOTE } from '../../../core/tools/report/model/metrics';
import type { FolderEvent } from '../../../main/features/analysis/models';
import { api } from '../../platform/client';
import { openShaderAt } from '../../platform/runs/launcher';
import { follow, useWork, Work, type Task } from '../../platform/work';
import { showAtSide } from '../../session/arrangement';
import { Button } from '../../ui/Button';
import { DataTable, type Column } from '../../ui/DataTable';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { formatFigure } from '../../ui/format';
import { FolderField } from '../../widgets/FolderField';
import { NamedTopBar } from '../../widgets/TopBar';
import { countingModules, WorkBar, type BarProgress } from '../../widgets/WorkBar';
import { withOutliers, type RankedRow } from './outliers';

/** Less far above the median than this is not worth a word. */
const NOTABLE = 2;

const work = new Work<BarProgress>();
const useFolder = create<{ readonly folder: string; readonly rows?: readonly RankedRow[] }>()(
  persist(() => ({ folder: '' }), { name: 'analysed-folder', partialize: ({ folder }) => ({ folder }) }),
);

async function analyse(folder: string, task: Task<BarProgress>): Promise<void> {
  const { rows } = await follow<FolderEvent>(api.analysis.folder.$post({ json: { folder } }), countingModules(task));
  useFolder.setState({ rows: withOutliers(rows) });
}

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
    width: 'minmax(280px, 2fr)',
    sortBy: ({ file }) => file,
    cell: (row) => (
      <button type="button" className="place-link mono" title={row.file} tabIndex={-1} onClick={() => open(row)}>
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
      metrics && (isOpenEnded(metrics, name) ? <span title={OPEN_END_NOTE}>{formatFigure(metrics[name]) + OPEN_END}</span> : formatFigure(metrics[name])),
  })),
];

export function FolderAnalysisScreen(): ReactNode {
  const { folder, rows } = useFolder();
  const { status, error, start } = useWork(work);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    void start((task) => analyse(folder, task));
  };
  return (
    <>
      <NamedTopBar name="Analyse a folder" />
      <main className="folder-analysis fill column">
        <form className="row" aria-label="What to analyse" onSubmit={submit}>
          <FolderField label="Folder" value={folder} onChange={(next) => useFolder.setState({ folder: next })} />
          <Button
            type="submit"
            kind="primary"
            icon={Play}
            text="Analyse"
            disabled={!folder.trim()}
            aria-disabled={status === 'running'}
          />
        </form>
        {error && <ErrorNotice title="The folder cannot be analysed" message={error.message} />}
        {rows ? (
          <DataTable
            label="Modules"
            rows={rows}
            columns={COLUMNS}
            keyOf={({ file }) => file}
            sort={{ column: 'outlier', isDescending: false }}
            onOpen={open}
            empty="There is no SPIR-V module below this folder."
          />
        ) : (
          <EmptyState>See the cost, register pressure and findings of every module below a folder.</EmptyState>
        )}
      </main>
      <WorkBar work={work} />
    </>
  );
}
