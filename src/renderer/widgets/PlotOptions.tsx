import { groups } from 'd3';
import type { ReactNode } from 'react';
import type { AnyPlot } from '../session/measurements';

interface Props {
  readonly plots: readonly AnyPlot[];
  readonly textOf?: (plot: AnyPlot) => string;
}

/** For a select: the plots under the headings of where their figures come from. */
export function PlotOptions({ plots, textOf = ({ label }) => label }: Props): ReactNode {
  return groups(plots, ({ gpu }) => (gpu ? `On ${gpu.name}` : 'Estimates from the SPIR-V')).map(([heading, own]) => (
    <optgroup key={heading} label={heading}>
      {own.map((plot) => (
        <option key={plot.name} value={plot.name}>
          {textOf(plot)}
        </option>
      ))}
    </optgroup>
  ));
}
