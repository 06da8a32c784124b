import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { max } from 'd3';
import { useMemo, useState, type ReactNode } from 'react';
import type { FunctionMetrics } from '../../../main/features/compare/functions';
import type { FunctionRow } from '../../../main/features/compare/work';
import { pairViews, viewQuery } from '../../platform/queries';
import { useSession } from '../../session/store';
import { DataTable, type Column } from '../../ui/DataTable';
import { ErrorNotice } from '../../ui/Notice';
import { formatCount, formatDelta, plural, trendOf } from '../../ui/format';

const CHARACTER_PIXELS = 6.5;
const CELL_PADDING = 22;

const COUNTS: Readonly<Record<Exclude<keyof FunctionMetrics, 'inst'>, string>> = {
  instructions: 'Instructions',
  blocks: 'Blocks',
  loops: 'Loops',
  selections: 'Selections',
  phis: 'Phis',
  variables: 'Variables',
  loads: 'Loads',
  stores: 'Stores',
  calls: 'Calls',
};

function stateOf({ a, b, identical }: FunctionRow): { text: string; change: string } {
  if (!a || !b) return a ? { text: 'only in A', change: 'removed' } : { text: 'only in B', change: 'added' };
  return identical ? { text: 'identical', change: 'same' } : { text: 'differs', change: 'changed' };
}

/** One figure if both agree. Otherwise both, above their difference. */
function Figures({ a, b }: { a: number | undefined; b: number | undefined }): ReactNode {
  if (a === undefined || b === undefined || a === b) return <span className="muted">{formatCount(a ?? b!)}</span>;
  return (
    <span className="figures">
      {formatCount(a)} → {formatCount(b)}
      <span className="figure" data-trend={trendOf(b - a)}>
        {formatDelta(b - a)}
      </span>
    </span>
  );
}

const NAME_COLUMNS: readonly Column<FunctionRow>[] = [
  {
    id: 'name',
    title: 'Function',
    width: 'minmax(150px, 3fr)',
    sortBy: ({ name }) => name,
    cell: ({ name }) => <code title={name}>{name}</code>,
  },
  {
    id: 'state',
    title: 'State',
    width: '80px',
    sortBy: (row) => (row.identical ? undefined : stateOf(row).text),
    cell: (row) => (
      <span className="chip" data-change={row.identical ? undefined : stateOf(row).change}>
        {stateOf(row).text}
      </span>
    ),
  },
];

/** As wide as its heading or its widest figures. */
function countColumn(rows: readonly FunctionRow[], count: keyof typeof COUNTS): Column<FunctionRow> {
  const title = COUNTS[count];
  const lengthOf = ({ a, b }: FunctionRow): number =>
    [...new Set([a, b].flatMap((side) => (side ? formatCount(side[count]) : [])))].join(' → ').length;
  return {
    id: count,
    title,
    hint: 'From A to B. Sorts by the size of the change',
    width: `minmax(${Math.max(title.length, max(rows, lengthOf) ?? 0) * CHARACTER_PIXELS + CELL_PADDING}px, 1fr)`,
    isNumeric: true,
    sortBy: ({ a, b }) => Math.abs((b?.[count] ?? 0) - (a?.[count] ?? 0)),
    cell: ({ a, b }) => <Figures a={a?.[count]} b={b?.[count]} />,
  };
}

export function FunctionTable({ tools, onOpen }: { tools: ReactNode; onOpen: () => void }): ReactNode {
  const moment = useSession((state) => state.moment);
  const select = useSession((state) => state.select);
  const [hidesIdentical, setHidesIdentical] = useState(false);
  const { data, error, isFetching } = useQuery({
    ...viewQuery('compared-functions', pairViews.functions, moment, {}),
    placeholderData: keepPreviousData,
  });
  const { differing, all, columns } = useMemo(() => {
    const [differing, identical] = [false, true].map((wanted) => data?.filter((row) => row.identical === wanted) ?? []);
    const counts = (Object.keys(COUNTS) as (keyof typeof COUNTS)[]).map((count) => countColumn(data ?? [], count));
    return { differing, all: [...differing, ...identical], columns: [...NAME_COLUMNS, ...counts] };
  }, [data]);
  if (error) return <ErrorNotice title="The metrics could not be loaded" message={error.message} />;
  return (
    <div className="metrics fill column" aria-busy={isFetching}>
      <div className="view-toolbar">
        {tools}
        <span className="figure grow">
          {data ? `Differences in ${formatCount(differing.length)} of ${plural(all.length, 'function')}` : 'Measuring…'}
        </span>
        <label className="row">
          <input
            type="checkbox"
            checked={hidesIdentical}
            onChange={({ target }) => setHidesIdentical(target.checked)}
          />
          Hide identical functions
        </label>
      </div>
      <DataTable
        label="Functions"
        rows={hidesIdentical ? differing : all}
        columns={columns}
        keyOf={({ uid }) => uid}
        rowHeight={36}
        onOpen={({ uid }) => {
          select(uid);
          onOpen();
        }}
        empty={data && (all.length > 0 ? 'All functions are identical.' : 'Neither module has a function.')}
      />
    </div>
  );
}
