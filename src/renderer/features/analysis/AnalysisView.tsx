import './analysis.css';
import type { ReactNode } from 'react';
import type { Dependence } from '../../../core/tools/report/model/types';
import type { AnalysisView as View, EntryView } from '../../../main/features/analysis/models';
import { Slot } from '../../platform/features';
import type { Moment } from '../../platform/queries';
import { EmptyState, ErrorNotice, Note } from '../../ui/Notice';
import { Segments } from '../../ui/Segments';
import { Select } from '../../ui/Select';
import { Cost } from './Cost';
import { Findings } from './Findings';
import { Interface } from './Interface';
import { Pressure } from './Pressure';
import { Uniformity } from './Uniformity';
import { OVERLAYS, SECTIONS, useAnalysis, useAnalysisChoices, type OverlayKind } from './state';

const choose = useAnalysisChoices.setState;
const ESTIMATING: readonly (keyof typeof SECTIONS)[] = ['findings', 'cost', 'pressure'];

export function AnalysisView(): ReactNode {
  const { data, error, isStale } = useAnalysis();
  const { section, overlay } = useAnalysisChoices();
  return (
    <>
      <div className="analysis-bar row">
        <Segments label="Section" choices={SECTIONS} value={section} onChange={(next) => choose({ section: next })} />
        <span className="grow" />
        {data && data.entryNames.length > 1 && (
          <Select
            label="Entry point"
            choices={[...data.entryNames.entries()]}
            value={data.entryIndex}
            onChange={(entryIndex) => choose({ entryIndex })}
          />
        )}
        <Select
          label="Overlay on the code and the CFG"
          none="No overlay"
          choices={Object.entries(OVERLAYS).map(([kind, label]) => [
            kind as OverlayKind,
            `Overlay: ${label.toLowerCase()}`,
          ])}
          value={overlay}
          onChange={(kind) => choose({ overlay: kind })}
        />
      </div>
      <Slot name="aboveFigures" />
      {error ? (
        <ErrorNotice title="This module cannot be analysed" message={error.message} />
      ) : data?.entry ? (
        <div
          className="analysis fill column"
          role="group"
          aria-label={SECTIONS[section]}
          aria-busy={isStale}
          data-pass={data.moment.pass}
          tabIndex={0}
        >
          {data.entry.notes.map((note) => (
            <Note key={note}>{note}</Note>
          ))}
          {section === 'cost' && data.entry.dependsOn && <Note>{dependenceText(data.entry.dependsOn)}</Note>}
          {ESTIMATING.includes(section) && <Slot name="aboveEstimates" entryIndex={data.entryIndex} />}
          <Section view={data} entry={data.entry} moment={data.moment} />
        </div>
      ) : (
        <EmptyState>{data ? 'The module has neither an entry point nor an export.' : 'Analysing…'}</EmptyState>
      )}
    </>
  );
}

function dependenceText(constants: readonly Dependence[]): string {
  return `These figures depend on ${constants.map(({ name, decides }) => `${name} (${decides.join(', ')})`).join(', ')}.`;
}

function Section({ view, entry, moment }: { view: View; entry: EntryView; moment: Moment }): ReactNode {
  switch (useAnalysisChoices((choices) => choices.section)) {
    case 'findings':
      return <Findings entry={entry} moment={moment} />;
    case 'interface':
      return <Interface shader={entry.interface} requirements={view} />;
    case 'cost':
      return <Cost entry={entry} />;
    case 'pressure':
      return <Pressure entry={entry} />;
    case 'uniformity':
      return <Uniformity entry={entry} entryIndex={view.entryIndex} moment={moment} />;
  }
}
