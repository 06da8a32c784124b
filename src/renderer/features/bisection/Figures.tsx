import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { GPU_METRICS, gpuMetricNamed } from '../../../core/tools/gpu/metrics';
import type { GpuSearch, PassFigure } from '../../../main/bisection/models';
import { gpuTargetsQuery } from '../../platform/gpu';
import { gpuBisectionAddress, navigate, sessionAddress } from '../../platform/route';
import { DataTable, type Column } from '../../ui/DataTable';
import { Select } from '../../ui/Select';
import { formatCount } from '../../ui/format';
import type { Subject } from './search';

export function SubjectChoice({
  sessionId,
  gpu,
  metric,
}: { sessionId: number } & Required<Omit<Subject, 'by'>>): ReactNode {
  const targets = useQuery(gpuTargetsQuery).data?.targets ?? [];
  const names = [...new Set([...targets.map(({ name }) => name), gpu])];
  return (
    <div className="row bisection-subject">
      <Select
        label="Metric"
        choices={GPU_METRICS.map(({ name, label }) => [name, label] as const)}
        value={metric}
        onChange={(next = metric) => navigate(gpuBisectionAddress(sessionId, gpu, next))}
      />
      on
      <Select
        label="GPU target"
        choices={names.map((name) => [name, name] as const)}
        value={gpu}
        onChange={(next = gpu) => navigate(gpuBisectionAddress(sessionId, next, metric))}
      />
    </div>
  );
}

/** The figure after each pass that changed the module. */
export function PassFigures({ sessionId, gpu }: { sessionId: number; gpu: GpuSearch }): ReactNode {
  const { label, unit } = gpuMetricNamed(gpu.metric);
  const largest = Math.max(1, ...gpu.passes.map(({ value = 0 }) => value));
  const columns: Column<PassFigure>[] = [
    {
      id: 'pass',
      title: 'After',
      width: 'minmax(220px, 340px)',
      sortBy: ({ passNumber }) => passNumber,
      cell: ({ passNumber, flag }) => (
        <a href={sessionAddress(sessionId, passNumber)}>{flag ? `Pass ${passNumber}, ${flag}` : 'The input'}</a>
      ),
    },
    {
      id: 'value',
      title: label,
      hint: `In ${unit}`,
      width: '170px',
      isNumeric: true,
      sortBy: ({ value }) => value,
      cell: ({ value }) => (value === undefined ? 'Not measured' : formatCount(value)),
    },
    {
      id: 'lasting',
      title: 'Lasting loss',
      hint: "The part of the output's loss against the input that begins here",
      width: '120px',
      isNumeric: true,
      sortBy: ({ lasting = 0 }) => lasting,
      cell: ({ lasting }) => lasting && formatCount(lasting),
    },
    {
      id: 'bar',
      title: `On ${gpu.target}, by ${gpu.driver}`,
      width: 'minmax(200px, 1fr)',
      cell: ({ value, error, lasting }) =>
        value === undefined ? (
          <span title={error}>{error}</span>
        ) : (
          <div
            className="bisection-bar"
            data-is-loss={Boolean(lasting)}
            style={{ width: `${(100 * value) / largest}%` }}
          />
        ),
    },
  ];
  return (
    <div className="bisection-passes column">
      <DataTable
        label="Passes that changed the module"
        rows={gpu.passes}
        columns={columns}
        keyOf={({ passNumber }) => passNumber}
        onOpen={({ passNumber }) => navigate(sessionAddress(sessionId, passNumber))}
      />
    </div>
  );
}
