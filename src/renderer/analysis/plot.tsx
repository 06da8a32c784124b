import { useMemo, type ReactNode } from 'react';
import { METRICS, type MetricName } from '../../core/tools/report/model/metrics';
import { useSession } from '../session/store';
import { useMeasurements } from './measurements';
import { useAnalysisChoices } from './state';

interface PlottedFigures {
  readonly label: string;
  /** By pass. Undefined until it is measured, and for a module that cannot be analysed. */
  readonly figures: readonly (number | undefined)[];
  readonly isDone: boolean;
}

/** The metric that the timeline plots, if one is chosen. */
export function usePlottedFigures(): PlottedFigures | undefined {
  const { id, passes } = useSession((state) => state.session);
  const metric = useAnalysisChoices(({ plotted }) => METRICS.find(({ name }) => name === plotted));
  const modules = useMemo(
    () =>
      Array.from({ length: passes.length + 1 }, (_, pass) => ({
        sessionId: id,
        changedAt: passes.slice(0, pass).findLastIndex(({ steps }) => steps > 0) + 1,
      })),
    [id, passes],
  );
  const { of } = useMeasurements(modules, metric !== undefined);
  const measurements = modules.map(of);
  return (
    metric && {
      label: metric.label,
      figures: measurements.map((measurement) => measurement?.metrics?.[metric.name]),
      isDone: !measurements.includes(undefined),
    }
  );
}

export function PlotChoice(): ReactNode {
  const plotted = useAnalysisChoices((choices) => choices.plotted);
  return (
    <select
      aria-label="What the timeline plots"
      value={plotted ?? ''}
      onChange={({ target }) =>
        useAnalysisChoices.setState({ plotted: (target.value || undefined) as MetricName | undefined })
      }
    >
      <option value="">Plot: instructions</option>
      {METRICS.filter(({ name }) => name !== 'instructions' || name === plotted).map(({ name, label }) => (
        <option key={name} value={name}>
          Plot: {name === 'instructions' ? 'reachable instructions' : label.toLowerCase()}
        </option>
      ))}
    </select>
  );
}
