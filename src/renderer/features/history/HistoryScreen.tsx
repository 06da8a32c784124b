import './history.css';
import { useQuery } from '@tanstack/react-query';
import { index } from 'd3';
import { useCallback, useRef, useState, type ReactNode } from 'react';
import type { SessionSummary } from '../../../main/store/history/session';
import { ErrorNotice } from '../../ui/Notice';
import { useCommands } from '../../ui/commands';
import { NamedTopBar } from '../../widgets/TopBar';
import { SessionDetails } from './SessionDetails';
import { SessionTable } from './SessionTable';
import { ShaderList } from './ShaderList';
import { Toolbar } from './Toolbar';
import { VersionChart } from './VersionChart';
import { deleteSessions, undoDeletion } from './actions';
import { idsQuery, rowsQuery, shadersQuery } from './queries';
import { useHistoryView } from './state';

/** Rows are fetched in whole pages, with one to spare on either side of the screen. */
const PAGE_ROWS = 30;
const NO_IDS: readonly number[] = [];

export function HistoryScreen(): ReactNode {
  const view = useHistoryView();
  const { search, sort, isGrouped, ticked } = view;
  const main = useRef<HTMLElement>(null);
  const shaders = useQuery({ ...shadersQuery(search), enabled: isGrouped });
  const groups = isGrouped ? shaders.data : undefined;
  const shader = (groups?.find(({ id }) => id === view.shader) ?? groups?.at(0))?.id;
  const order = sort.isDescending ? 'descending' : 'ascending';
  const list = useQuery(idsQuery({ search, shader, sort: sort.column, order }));
  const ids = list.data ?? NO_IDS;
  const current = view.current !== undefined && ids.includes(view.current) ? view.current : ids.at(0);
  const { sessions, onShown, error: rowError } = useShownSessions(ids, current);
  const error = list.error ?? rowError ?? shaders.error;

  const focus = (selector: string): void => main.current?.querySelector<HTMLElement>(selector)?.focus();
  const enterList = (): void => focus('.history-list [role=grid]');
  const doomed = ticked.size > 0 ? ticked : new Set(current === undefined ? [] : [current]);
  const remove = (): void => {
    const isKept = (id: number): boolean => !doomed.has(id);
    const next = ids.slice(ids.indexOf(current!)).find(isKept) ?? ids.findLast(isKept);
    void deleteSessions([...doomed]).then((isDone) => isDone && useHistoryView.setState({ current: next }));
    enterList();
  };
  useCommands('History', [{ title: 'Rename the session', keys: ['F2'], run: () => focus('[name=name]') }]);
  return (
    <>
      <NamedTopBar name="History" />
      <main ref={main} className="history fill column">
        <Toolbar count={list.data?.length} onDelete={doomed.size > 0 ? remove : undefined} onEnterList={enterList} />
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
                { title: 'Delete', keys: ['Delete', 'Mod+Backspace'], isDisabled: doomed.size === 0, run: remove },
                { title: 'Undo deleting', keys: ['Mod+Z'], run: () => void undoDeletion() },
              ]}
              empty={
                list.data &&
                (search ? 'No session matches.' : 'Each run is kept here. Drop an exported session to import it.')
              }
            />
          </div>
          <SessionDetails session={current === undefined ? undefined : sessions.get(current)} />
        </div>
      </main>
    </>
  );
}

interface ShownSessions {
  readonly sessions: ReadonlyMap<number, SessionSummary>;
  readonly onShown: (first: number, end: number) => void;
  readonly error: Error | null;
}

/** Those on and near the screen, and the one under the cursor wherever it is. */
function useShownSessions(ids: readonly number[], current: number | undefined): ShownSessions {
  const [from, setFrom] = useState(0);
  const [to, setTo] = useState(2 * PAGE_ROWS);
  const onShown = useCallback((first: number, end: number) => {
    setFrom(Math.max(0, Math.floor(first / PAGE_ROWS) - 1) * PAGE_ROWS);
    setTo((Math.ceil(end / PAGE_ROWS) + 1) * PAGE_ROWS);
  }, []);
  const near = ids.slice(from, to);
  const { data, error } = useQuery(
    rowsQuery(current === undefined || near.includes(current) ? near : [...near, current]),
  );
  return { sessions: index(data?.rows ?? [], ({ id }) => id), onShown, error };
}
