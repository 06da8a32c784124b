import { groups } from 'd3';
import { useState, type ReactNode } from 'react';
import { FINDING_KINDS } from '../../../core/tools/report/model/finding-kinds';
import { METRICS } from '../../../core/tools/report/model/metrics';
import type { Finding } from '../../../core/tools/report/model/types';
import type { EntryView } from '../../../main/features/analysis/models';
import type { Moment } from '../../platform/queries';
import { usePlotted } from '../../session/measurements';
import { formatCount, formatFigure } from '../../ui/format';
import { Expression } from '../../widgets/decompiled/Expression';
import { Chain, PlaceLink } from './parts';

const SHOWN_AT_FIRST = 5;

export function Findings({ entry: { metrics, findings }, moment }: { entry: EntryView; moment: Moment }): ReactNode {
  const plotted = usePlotted().name;
  return (
    <>
      <div className="metric-tiles" role="group" aria-label="Metrics">
        {METRICS.map(({ name, label, description }) => (
          <button
            key={name}
            type="button"
            title={`${description}.\nPress to plot it in the timeline.`}
            aria-pressed={plotted === name}
            onClick={() => usePlotted.setState({ name: plotted === name ? undefined : name })}
          >
            <span className="muted truncate">{label}</span> <strong>{formatFigure(metrics[name])}</strong>
          </button>
        ))}
      </div>
      {findings.length === 0 && <p className="muted">No findings.</p>}
      {groups(findings, ({ id }) => id).map(([id, ofKind]) => (
        <Kind key={id} findings={ofKind} moment={moment} />
      ))}
    </>
  );
}

function Kind({ findings, moment }: { findings: readonly Finding[]; moment: Moment }): ReactNode {
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  const [{ id, severity, advice }] = findings;
  return (
    <section className="finding-kind" data-severity={severity} aria-label={id}>
      <h3>
        <span className="chip">{severity}</span> {FINDING_KINDS[id].title} <code className="muted">{id}</code>
      </h3>
      <p className="muted">{advice}</p>
      <ul>
        {findings.slice(0, limit).map(({ place, reason, chain }, index) => (
          <li key={index}>
            <PlaceLink place={place} />
            <p>
              <Expression moment={moment} uid={place.uid} />
            </p>
            <p>{reason}</p>
            {chain.length > 0 && (
              <details>
                <summary>Why</summary>
                <Chain steps={chain} />
              </details>
            )}
          </li>
        ))}
      </ul>
      {findings.length > limit && (
        <button type="button" className="button" onClick={() => setLimit(limit * 10)}>
          Show more of {formatCount(findings.length)}
        </button>
      )}
    </section>
  );
}
