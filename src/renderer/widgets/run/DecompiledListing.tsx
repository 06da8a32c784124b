import { keepPreviousData, useQueries, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import { useRef, useState, type MouseEvent, type ReactNode } from 'react';
import type { DecompiledRow, StopView } from '../../../main/features/debugger/models';
import type { LinkedToken } from '../../../main/sessions/decompiled/models';
import { bodyOf, queryClient } from '../../platform/client';
import { PAGE_ROWS, pagesOf, ROW_HEIGHT } from '../../session/lines';
import { ErrorNotice } from '../../ui/Notice';
import { VirtualList, type ListRow } from '../../ui/VirtualList';
import { useCommands } from '../../ui/commands';
import { LineText, tokenAt } from '../decompiled/LineText';
import { traces } from './requests';
import { useRun, useRunStore, type RunStore } from './run';
import { TokenValue, type Hover } from './TokenValue';

function pageQuery(traceId: string, page: number): UseQueryOptions<DecompiledRow[]> {
  const query = { from: String(page * PAGE_ROWS), count: String(PAGE_ROWS) };
  return {
    queryKey: ['debugger', 'decompiled', traceId, page],
    queryFn: () => bodyOf(traces.decompiled.$get({ param: { traceId }, query })),
  };
}

/** A line's mark stands for the breakpoints on all its instructions, and clears them. */
function toggleOn(store: RunStore, { stop, uids }: DecompiledRow): void {
  const { breakpoints, toggleBreakpoint } = store.getState();
  const set = uids.filter((uid) => breakpoints.uids.includes(uid));
  if (set.length > 0) set.forEach(toggleBreakpoint);
  else if (stop) toggleBreakpoint(stop);
}

interface Props {
  readonly traceId: string;
  readonly stop: StopView;
  readonly onSelect?: (uid: number) => void;
}

/** The functions as GLSL, each line with its latest value. The pointer shows that of any token. */
export function DecompiledListing({ traceId, stop, onSelect }: Props): ReactNode {
  const store = useRunStore();
  const area = useRef<HTMLDivElement>(null);
  const [hover, setHover] = useState<Hover>();
  const { data: place, error } = useQuery({
    queryKey: ['debugger', 'decompiled-place', traceId, stop.uid],
    queryFn: () => bodyOf(traces['decompiled-place'].$get({ param: { traceId }, query: { uid: String(stop.uid) } })),
    placeholderData: keepPreviousData,
  });
  const [chosen, setChosen] = useState<{ stop: StopView; row: number }>();
  const { row: current = -1, rowCount = 0 } = place ?? {};
  const cursor = chosen?.stop === stop ? chosen.row : current;
  const withCursor = (act: (row: DecompiledRow) => void): void => {
    if (cursor < 0) return;
    queryClient.query(pageQuery(traceId, Math.floor(cursor / PAGE_ROWS))).then(
      (rows) => act(rows[cursor % PAGE_ROWS]),
      (fault: unknown) => store.setState({ error: (fault as Error).message }),
    );
  };
  const runToCursor = (): void =>
    withCursor((row) => row.stop && store.getState().resume(1, { uids: [row.stop], lines: [] }));
  useCommands(
    'Debugger listing',
    [
      { title: 'Set or clear a breakpoint', keys: ['F9', '*'], run: () => withCursor((row) => toggleOn(store, row)) },
      { title: 'Continue to this line', keys: ['Enter'], run: runToCursor },
    ],
    area,
  );
  return (
    <div
      ref={area}
      className="run-listing run-decompiled fill column mono"
      onDoubleClick={runToCursor}
      onMouseLeave={() => setHover(undefined)}
    >
      {error && <ErrorNotice title="The source could not be shown" message={error.message} />}
      <VirtualList
        label="Decompiled lines"
        count={rowCount}
        current={cursor}
        rowHeight={ROW_HEIGHT}
        margin={2}
        onChoose={(row) => setChosen({ stop, row })}
      >
        {(rows) => <Rows {...{ rows, traceId, rowCount, current, onSelect }} onHover={setHover} />}
      </VirtualList>
      {hover && <TokenValue traceId={traceId} position={stop.position} hover={hover} />}
    </div>
  );
}

interface RowsProps extends Omit<Props, 'stop'> {
  readonly rows: readonly ListRow[];
  readonly rowCount: number;
  readonly current: number;
  readonly onHover: (hover: Hover | undefined) => void;
}

function Rows({ rows, traceId, rowCount, current, onSelect, onHover }: RowsProps): ReactNode {
  const store = useRunStore();
  const progressOf = useRun((state) => state.progressOf);
  const breakpoints = useRun((state) => state.breakpoints.uids);
  const pages = rows.length > 0 ? pagesOf(rows[0].index, rows[rows.length - 1].index, rowCount) : [];
  const loaded = useQueries({ queries: pages.map((page) => pageQuery(traceId, page)) });
  return rows.map(({ index, props }) => {
    const row = loaded[Math.floor(index / PAGE_ROWS) - pages[0]]?.data?.[index % PAGE_ROWS];
    if (!row) return <div key={index} aria-label="Loading" {...props} />;
    const progress = row.stop ? progressOf(row.stop) : undefined;
    const hasBreakpoint = row.uids.some((uid) => breakpoints.includes(uid));
    const pointed = ({ target }: MouseEvent): LinkedToken | undefined => tokenAt(row, target);
    const point = (event: MouseEvent): void => {
      const token = pointed(event);
      onHover(token && { token, box: (event.target as Element).getBoundingClientRect() });
    };
    return (
      <div
        key={index}
        className="run-row"
        data-opens={row.isFirst ? 'function' : undefined}
        data-ran=""
        aria-current={index === current ? 'step' : undefined}
        onMouseOver={point}
        {...props}
      >
        <span
          className="run-gutter"
          data-breakpoint={row.stop ? hasBreakpoint : undefined}
          title={row.stop ? 'Set or clear a breakpoint' : undefined}
          onClick={() => toggleOn(store, row)}
          onDoubleClick={(event) => event.stopPropagation()}
        >
          {row.number}
          {hasBreakpoint && <span className="visually-hidden"> breakpoint</span>}
        </span>
        <span className="run-pointer" aria-hidden>
          {index === current && '▶'}
        </span>
        <span className="run-code" onClick={(event) => onSelect?.(pointed(event)?.uid ?? row.stop)}>
          <LineText line={row} />
        </span>
        {progress?.text && (
          <span className="run-value truncate" data-flaw={progress.flaw} title={progress.text}>
            {progress.brief}
          </span>
        )}
      </div>
    );
  });
}
