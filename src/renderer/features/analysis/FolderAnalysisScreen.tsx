import './analysis.css';
import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useMemo, useState, type ReactNode, type SubmitEvent } from 'react';
import { describeSource } from '../../../core/tools/gpu/driver-metrics';
import type { FolderRunProgress } from '../../../main/folders/runner';
import { api, bodyOf } from '../../platform/client';
import { resultsQuery, useAnalysedFolder, useShownRun } from '../../platform/folder-runs';
import { useChosenGpu } from '../../platform/gpu';
import { Button } from '../../ui/Button';
import { ErrorNotice } from '../../ui/Notice';
import { Segments } from '../../ui/Segments';
import { FolderField } from '../../widgets/FolderField';
import { NamedTopBar } from '../../widgets/TopBar';
import { GpuField } from '../../widgets/folder-runs/GpuField';
import { RunBar } from '../../widgets/folder-runs/RunBar';
import { RunFrame } from '../../widgets/folder-runs/RunFrame';
import { RunHeading } from '../../widgets/folder-runs/RunHeading';
import { FolderTable } from './FolderTable';
import { withOutliers } from './outliers';
import { isFailing } from './project-tree';
import { ProjectTree } from './ProjectTree';

const INVITATION = 'See the cost, register pressure and findings of every shader below a folder, or in a project.';
const VIEWS = { tree: 'Tree', failing: 'Only failing', table: 'Sortable table' };
const FORMATS = ['json', 'csv', 'sarif', 'html'] as const;

export function FolderAnalysisScreen({ ids }: { ids: readonly number[] }): ReactNode {
  const id = ids.at(0);
  const chosenGpu = useChosenGpu();
  const { folder, gpu = chosenGpu ?? '', baseline = '' } = useAnalysedFolder();
  const shown = useShownRun(id);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    shown.start(() => api.analyses.$post({ json: { folder, gpu, baseline } }));
  };
  return (
    <>
      <NamedTopBar name="Analyse a folder" />
      <main className="folder-analysis fill column">
        <form className="row" aria-label="What to analyse" onSubmit={submit}>
          <FolderField
            label="Folder"
            value={folder}
            onChange={(next) => useAnalysedFolder.setState({ folder: next })}
          />
          <label htmlFor="baseline">Baseline</label>
          <input
            id="baseline"
            className="mono baseline-field"
            placeholder="An earlier report.json, if any"
            title="The path of an analysis that was saved as JSON. What it lacks is marked as new"
            spellCheck={false}
            value={baseline}
            onChange={({ target }) => useAnalysedFolder.setState({ baseline: target.value })}
          />
          <GpuField value={gpu} onChange={(next) => useAnalysedFolder.setState({ gpu: next })} />
          <Button
            type="submit"
            kind="primary"
            icon={Play}
            text="Analyse"
            disabled={!folder.trim()}
            aria-disabled={shown.isBusy}
          />
        </form>
        <RunFrame kind="analysis" id={id} shown={shown} invitation={INVITATION}>
          {(run) => <Analysis key={run.id} run={run} />}
        </RunFrame>
      </main>
    </>
  );
}

function Analysis({ run }: { run: FolderRunProgress }): ReactNode {
  const analyses = api.analyses[':id'];
  const { data, error } = useQuery(resultsQuery(run, 'rows', (param) => bodyOf(analyses.$get({ param }))));
  const rows = useMemo(() => withOutliers(data?.rows ?? []), [data]);
  const failing = useMemo(() => rows.filter(isFailing), [rows]);
  const isProject = rows.some(({ project, label }) => (project ?? label) !== undefined);
  const [view, setView] = useState<keyof typeof VIEWS>('tree');
  return (
    <>
      {error && <ErrorNotice title="The results could not be read" message={error.message} />}
      {rows.length > 0 ? (
        <>
          <RunHeading
            run={run}
            subject={run.title ? `${run.outcome}, with ${run.title}` : run.outcome}
            formats={FORMATS}
            fileOf={(format) => analyses.file.$get({ param: { id: String(run.id) }, query: { format } })}
          />
          {data?.baseline &&
            (data.baseline.matched === 0 && run.status === 'done' ? (
              <ErrorNotice title="The baseline has none of these modules" message={data.baseline.text} />
            ) : (
              <p className="project-views" role="status">
                {data.baseline.text}
              </p>
            ))}
          {isProject && (
            <div className="row project-views">
              <Segments label="View" choices={VIEWS} value={view} onChange={setView} />
            </div>
          )}
          {isProject && view !== 'table' ? (
            <ProjectTree rows={view === 'failing' ? failing : rows} />
          ) : (
            <FolderTable rows={rows} gpu={data?.gpu && describeSource(data.gpu)} />
          )}
        </>
      ) : (
        <div className="fill" />
      )}
      <RunBar run={run} leftOut={data?.leftOut} />
    </>
  );
}
