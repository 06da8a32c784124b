import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { SURVEY_METRICS, type SurveyMetric } from '../../../core/tools/report/survey-metrics';
import type { Outcome, SideIdentity, SurveyReport } from '../../../main/features/survey/models';
import { api, bodyOf } from '../../platform/client';
import { save } from '../../platform/save';
import { useCommands } from '../../ui/commands';
import { optimizerTitle } from '../../platform/runs/optimizers';
import { formatCount } from '../../ui/format';
import { ErrorNotice } from '../../ui/Notice';
import { ModuleTable, RowDetail } from './ModuleTable';
import { OutcomeLabel, OUTCOMES } from './outcomes';
import { Scatter } from './Scatter';
import { useSurveyView } from './state';
import { Totals } from './Totals';
import { openRow } from './work';

const FORMATS = ['JSON', 'CSV'] as const;

export function Results({ surveyId, report }: { surveyId: string; report: SurveyReport }): ReactNode {
  const { outcome, search, current, metric: wanted } = useSurveyView();
  const { metric } = report;
  const rows = useMemo(() => {
    const text = search.trim().toLowerCase();
    return report.rows.filter((row) => (!outcome || row.outcome === outcome) && row.file.toLowerCase().includes(text));
  }, [report, outcome, search]);
  const row = rows.find(({ file }) => file === current);
  const open = ({ file }: { file: string }): void => void openRow(surveyId, file);
  const saving = useMutation({
    mutationFn: async (format: (typeof FORMATS)[number]) => {
      const { text } =
        format === 'JSON'
          ? { text: `${JSON.stringify(report, undefined, 2)}\n` }
          : await bodyOf(api.surveys[':id'].csv.$get({ param: { id: surveyId }, query: { metric } }));
      save(text, `survey.${format.toLowerCase()}`);
    },
  });
  useCommands(
    'Survey',
    FORMATS.map((format) => ({ title: `Save as ${format}`, run: () => saving.mutate(format) })),
  );
  const subject = `${describe(report.optimizer)} against ${describe(report.against)}`;
  return (
    <>
      <header className="row survey-heading">
        <h2 className="truncate" title={subject}>
          {subject}
        </h2>
        <span className="muted grow truncate" title={report.folder}>
          in {report.folder}
        </span>
        <label className="row">
          Judge by
          <select
            value={wanted}
            onChange={({ target }) => useSurveyView.setState({ metric: target.value as SurveyMetric })}
          >
            {SURVEY_METRICS.map(({ name, label, description }) => (
              <option key={name} value={name} title={description}>
                {label}
              </option>
            ))}
          </select>
        </label>
        {FORMATS.map((format) => (
          <button
            key={format}
            type="button"
            className="button"
            aria-label={`Save as ${format}`}
            onClick={() => saving.mutate(format)}
          >
            <Download size={13} />
            {format}
          </button>
        ))}
      </header>
      {saving.error && <ErrorNotice title="The survey was not saved" message={saving.error.message} />}
      <div className="survey-results">
        <section aria-label="Summary">
          <OutcomeFilter report={report} />
          <Scatter all={report.rows} rows={rows} metric={metric} current={row} onOpen={open} />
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
          <RowDetail row={row} onOpen={open} />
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
          <OutcomeLabel outcome={outcome} /> <strong>{formatCount(report[outcome])}</strong>
        </button>
      ))}
    </div>
  );
}
