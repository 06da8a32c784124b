import { area, curveStepAfter, maxIndex, pointer, range, scaleLinear } from 'd3';
import { useMemo, useState, type MouseEvent, type ReactNode } from 'react';
import type { EntryView, InstructionColumns } from '../../../main/features/analysis/models';
import { useSession } from '../../session/store';
import { formatCount } from '../../ui/format';
import { useSize } from '../../ui/size';
import { PlaceLink, Table } from './parts';

const HEIGHT = 190;
const MARGIN = { top: 10, right: 8, bottom: 22, left: 44 };
const MAX_LIVE_SHOWN = 200;

export function Pressure({ entry: { pressure, instructions } }: { entry: EntryView }): ReactNode {
  return (
    <>
      <p>
        The peak is <strong>{formatCount(pressure.peak)}</strong> live components of 32 bits, after{' '}
        <PlaceLink place={pressure.place} />
      </p>
      <Chart instructions={instructions} />
      <Table
        title={pressure.live.length > MAX_LIVE_SHOWN ? `The ${MAX_LIVE_SHOWN} largest at the peak` : 'Live at the peak'}
        headings={['Value', 'Components#']}
        rows={pressure.live
          .slice(0, MAX_LIVE_SHOWN)
          .map(({ place, components }) => [<PlaceLink place={place} />, components])}
      />
    </>
  );
}

/** Where instructions share a pixel, it stands for the one with the highest pressure. */
function Chart({ instructions: { uids, pressures } }: { instructions: InstructionColumns }): ReactNode {
  const [ref, { width }] = useSize();
  const select = useSession((state) => state.select);
  const selected = useSession((state) => (state.selection ? uids.indexOf(state.selection.uid) : -1));
  const [hovered, setHovered] = useState<number>();
  const [right, bottom] = [Math.max(MARGIN.left + 1, width - MARGIN.right), HEIGHT - MARGIN.bottom];
  const stride = Math.ceil(uids.length / (right - MARGIN.left));
  const peaks = useMemo(
    () => range(0, pressures.length, stride).map((start) => start + maxIndex(pressures.slice(start, start + stride))),
    [pressures, stride],
  );
  const x = scaleLinear([0, peaks.length * stride], [MARGIN.left, right]);
  const y = scaleLinear([0, Math.max(1, ...peaks.map((index) => pressures[index]))], [bottom, MARGIN.top]).nice(4);
  const outline = area<number>(
    (_, column) => x(column * stride),
    bottom,
    (index) => y(pressures[index]),
  ).curve(curveStepAfter);
  const indexAt = (event: MouseEvent): number => {
    const column = Math.floor(x.invert(pointer(event, event.currentTarget)[0]) / stride);
    return peaks[Math.max(0, Math.min(peaks.length - 1, column))];
  };
  const marked = hovered !== undefined && hovered < uids.length ? hovered : selected;
  return (
    <svg
      ref={ref}
      className="chart pressure-chart"
      height={HEIGHT}
      role="img"
      aria-label="Live components after each instruction"
      onPointerMove={(event) => setHovered(indexAt(event))}
      onPointerLeave={() => setHovered(undefined)}
      onClick={(event) => select(uids[indexAt(event)])}
    >
      {y
        .ticks(4)
        .filter(Number.isInteger)
        .map((tick) => (
          <g key={tick} transform={`translate(0 ${Math.round(y(tick)) + 0.5})`}>
            <line x1={MARGIN.left} x2={right} />
            <text x={MARGIN.left - 6} dy="0.32em" textAnchor="end">
              {formatCount(tick)}
            </text>
          </g>
        ))}
      <path d={outline([...peaks, ...peaks.slice(-1)]) ?? ''} />
      {marked >= 0 && <circle cx={x(marked + 0.5)} cy={y(pressures[marked])} r={4} />}
      <text x={MARGIN.left} y={HEIGHT - 6}>
        {marked >= 0
          ? `${formatCount(pressures[marked])} live after instruction ${formatCount(marked + 1)} of ${formatCount(uids.length)}`
          : 'Instructions in order, callers first. Click to select one.'}
      </text>
    </svg>
  );
}
