import { useQueries, type UseQueryOptions } from '@tanstack/react-query';
import { useRef, useState, type ReactNode } from 'react';
import type { ListingRow, StopView, TraceSummary } from '../../../main/features/debugger/models';
import { bodyOf, queryClient } from '../../platform/client';
import { PAGE_ROWS, pagesOf, ROW_HEIGHT } from '../../session/lines';
import { useCommands } from '../../ui/commands';
import { VirtualList, type ListRow } from '../../ui/VirtualList';
import { Code } from './parts';
import { usePlaceName } from './place-names';
import { formatTimes } from './progress';
import { traces } from './requests';
import { useRun, useRunStore } from './run';

function pageQuery(traceId: string, page: number): UseQueryOptions<ListingRow[]> {
  const query = { from: String(page * PAGE_ROWS), count: String(PAGE_ROWS) };
  return {
    queryKey: ['debugger', 'listing', traceId, page],
    queryFn: () => bodyOf(traces.listing.$get({ param: { traceId }, query })),
  };
}

interface Props {
  readonly summary: TraceSummary;
  readonly stop: StopView;
  readonly onSelect?: (uid: number) => void;
}

/** The instructions that can run, each with its latest value. */
export function Listing({ summary, stop, onSelect }: Props): ReactNode {
  const store = useRunStore();
  const area = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState<{ stop: StopView; row: number }>();
  const cursor = chosen?.stop === stop ? chosen.row : stop.row;
  const withUid = (row: number, act: (uid: number) => void): void => {
    queryClient.query(pageQuery(summary.traceId, Math.floor(row / PAGE_ROWS))).then(
      (rows) => act(rows[row % PAGE_ROWS].uid),
      (error: unknown) => store.setState({ error: (error as Error).message }),
    );
  };
  const runToCursor = (): void => withUid(cursor, (uid) => store.getState().resume(1, { uids: [uid], lines: [] }));
  useCommands(
    'Debugger listing',
    [
      {
        title: 'Set or clear a breakpoint',
        keys: ['F9', '*'],
        run: () => withUid(cursor, store.getState().toggleBreakpoint),
      },
      { title: 'Continue to this instruction', keys: ['Enter'], run: runToCursor },
    ],
    area,
  );
  const choose = (row: number): void => {
    setChosen({ stop, row });
    if (onSelect) withUid(row, onSelect);
  };
  return (
    <div ref={area} className="run-listing fill column mono" onDoubleClick={runToCursor}>
      <VirtualList
        label="Instructions"
        count={summary.rowCount}
        current={cursor}
        rowHeight={ROW_HEIGHT}
        margin={2}
        onChoose={choose}
      >
        {(rows) => <Rows rows={rows} summary={summary} stop={stop} />}
      </VirtualList>
    </div>
  );
}

function Rows({ rows, summary: { traceId, rowCount }, stop }: Props & { rows: readonly ListRow[] }): ReactNode {
  const progressOf = useRun((state) => state.progressOf);
  const breakpoints = useRun((state) => state.breakpoints.uids);
  const toggleBreakpoint = useRun((state) => state.toggleBreakpoint);
  const placeName = usePlaceName();
  const pages = rows.length > 0 ? pagesOf(rows[0].index, rows[rows.length - 1].index, rowCount) : [];
  const loaded = useQueries({ queries: pages.map((page) => pageQuery(traceId, page)) });
  const rowAt = (index: number): ListingRow | undefined =>
    loaded[Math.floor(index / PAGE_ROWS) - pages[0]]?.data?.[index % PAGE_ROWS];
  return rows.map(({ index, props }) => {
    const row = rowAt(index);
    if (!row) return <div key={index} aria-label="Loading" {...props} />;
    const { uid, number, opens, tokens, source } = row;
    const progress = progressOf(uid);
    const hasBreakpoint = breakpoints.includes(uid);
    const isCurrent = uid === stop.uid;
    return (
      <div
        key={index}
        className="run-row"
        data-opens={opens}
        data-ran={progress && ''}
        aria-current={isCurrent ? 'step' : undefined}
        {...props}
      >
        <span
          className="run-gutter"
          data-breakpoint={hasBreakpoint}
          title="Set or clear a breakpoint"
          onClick={() => toggleBreakpoint(uid)}
          onDoubleClick={(event) => event.stopPropagation()}
        >
          {number}
          {hasBreakpoint && <span className="visually-hidden"> breakpoint</span>}
        </span>
        <span className="run-pointer" aria-hidden>
          {isCurrent && '▶'}
        </span>
        <span className="run-code truncate" title={source && placeName(source)}>
          <Code tokens={tokens} />
        </span>
        {progress?.text && (
          <span className="run-value truncate" data-flaw={progress.flaw} title={progress.text}>
            {progress.brief}
          </span>
        )}
        {progress && opens === 'block' && <span className="run-count">{formatTimes(progress.count)}</span>}
      </div>
    );
  });
}
