import { CircleAlert, Import, StickyNote } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { SortKey } from '../../../main/store/history/catalogue';
import type { SessionSummary } from '../../../main/store/history/session';
import { sessionTitle } from '../../platform/queries';
import { navigate, sessionAddress } from '../../platform/route';
import { DataTable, type Column } from '../../ui/DataTable';
import type { Command } from '../../ui/commands';
import { formatCount, formatDate, formatDuration } from '../../ui/format';
import { Growth } from './Result';
import { Tags } from './Tags';
import { setTicked, useHistoryView } from './state';

interface SessionColumn extends Omit<Column<SessionSummary>, 'sortBy'> {
  readonly id: SortKey;
  /** Left out where the table shares the screen with the shaders. */
  readonly isOptional?: boolean;
}

const COLUMNS: readonly SessionColumn[] = [
  { id: 'id', title: 'ID', width: '58px', isNumeric: true, cell: ({ id }) => <span className="muted">{id}</span> },
  { id: 'name', title: 'Session', width: 'minmax(150px, 3fr)', cell: (session) => <Name session={session} /> },
  {
    id: 'optimizer',
    title: 'Optimizer',
    width: 'minmax(136px, 1fr)',
    cell: ({ optimizer }) => `${optimizer.name} ${optimizer.version}`,
  },
  { id: 'flags', title: 'Flags', width: 'minmax(64px, 1fr)', cell: ({ flags }) => <code>{flags.join(' ')}</code> },
  {
    id: 'output',
    title: 'Output',
    hint: 'Instructions after the last pass',
    width: '78px',
    isNumeric: true,
    cell: ({ outputCounts, failure }) => !failure && formatCount(outputCounts.instructions),
  },
  {
    id: 'growth',
    title: 'Change',
    hint: 'In instructions, from the input to the output',
    width: '80px',
    isNumeric: true,
    cell: (session) => <Growth session={session} />,
  },
  {
    id: 'time',
    title: 'Time',
    width: '72px',
    isNumeric: true,
    cell: ({ milliseconds, failure }) => !failure && formatDuration(milliseconds),
  },
  {
    id: 'date',
    title: 'Recorded',
    width: '108px',
    isNumeric: true,
    isOptional: true,
    cell: ({ createdAt }) => (
      <span className="muted" title={formatDate(createdAt)}>
        {dayOrTime(new Date(createdAt))}
      </span>
    ),
  },
];

function dayOrTime(date: Date): string {
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, isToday ? { timeStyle: 'short' } : { dateStyle: 'medium' });
}

/** The rows come in the host's order, which equal keys leave as it is. */
const sortedByHost = (): number => 0;

interface Props {
  readonly ids: readonly number[];
  /** Those that have arrived, of the ones that `onShown` asked for. */
  readonly sessions: ReadonlyMap<number, SessionSummary>;
  readonly current: number | undefined;
  readonly onShown: (first: number, end: number) => void;
  readonly commands: readonly Command[];
  readonly empty: ReactNode;
}

export function SessionTable({ ids, sessions, current, onShown, commands, empty }: Props): ReactNode {
  const { sort, ticked, isGrouped, showsDeleted } = useHistoryView();
  const tick = (id: number, { shiftKey }: MouseEvent): void => {
    const [from, to] = [ids.indexOf(id), ids.indexOf(shiftKey ? (current ?? id) : id)];
    setTicked(ids.slice(Math.min(from, to), Math.max(from, to) + 1), !ticked.has(id));
  };
  const tickColumn: Column<number> = {
    id: 'tick',
    title: 'Pick',
    width: '42px',
    cell: (id) => (
      <input
        type="checkbox"
        aria-label={`Pick session ${id}`}
        tabIndex={-1}
        checked={ticked.has(id)}
        readOnly
        onClick={(event) => {
          tick(id, event);
          // In a field, the table's keys would not work.
          event.currentTarget.closest<HTMLElement>('[role=grid]')!.focus();
        }}
      />
    ),
  };
  const columns = COLUMNS.filter(({ isOptional }) => !(isOptional && isGrouped)).map((column): Column<number> => ({
    ...column,
    sortBy: sortedByHost,
    cell: (id) => sessions.has(id) && column.cell(sessions.get(id)!),
  }));
  const toggle = (): void => setTicked([current!], !ticked.has(current!));
  return (
    <DataTable
      label="Sessions"
      rows={ids}
      columns={[tickColumn, ...columns]}
      keyOf={(id) => id}
      rowHeight={30}
      stickyColumns={3}
      sort={sort}
      onSort={({ column, isDescending }) =>
        useHistoryView.setState({ sort: { column: column as SortKey, isDescending }, current: undefined })
      }
      current={current}
      onCurrent={(id) => useHistoryView.setState({ current: id })}
      onOpen={showsDeleted ? undefined : (id) => navigate(sessionAddress(id))}
      onShown={onShown}
      isSelected={(id) => (ticked.size > 0 ? ticked.has(id) : id === current)}
      commands={[
        { title: 'Pick the session, or put it back', keys: ['Space'], isDisabled: current === undefined, run: toggle },
        { title: 'Pick all', keys: ['Mod+A'], run: () => setTicked(ids, true) },
        ...commands,
      ]}
      empty={empty}
    />
  );
}

function Name({ session }: { session: SessionSummary }): ReactNode {
  const { name, fileName, filePath, tags, note, failure, importedAt } = session;
  return (
    <span className="row history-name" title={filePath ?? fileName}>
      {failure && <CircleAlert size={13} className="failed" role="img" aria-label="Failed" />}
      <strong className="truncate">{sessionTitle(session)}</strong>
      {importedAt && <Import size={13} className="muted" role="img" aria-label="Imported" />}
      {note && <StickyNote size={13} className="muted" role="img" aria-label="Has a note" />}
      <Tags tags={tags} />
      {name && <span className="muted truncate grow">{fileName}</span>}
    </span>
  );
}
