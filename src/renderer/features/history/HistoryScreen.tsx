import './history.css';
import { useQuery } from '@tanstack/react-query';
import { index } from 'd3';
import { useCallback, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { DAYS_KEPT } from '../../../core/base/limits';
import type { SessionSummary } from '../../../main/store/history/session';
import { ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { NamedTopBar } from '../../widgets/TopBar';
import { FolderRunList } from './FolderRunList';
import { PurgeDialog } from './PurgeDialog';
import { SessionDetails } from './SessionDetails';
import { SessionTable } from './SessionTable';
import { ShaderList } from './ShaderList';
import { Toolbar } from './Toolbar';
import { VersionChart } from './VersionChart';
import { deleteSessions, mention, purgeSessions, restoreSessions, undoDeletion } from './actions';
import { idsQuery, rowsQuery, shadersQuery } from './queries';
import { useHistoryView } from './state';

/** Rows are fetched in whole pages, with one to spare on either side of the screen. */
const PAGE_ROWS = 30;
const NO_IDS: readonly number[] = [];
const NONE_RECORDED = 'Each run is kept here. Drop an exported session to import it.';
const NONE_DELETED = `No session is deleted. One that is can be restored from here for ${DAYS_KEPT} days.`;

export function HistoryScreen(): ReactNode {
  const view = useHistoryView();
  const { search, sort, isGrouped, showsDeleted, ticked } = view;
  const main = useRef<HTMLElement>(null);
  const shaders = useQuery({ ...shadersQuery(search), enabled: isGrouped });
  const groups = isGrouped ? shaders.data : undefined;
  const shader = (groups?.find(({ id }) => id === view.shader) ?? groups?.at(0))?.id;
  const order = sort.isDescending ? 'descending' : 'ascending';
  const list = useQuery(idsQuery({ search, shader, sort: sort.column, order, deleted: showsDeleted }));
  const ids = list.data ?? NO_IDS;
  const current = view.current !== undefined && ids.includes(view.current) ? view.current : ids.at(0);
  const { sessions, onShown, error: rowError } = useShownSessions(ids, current, showsDeleted);
  const error = list.error ?? rowError ?? shaders.error;

  const focus = (selector: string): void => main.current?.querySelector<HTMLElement>(selector)?.focus();
  const enterList = (): void => focus('.history-list [role=grid]');
  // A session stays picked while a search hides it, but nothing is done to it then.
  const chosen = ticked.size > 0 ? ids.filter((id) => ticked.has(id)) : current === undefined ? [] : [current];
  const [purged, setPurged] = useState<readonly number[]>();
  const takeOff = (action: (ids: readonly number[]) => Promise<boolean>, leaving: readonly number[] = chosen): void => {
    const gone = new Set(leaving);
    const isKept = (id: number): boolean => !gone.has(id);
    const next = ids.slice(ids.indexOf(current!)).find(isKept) ?? ids.findLast(isKept);
    void action(leaving).then((isDone) => isDone && useHistoryView.setState({ current: next }));
    enterList();
  };
  const remove = (): void => (showsDeleted ? setPurged(chosen) : takeOff(deleteSessions));
  const restore = (): void => takeOff(restoreSessions);
  useCommands('History', [{ title: 'Rename the session', keys: ['F2'], run: () => focus('[name=name]') }]);
  return (
    <>
      <NamedTopBar name="History" />
      <main ref={main} className="history fill column" onKeyDown={ignoreHeldDelete}>
        <Toolbar
          ids={list.data}
          chosen={chosen}
          onRemove={remove}
          onRestore={restore}
          onPurgeAll={() => setPurged(ids)}
          onEnterList={enterList}
        />
        {error && <ErrorNotice title="The history could not be read" message={error.message} />}
        <div className="history-panes fill">
          {groups && <ShaderList shaders={groups} current={shader} />}
          <div className="history-list fill column">
            {shader !== undefined && <VersionChart shader={shader} />}
            <SessionTable
              ids={ids}
              sessions={sessions}
              current={current}
              onShown={onShown}
              commands={[
                {
                  title: showsDeleted ? 'Purge' : 'Delete',
                  keys: ['Delete', 'Mod+Backspace'],
                  isDisabled: chosen.length === 0,
                  run: remove,
                },
                ...(showsDeleted
                  ? [{ title: 'Restore', keys: ['R'], isDisabled: chosen.length === 0, run: restore }]
                  : []),
                { title: 'Undo deleting', keys: ['Mod+Z'], run: () => void undoDeletion() },
              ]}
              empty={list.data && (search ? 'No session matches.' : showsDeleted ? NONE_DELETED : NONE_RECORDED)}
            />
          </div>
          <SessionDetails session={current === undefined ? undefined : sessions.get(current)} />
        </div>
        <FolderRunList />
      </main>
      {purged && (
        <PurgeDialog
          subject={mention(purged)}
          onPurge={() => takeOff(purgeSessions, purged)}
          onClose={() => setPurged(undefined)}
        />
      )}
    </>
  );
}

/** A held key would delete one session after the other. */
function ignoreHeldDelete(event: KeyboardEvent): void {
  const isInTable = (event.target as Element).closest('[role=grid]');
  if (isInTable && event.repeat && ['Delete', 'Backspace'].includes(event.key)) event.preventDefault();
}

interface ShownSessions {
  readonly sessions: ReadonlyMap<number, SessionSummary>;
  readonly onShown: (first: number, end: number) => void;
  readonly error: Error | null;
}

/** Those on and near the screen, and the one under the cursor wherever it is. */
function useShownSessions(ids: readonly number[], current: number | undefined, deleted: boolean): ShownSessions {
  const [from, setFrom] = useState(0);
  const [to, setTo] = useState(2 * PAGE_ROWS);
  const onShown = useCallback((first: number, end: number) => {
    setFrom(Math.max(0, Math.floor(first / PAGE_ROWS) - 1) * PAGE_ROWS);
    setTo((Math.ceil(end / PAGE_ROWS) + 1) * PAGE_ROWS);
  }, []);
  const near = ids.slice(from, to);
  const { data, error } = useQuery(
    rowsQuery(current === undefined || near.includes(current) ? near : [...near, current], deleted),
  );
  return { sessions: index(data?.rows ?? [], ({ id }) => id), onShown, error };
}
