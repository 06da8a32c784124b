import { useState, type ReactNode } from 'react';
import type { FolderRunSummary } from '../../../main/store/history/folder-run';
import { folderNameOf, folderRunAddress, folderRunName } from '../../platform/folder-runs';
import { navigate } from '../../platform/route';
import { DataTable, type Column } from '../../ui/DataTable';
import type { Command } from '../../ui/commands';
import { formatDate } from '../../ui/format';
import { countModules, KINDS, PartialChip } from './status';

const COLUMNS: readonly Column<FolderRunSummary>[] = [
  {
    id: 'id',
    title: 'ID',
    width: '50px',
    isNumeric: true,
    sortBy: ({ id }) => id,
    cell: ({ id }) => <span className="muted">{folderRunName(id)}</span>,
  },
  {
    id: 'folder',
    title: 'Folder',
    width: 'minmax(150px, 2fr)',
    sortBy: folderNameOf,
    cell: (run) => <Name run={run} />,
  },
  {
    id: 'title',
    title: 'What was run',
    width: 'minmax(130px, 3fr)',
    sortBy: describe,
    cell: (run) => <span title={describe(run)}>{describe(run)}</span>,
  },
  {
    id: 'outcome',
    title: 'Outcome',
    width: 'minmax(150px, 3fr)',
    cell: (run) => {
      const text = `${countModules(run)}: ${run.outcome}`;
      return <span title={text}>{text}</span>;
    },
  },
  {
    id: 'date',
    title: 'Started',
    width: '164px',
    isNumeric: true,
    sortBy: ({ id }) => id,
    cell: ({ createdAt }) => <span className="muted">{formatDate(createdAt)}</span>,
  },
];

function describe({ kind, title }: FolderRunSummary): string {
  return title ? `${KINDS[kind].label}: ${title}` : KINDS[kind].label;
}

function Name({ run }: { run: FolderRunSummary }): ReactNode {
  const { icon: Icon } = KINDS[run.kind];
  return (
    <span className="row folder-run-name" title={run.folder}>
      <Icon size={13} className="muted" />
      <a className="truncate" href={run.deletedAt ? undefined : folderRunAddress(run)} tabIndex={-1}>
        {folderNameOf(run)}
      </a>
      <PartialChip run={run} />
    </span>
  );
}

interface Props {
  readonly label: string;
  readonly runs: readonly FolderRunSummary[];
  /** A last column, for what can be done with a row. */
  readonly actions?: Column<FolderRunSummary>;
  readonly commandsFor?: (current: FolderRunSummary | undefined) => readonly Command[];
}

export function FolderRunTable({ label, runs, actions, commandsFor }: Props): ReactNode {
  const [current, setCurrent] = useState<number>();
  return (
    <DataTable
      label={label}
      rows={runs}
      columns={actions ? [...COLUMNS, actions] : COLUMNS}
      keyOf={({ id }) => id}
      rowHeight={30}
      stickyColumns={2}
      sort={{ column: 'id', isDescending: true }}
      current={current}
      onCurrent={({ id }) => setCurrent(id)}
      onOpen={(run) => run.deletedAt ?? navigate(folderRunAddress(run))}
      commands={commandsFor?.(runs.find(({ id }) => id === current))}
    />
  );
}
