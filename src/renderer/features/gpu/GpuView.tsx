import './gpu.css';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { gpuMetricNamed, type GpuMetric } from '../../../core/tools/gpu/metrics';
import type { EntryPair, GpuChoice } from '../../../main/features/gpu/models';
import { Slot } from '../../platform/features';
import { gpuTargetsQuery } from '../../platform/gpu';
import { useSpecialization } from '../../session/scene';
import { EmptyState, ErrorNotice, Note } from '../../ui/Notice';
import { Segments } from '../../ui/Segments';
import { Select } from '../../ui/Select';
import { CulpritOffer, verdictOf } from '../../widgets/gpu';
import { MachineCode } from './MachineCode';
import { SECTIONS, titleOf, useGpuChoices, useGpuView, useMomentGpus, type ShownView } from './state';
import { Statistics } from './Statistics';
import { TargetPicker } from './TargetPicker';
import { Tiles } from './Tiles';

const choose = useGpuChoices.setState;

export function GpuView(): ReactNode {
  const { gpu, isPending } = useMomentGpus();
  return gpu ? <OnTarget gpu={gpu} /> : !isPending && <NoTarget />;
}

function NoTarget(): ReactNode {
  const { data, error } = useQuery(gpuTargetsQuery);
  return (
    <div className="empty-state gpu-empty">
      <p>A GPU’s driver gives real registers, occupancy and machine code for every pass, even without the GPU.</p>
      <TargetPicker />
      {!data && <p>{error?.message ?? 'Looking for targets…'}</p>}
      {data?.advice && <p>This machine has no such driver. {data.advice}</p>}
    </div>
  );
}

function OnTarget({ gpu }: { gpu: GpuChoice }): ReactNode {
  const { section, entryIndex, executableIndex } = useGpuChoices();
  const { view, error, isStale } = useGpuView(gpu, true);
  const entries = view?.entries ?? [];
  const entry = entries.at(entryIndex) ?? entries.at(0);
  const executables = entry?.after?.executables ?? [];
  const shownIndex = executableIndex < executables.length ? executableIndex : 0;
  return (
    <>
      <div className="gpu-bar row">
        <Segments label="Section" choices={SECTIONS} value={section} onChange={(next) => choose({ section: next })} />
        <span className="figure truncate" role="status">
          {isStale && <span className="gpu-waiting">Compiling…</span>}
        </span>
        {entry && entries.length > 1 && (
          <Select
            label="Entry point"
            choices={entries.map(({ name, stage }, index) => [index, `${name} (${stage})`])}
            value={entries.indexOf(entry)}
            onChange={(index) => choose({ entryIndex: index })}
          />
        )}
        {executables.length > 1 && (
          <Select
            label="Program"
            choices={executables.map(({ name }, index) => [index, name])}
            value={shownIndex}
            onChange={(index) => choose({ executableIndex: index })}
          />
        )}
        <TargetPicker />
      </div>
      <Slot name="aboveFigures" />
      {error ? (
        <ErrorNotice title={`There are no figures for ${gpu.name}`} message={error.message} />
      ) : view ? (
        <div className="gpu-result fill column" aria-busy={isStale}>
          <Result gpu={gpu} view={view} entry={entry} executableIndex={shownIndex} />
        </div>
      ) : (
        <EmptyState>Compiling for {gpu.name}… A large shader can take minutes. Leaving stops the driver.</EmptyState>
      )}
    </>
  );
}

interface ResultProps {
  readonly gpu: GpuChoice;
  readonly view: ShownView;
  readonly entry: EntryPair | undefined;
  readonly executableIndex: number;
}

function Result({ gpu, view, entry, executableIndex }: ResultProps): ReactNode {
  const section = useGpuChoices((choices) => choices.section);
  // The search for a culprit compiles with the defaults.
  const { spec } = useSpecialization();
  const after = entry?.after?.executables.at(executableIndex);
  if (!entry || !after) {
    const message = view.after.failure ?? entry?.after?.failure ?? 'It has no such entry point.';
    return (
      <ErrorNotice
        title={`There are no figures for ${titleOf(view.after, view)} on ${view.target.name}`}
        message={message}
      />
    );
  }
  const { index, runs } = entry.counterparts[executableIndex];
  const before = index < 0 ? undefined : entry.before?.executables[index];
  const lack =
    view.before?.failure ??
    entry.before?.failure ??
    (!before
      ? 'it has no such program'
      : section === 'code' && after.code && !runs && 'its machine code is not stored');
  return (
    <>
      {view.before && lack && <Note>{`Not compared with ${titleOf(view.before, view)}: ${lack}`}</Note>}
      {section === 'statistics' ? (
        <Statistics view={view} entry={entry} before={before} after={after} />
      ) : (
        <>
          <Tiles entry={entry} />
          {view.moment.against === undefined && !spec && (
            <CulpritOffer sessionId={view.moment.sessionId} gpu={gpu} metric={gravestLoss(entry)} />
          )}
          {after.code === undefined ? (
            <EmptyState>
              {view.after.hasCode
                ? 'This driver does not show its machine code.'
                : 'Only the statistics are stored. The machine code is kept once it has been looked at with the driver.'}
            </EmptyState>
          ) : (
            <MachineCode view={view} entryName={entry.name} before={before?.code} after={after.code} runs={runs} />
          )}
        </>
      )}
    </>
  );
}

/** What the moment on screen made worse, or else the first that the driver gives. */
function gravestLoss({ before, after }: EntryPair): GpuMetric {
  const all = (['occupancy', 'vgprs', 'spills', 'instructions'] as const).map(gpuMetricNamed);
  const given = all.filter(({ name }) => after?.metrics[name] !== undefined);
  const isWorse = (metric: GpuMetric): boolean => {
    const now = after!.metrics[metric.name]!;
    return verdictOf(now - (before?.metrics[metric.name] ?? now), metric) === 'worse';
  };
  return given.find(isWorse) ?? given.at(0) ?? all[0];
}
