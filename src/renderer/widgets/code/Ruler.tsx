import './ruler.css';
import type { ReactNode } from 'react';
import type { Overview } from '../../../core/session/models';

/** All places are fractions of the listing. */
interface Props {
  readonly marks: Overview['marks'];
  readonly selection: number | undefined;
  readonly onPoint: (place: number) => void;
}

/** The whole listing in one strip, with its changes and the selection. */
export function Ruler({ marks, selection, onPoint }: Props): ReactNode {
  const percent = (fraction: number): string => `${100 * fraction}%`;
  return (
    <div
      className="ruler"
      aria-hidden
      onClick={({ clientY, currentTarget }) => {
        const { top, height } = currentTarget.getBoundingClientRect();
        onPoint((clientY - top) / height);
      }}
    >
      {marks.map(({ from, to, change }, index) => (
        <div key={index} data-change={change} style={{ top: percent(from), height: percent(to - from) }} />
      ))}
      {selection !== undefined && <div className="ruler-selection" style={{ top: percent(selection) }} />}
    </div>
  );
}
