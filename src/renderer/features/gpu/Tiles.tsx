import './gpu.css';
import type { ReactNode } from 'react';
import { GPU_METRICS } from '../../../core/tools/gpu/metrics';
import type { EntryPair } from '../../../main/features/gpu/models';
import { gpuPlotName, usePlotted } from '../../session/measurements';
import { useIsPair } from '../../session/store';
import { formatCount } from '../../ui/format';
import { JudgedChange } from '../../widgets/gpu';

const LEADING: readonly string[] = ['vgprs', 'occupancy', 'instructions'];

/** The figures that matter most, and any other that has changed or that says that registers ran out. */
export function Tiles({ entry: { before, after } }: { entry: EntryPair }): ReactNode {
  const plotted = usePlotted().name;
  const isPair = useIsPair();
  const tiles = GPU_METRICS.flatMap((metric) => {
    const [old, now] = [before?.metrics[metric.name], after?.metrics[metric.name]];
    const isNotable =
      LEADING.includes(metric.name) ||
      (old !== undefined && old !== now && metric.name !== 'codeSize') ||
      (Boolean(now) && (metric.name === 'spills' || metric.name === 'scratch'));
    return now !== undefined && isNotable ? [{ metric, old, now, plot: gpuPlotName(metric.name) }] : [];
  });
  return (
    <div className="gpu-tiles" role="group" aria-label="Real figures">
      {tiles.map(({ metric, old, now, plot }) => {
        const title = `${metric.description}, in ${metric.unit}.`;
        const content = (
          <>
            <span className="muted truncate">{metric.label}</span>{' '}
            <span>
              {isPair && old !== undefined && `A ${formatCount(old)} · B `}
              <strong>{formatCount(now)}</strong> <JudgedChange before={old} after={now} metric={metric} />
            </span>
          </>
        );
        return isPair ? (
          <div key={plot} title={title}>
            {content}
          </div>
        ) : (
          <button
            key={plot}
            type="button"
            title={`${title}\nPress to plot it in the timeline.`}
            aria-pressed={plotted === plot}
            onClick={() => usePlotted.setState({ name: plotted === plot ? undefined : plot })}
          >
            {content}
          </button>
        );
      })}
    </div>
  );
}
