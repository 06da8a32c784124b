import { useQueries } from '@tanstack/react-query';
import { createContext, use, useState, type ReactNode } from 'react';
import { METRICS } from '../../../core/tools/report/model/metrics';
import { measurementQuery } from '../../session/measurements';
import { DataTable, type Column } from '../../ui/DataTable';
import { Note } from '../../ui/Notice';
import { Segments } from '../../ui/Segments';
import { formatCount, formatDelta, formatGrowth, trendOf } from '../../ui/format';
import { FunctionTable } from './FunctionTable';
import { SIDES, type Row } from './rows';

const SCOPES = { functions: 'By function', shader: 'Whole shader' };

/** The pass that is shown. */
export const RowContext = createContext<Row | undefined>(undefined);

export function MetricsView({ onOpen }: { onOpen: () => void }): ReactNode {
  const row = use(RowContext)!;
  const [scope, setScope] = useState<keyof typeof SCOPES>('functions');
  const tools = <Segments label="Scope" choices={SCOPES} value={scope} onChange={setScope} />;
  return scope === 'functions' ? (
    <FunctionTable tools={tools} onOpen={onOpen} />
  ) : (
    <ShaderTable tools={tools} row={row} />
  );
}

type MetricRow = (typeof METRICS)[number] & { readonly a: number | undefined; readonly b: number | undefined };

const COLUMNS: readonly Column<MetricRow>[] = [
  { id: 'metric', title: 'Metric', width: '180px', cell: ({ label }) => label },
  ...SIDES.map((side): Column<MetricRow> => ({
    id: side,
    title: side.toUpperCase(),
    width: '110px',
    isNumeric: true,
    cell: (row) => (row[side] === undefined ? '—' : formatCount(row[side])),
  })),
  {
    id: 'change',
    title: 'Change',
    width: '140px',
    isNumeric: true,
    cell: ({ a, b }) =>
      a !== undefined &&
      b !== undefined &&
      a !== b && (
        <span data-trend={trendOf(b - a)}>
          {formatDelta(b - a)}
          {a > 0 && ` (${formatGrowth(a, b)})`}
        </span>
      ),
  },
  {
    id: 'meaning',
    title: 'Meaning',
    width: 'minmax(200px, 1fr)',
    cell: ({ description }) => <span className="muted">{description}</span>,
  },
];

function ShaderTable({ tools, row }: { tools: ReactNode; row: Row }): ReactNode {
  const answers = useQueries({ queries: SIDES.map((side) => measurementQuery(row[side])) });
  const [a, b] = answers.map(({ data }, index) => (row[SIDES[index]].hasFailed ? undefined : data?.metrics));
  const isBusy = answers.some(({ isPending }) => isPending);
  return (
    <div className="metrics fill column" aria-busy={isBusy}>
      <div className="view-toolbar">
        {tools}
        <span className="figure grow">
          {isBusy ? 'Analysing…' : 'Estimates; of several entry points, the highest. Lower is better.'}
        </span>
      </div>
      {answers.map(({ data, error }, index) => {
        const reason = error?.message ?? data?.reason;
        return reason && <Note key={index}>{`${SIDES[index].toUpperCase()} cannot be analysed: ${reason}`}</Note>;
      })}
      <DataTable
        label="Shader metrics"
        rows={METRICS.map((metric) => ({ ...metric, a: a?.[metric.name], b: b?.[metric.name] }))}
        columns={COLUMNS}
        keyOf={({ name }) => name}
        rowHeight={24}
      />
    </div>
  );
}
