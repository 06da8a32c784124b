import { useMemo, type ReactNode } from 'react';
import { describeSource, isDriverMetric } from '../../../core/tools/gpu/driver-metrics';
import { labelOfMetric, SURVEY_METRICS, type SurveyMetric } from '../../../core/tools/survey/metrics';
import type { Outcome, SideIdentity, SurveyReport } from '../../../main/features/survey/models';
import type { FolderRunSummary } from '../../../main/store/history/folder-run';
import { api } from '../../platform/client';
import { optimizerTitle } from '../../platform/runs/optimizers';
import { formatCount } from '../../ui/format';
import { RunHeading } from '../../widgets/folder-runs/RunHeading';
import { ModuleTable, RowDetail } from './ModuleTable';
import { OutcomeLabel, OUTCOMES } from './outcomes';
import { Scatter } from './Scatter';
import { useSurveyView } from './state';
import { Totals } from './Totals';
import { openRow, shrinkRow } from './work';

const FORMATS = ['json', 'csv'] as const;

export function Results({ run, report }: { run: FolderRunSummary; report: SurveyReport }): ReactNode {
  const { outcome, search, current, metric: wanted } = useSurveyView();
  const { metric, gpu } = report;
  const rows = useMemo(() => {
    const text = search.trim().toLowerCase();
    return report.rows.filter((row) => (!outcome || row.outcome === outcome) && row.file.toLowerCase().includes(text));
  }, [report, outcome, search]);
  const row = rows.find(({ file }) => file === current);
  const open = ({ file }: { file: string }): void => void openRow(run.id, file);
  const subject = `${describe(report.optimizer)} against ${describe(report.against)}${gpu ? `, on ${describeSource(gpu)}` : ''}`;
  const choices = SURVEY_METRICS.filter(({ name }) => gpu ?? !isDriverMetric(name));
  return (
    <>
      <RunHeading
        run={run}
        subject={subject}
        formats={FORMATS}
        fileOf={(format) => api.surveys[':id'].file.$get({ param: { id: String(run.id) }, query: { format, metric } })}
      >
        <label className="row">
          Judge by
          <select
            value={wanted ?? metric}
            onChange={({ target }) => useSurveyView.setState({ metric: target.value as SurveyMetric })}
          >
            {choices.map(({ name, description }) => (
              <option key={name} value={name} title={description}>
                {labelOfMetric(name, Boolean(gpu))}
              </option>
            ))}
          </select>
        </label>
      </RunHeading>
      <div className="survey-results">
        <section aria-label="Summary">
          <OutcomeFilter report={report} />
          <Scatter
            all={report.rows}
            rows={rows}
            metric={metric}
            label={labelOfMetric(metric, Boolean(gpu))}
            current={row}
            onOpen={open}
          />
          <Totals report={report} />
        </section>
        <section aria-label="Modules">
          <input
            className="survey-search"
            aria-label="Filter by file"
            placeholder="Filter by file…"
            spellCheck={false}
            value={search}
            onChange={({ target }) => useSurveyView.setState({ search: target.value })}
          />
          <ModuleTable rows={rows} metric={metric} onOpen={open} />
          <RowDetail row={row} onOpen={open} onShrink={(chosen) => void shrinkRow(run.id, chosen, report)} />
        </section>
      </div>
    </>
  );
}

function describe(side: SideIdentity): string {
  return [optimizerTitle(side), ...side.flags].join(' ');
}

function OutcomeFilter({ report }: { report: SurveyReport }): ReactNode {
  const chosen = useSurveyView((view) => view.outcome);
  return (
    <div className="outcome-tiles" role="group" aria-label="Show only">
      {(Object.keys(OUTCOMES) as Outcome[]).map((outcome) => (
        <button
          key={outcome}
          type="button"
          aria-pressed={outcome === chosen}
          onClick={() => useSurveyView.setState({ outcome: outcome === chosen ? undefined : outcome })}
        >
          <OutcomeLabel outcome={outcome} metric={report.metric} /> <strong>{formatCount(report[outcome])}</strong>
        </button>
      ))}
    </div>
  );
}
