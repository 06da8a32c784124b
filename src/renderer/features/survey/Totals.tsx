import type { ReactNode } from 'react';
import { OPEN_END, OPEN_END_NOTE } from '../../../core/tools/report/model/metrics';
import { labelOfMetric } from '../../../core/tools/survey/metrics';
import type { SurveyReport, Total } from '../../../main/features/survey/models';
import { DataTable, type Column } from '../../ui/DataTable';
import { formatFigure, Percent } from './outcomes';
import { useSurveyView } from './state';

function count(id: 'against' | 'optimizer' | 'helped' | 'hurt', title: string, width: string): Column<Total> {
  const cell = (total: Total): ReactNode =>
    total.unbounded?.some((side) => side === id) ? (
      <span title={OPEN_END_NOTE}>{formatFigure(total[id]) + OPEN_END}</span>
    ) : (
      formatFigure(total[id])
    );
  return { id, title, width, isNumeric: true, cell };
}

const columnsFor = (hasGpu: boolean): Column<Total>[] => [
  {
    id: 'metric',
    title: 'Totals',
    hint: 'Over the modules that failed on neither side',
    width: 'minmax(164px, 1fr)',
    cell: ({ metric }) => labelOfMetric(metric, hasGpu),
  },
  count('against', 'Baseline', '88px'),
  count('optimizer', 'Optimizer', '88px'),
  {
    id: 'percent',
    title: 'Change',
    width: '76px',
    isNumeric: true,
    cell: ({ percent, metric }) => <Percent percent={percent} metric={metric} />,
  },
  count('helped', 'Helped', '60px'),
  count('hurt', 'Hurt', '50px'),
];

/** Choosing a row judges the survey by its metric. */
export function Totals({ report }: { report: SurveyReport }): ReactNode {
  return (
    <DataTable
      label="Totals"
      rows={report.totals}
      columns={columnsFor(Boolean(report.gpu))}
      keyOf={({ metric }) => metric}
      rowHeight={24}
      current={useSurveyView((view) => view.metric) ?? report.metric}
      onCurrent={({ metric }) => useSurveyView.setState({ metric })}
      empty="Every module failed."
    />
  );
}
