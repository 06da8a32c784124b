import type { ReactNode } from 'react';
import type { ShaderSummary } from '../../../main/store/history/catalogue';
import { DataTable, type Column } from '../../ui/DataTable';
import { formatCount } from '../../ui/format';
import { useHistoryView } from './state';

const COLUMNS: readonly Column<ShaderSummary>[] = [
  {
    id: 'name',
    title: 'Shader',
    width: 'minmax(100px, 1fr)',
    sortBy: ({ fileName }) => fileName,
    cell: ({ fileName, filePath }) => (
      <span title={filePath ?? fileName}>
        {fileName} <span className="muted">{filePath?.split(/[/\\]/).at(-2)}</span>
      </span>
    ),
  },
  {
    id: 'count',
    title: 'Runs',
    width: '62px',
    isNumeric: true,
    sortBy: ({ sessionCount }) => sessionCount,
    cell: ({ sessionCount }) => formatCount(sessionCount),
  },
];

export function ShaderList({ shaders, current }: { shaders: readonly ShaderSummary[]; current?: number }): ReactNode {
  return (
    <div className="history-shaders">
      <DataTable
        label="Shaders"
        rows={shaders}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        rowHeight={30}
        current={current}
        onCurrent={({ id }) => useHistoryView.setState({ shader: id })}
      />
    </div>
  );
}
