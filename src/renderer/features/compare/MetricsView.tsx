import { useQueries } from '@tanstack/react-query';
import { createContext, use, useState, type ReactNode } from 'react';
import { GPU_METRICS } from '../../../core/tools/gpu/metrics';
import { METRICS } from '../../../core/tools/report/model/metrics';
import type { GpuChoice } from '../../../main/features/gpu/models';
import { useSessionGpus } from '../../platform/gpu';
import { useGpuFigures } from '../../session/gpu-figures';
import { gpuPlotName, measurementQuery } from '../../session/measurements';
import { DataTable, type Column } from '../../ui/DataTable';
import { Note } from '../../ui/Notice';
import { Segments } from '../../ui/Segments';
import { formatCount, formatDelta, formatGrowth } from '../../ui/format';
import { costTrendOf, verdictOf } from '../../widgets/gpu';
import { FunctionTable } from './FunctionTable';
import { SIDES, type Row } from './rows';

const SCOPES = { functions: 'By function', shader: 'Whole shader' };

/** The pass that is shown. */
export const RowContext = createContext<Row | undefined>(undefined);

export function MetricsView({ onOpen }: { onOpen: () => void }): ReactNode {
  const row = use(RowContext)!;
  const { gpu } = useSessionGpus(SIDES.map((side) => row[side].sessionId));
  const [scope = gpu ? 'shader' : 'functions', setScope] = useState<keyof typeof SCOPES>();
  const tools = <Segments label="Scope" choices={SCOPES} value={scope} onChange={setScope} />;
  return scope === 'functions' ? (
    <FunctionTable tools={tools} onOpen={onOpen} />
  ) : (
    <ShaderTable tools={tools} row={row} gpu={gpu} />
  );
}

interface MetricRow {
  readonly name: string;
  readonly label: string;
  readonly description: string;
  /** Only a driver's figures say. */
  readonly isHigherBetter?: boolean;
  /** Where the figure comes from. */
  readonly source: string;
  readonly a: number | undefined;
  readonly b: number | undefined;
}

const SOURCE: Column<MetricRow> = { id: 'source', title: 'From', width: '90px', cell: ({ source }) => source };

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
    width: '160px',
    isNumeric: true,
    cell: ({ a, b, isHigherBetter }) =>
      a !== undefined &&
      b !== undefined &&
      a !== b && (
        <span data-trend={costTrendOf(b - a, { isHigherBetter })}>
          {formatDelta(b - a)}
          {a > 0 && ` (${formatGrowth(a, b)})`}
          {isHigherBetter !== undefined && ` ${verdictOf(b - a, { isHigherBetter })}`}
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

function ShaderTable({ tools, row, gpu }: { tools: ReactNode; row: Row; gpu: GpuChoice | undefined }): ReactNode {
  const answers = useQueries({ queries: SIDES.map((side) => measurementQuery(row[side])) });
  const [a, b] = answers.map(({ data }, index) => (row[SIDES[index]].hasFailed ? undefined : data?.metrics));
  const { points, error: gpuError } = useGpuFigures([row.a, row.b], gpu);
  const [realA, realB] = SIDES.map((side, index) => (row[side].hasFailed ? undefined : points[index]?.metrics));
  const isCompiling = gpu !== undefined && !gpuError && points.filter(Boolean).length < SIDES.length;
  const isBusy = isCompiling || answers.some(({ isPending }) => isPending);
  const real = gpu
    ? GPU_METRICS.map((metric) => ({
        ...metric,
        name: gpuPlotName(metric.name),
        source: gpu.name,
        a: realA?.[metric.name],
        b: realB?.[metric.name],
      }))
    : [];
  const estimates = METRICS.map((metric) => ({
    ...metric,
    source: 'estimate',
    a: a?.[metric.name],
    b: b?.[metric.name],
  }));
  const legend = gpu
    ? 'Of several entry points, the worst; a driver’s spills and code are summed.'
    : 'Estimates; of several entry points, the highest. Lower is better.';
  return (
    <div className="metrics fill column" aria-busy={isBusy}>
      <div className="view-toolbar">
        {tools}
        <span className="figure grow">{isBusy ? 'Analysing…' : legend}</span>
      </div>
      {answers.map(({ data, error }, index) => {
        const reason = error?.message ?? data?.reason;
        return reason && <Note key={index}>{`${SIDES[index].toUpperCase()} cannot be analysed: ${reason}`}</Note>;
      })}
      {gpuError && <Note>{`There are no real figures: ${gpuError.message}`}</Note>}
      {points.map(
        (point, index) =>
          point?.failure && (
            <Note key={index}>{`${SIDES[index].toUpperCase()} has no real figures: ${point.failure}`}</Note>
          ),
      )}
      <DataTable<MetricRow>
        label="Shader metrics"
        rows={[...real, ...estimates]}
        columns={gpu ? COLUMNS.toSpliced(1, 0, SOURCE) : COLUMNS}
        keyOf={({ name }) => name}
        rowHeight={24}
      />
    </div>
  );
}
