import { GitCompareArrows, Shrink } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { isOpenEnded, OPEN_END, OPEN_END_NOTE } from '../../../core/tools/report/model/metrics';
import type { SurveyMetric } from '../../../core/tools/survey/metrics';
import type { SurveyRow } from '../../../main/features/survey/models';
import { Button } from '../../ui/Button';
import { DataTable, type Column } from '../../ui/DataTable';
import { formatFigure, OutcomeLabel, Percent } from './outcomes';
import { useSurveyView } from './state';

const SIDE_TITLES = { against: 'Baseline', optimizer: 'Optimizer' };

function percentOf({ percent }: SurveyRow): number | undefined {
  return percent === null ? Infinity : percent;
}

/** What needs a look comes first: new failures, the most hurt, the most helped, other failures, and the rest. */
function urgencyOf(row: SurveyRow): number {
  const size = 1 / (1 + Math.abs(percentOf(row) ?? 0));
  if (row.outcome === 'failed') return row.against.failure === undefined ? 0 : 3;
  return row.outcome === 'same' ? 4 + Number(row.identical) : (row.outcome === 'hurt' ? 1 : 2) + size;
}

function columnsFor(metric: SurveyMetric): Column<SurveyRow>[] {
  const side = (id: keyof typeof SIDE_TITLES): Column<SurveyRow> => ({
    id,
    title: SIDE_TITLES[id],
    width: '92px',
    isNumeric: true,
    sortBy: (row) => row[id].metrics[metric],
    cell: (row) => {
      const value = row[id].metrics[metric];
      return value === undefined ? (
        <span data-outcome="failed" title={row[id].failure}>
          failed
        </span>
      ) : isOpenEnded(row[id].metrics, metric) ? (
        <span title={OPEN_END_NOTE}>{formatFigure(value) + OPEN_END}</span>
      ) : (
        formatFigure(value)
      );
    },
  });
  return [
    {
      id: 'file',
      title: 'File',
      width: 'minmax(140px, 1fr)',
      sortBy: ({ file }) => file,
      cell: ({ file }) => <span title={file}>{file}</span>,
    },
    {
      id: 'outcome',
      title: 'Outcome',
      width: '90px',
      sortBy: urgencyOf,
      cell: ({ outcome }) => <OutcomeLabel outcome={outcome} metric={metric} />,
    },
    side('against'),
    side('optimizer'),
    {
      id: 'change',
      title: 'Change',
      width: '82px',
      isNumeric: true,
      sortBy: ({ change }) => change,
      cell: ({ change, identical }) =>
        change !== undefined &&
        (identical && change === 0 ? (
          <span className="muted">identical</span>
        ) : (
          `${change > 0 ? '+' : change < 0 ? '−' : '±'}${formatFigure(Math.abs(change), 1e6)}`
        )),
    },
    {
      id: 'percent',
      title: 'Percent',
      width: '80px',
      isNumeric: true,
      sortBy: percentOf,
      cell: ({ percent }) => percent !== undefined && percent !== 0 && <Percent percent={percent} metric={metric} />,
    },
  ];
}

interface Props {
  readonly rows: readonly SurveyRow[];
  readonly metric: SurveyMetric;
  readonly onOpen: (row: SurveyRow) => void;
}

export function ModuleTable({ rows, metric, onOpen }: Props): ReactNode {
  const { sort, current } = useSurveyView();
  const columns = useMemo(() => columnsFor(metric), [metric]);
  return (
    <DataTable
      label="Modules"
      rows={rows}
      columns={columns}
      keyOf={({ file }) => file}
      sort={sort}
      onSort={(next) => useSurveyView.setState({ sort: next })}
      current={current}
      onCurrent={({ file }) => useSurveyView.setState({ current: file })}
      onOpen={onOpen}
      empty="No module matches."
    />
  );
}

interface DetailProps extends Pick<Props, 'onOpen'> {
  readonly row: SurveyRow | undefined;
  readonly onShrink: (row: SurveyRow) => void;
}

export function RowDetail({ row, onOpen, onShrink }: DetailProps): ReactNode {
  if (!row) return <p className="row row-detail muted">Enter or a double click opens a module in the compare view.</p>;
  const [ours, theirs] = [row.optimizer.failure, row.against.failure];
  const failures = Object.entries(ours === theirs ? { Both: ours } : { Optimizer: ours, Baseline: theirs });
  return (
    <div className="row row-detail" role="group" aria-label="The chosen module">
      <div className="grow">
        <strong>{row.file}</strong>
        {failures.map(
          ([side, failure]) =>
            failure && (
              <p key={side}>
                <span data-outcome="failed">{side}:</span> {failure}
              </p>
            ),
        )}
      </div>
      {row.outcome !== 'same' && <Button icon={Shrink} text="Shrink" onClick={() => onShrink(row)} />}
      <Button icon={GitCompareArrows} text="Compare" onClick={() => onOpen(row)} />
    </div>
  );
}
