import { format, range } from 'd3';
import { useMemo, type ReactNode } from 'react';
import { comparePictures } from '../../../core/tools/picture/difference';
import type { Frame } from '../../../core/tools/picture/frame';
import type { PictureSet } from '../../../main/features/picture/models';
import type { Pixel } from '../../session/pixel';
import { formatCount, formatDelta, plural } from '../../ui/format';
import { MARK_COLOURS, tallyMarks, type Mark } from './marks';
import { RAMPS, type Scale } from './paint';
import { markName } from './texts';

const RAMP_STOPS = 8;
const formatEnd = format('.4~g');

interface Props {
  readonly set: PictureSet;
  readonly frame: Frame;
  /** Once both sides of a difference are whole. */
  readonly other: Frame | undefined;
  readonly scale: Scale | undefined;
  readonly onFind: (pixel: Pixel) => void;
}

function Ramp({ scale: { ramp, low, high } }: { scale: Scale }): ReactNode {
  const stops = range(RAMP_STOPS + 1).map((stop) => RAMPS[ramp](stop / RAMP_STOPS));
  const textOf = ramp === 'steps' ? (count: number): string => formatCount(Math.round(count)) : formatEnd;
  if (low === high) return <span>{textOf(low)} wherever it is finite</span>;
  return (
    <span role="img" aria-label={`Scale from ${textOf(low)} to ${textOf(high)}`}>
      {textOf(low)}
      <span className="picture-ramp" style={{ background: `linear-gradient(to right, ${stops.join()})` }} />
      {textOf(high)}
    </span>
  );
}

/** What the colours mean, and how many pixels have each. Its entries lead to such a pixel. */
export function Legend({ set, frame, other, scale, onFind }: Props): ReactNode {
  const tallies = useMemo(() => tallyMarks(frame), [frame]);
  const before = useMemo(() => other && tallyMarks(other), [other]);
  const difference = useMemo(() => other && comparePictures(other, frame), [other, frame]);
  const entryOf = (mark: Mark): ReactNode => {
    const { at } = tallies[mark] ?? before?.[mark] ?? {};
    const count = tallies[mark]?.count ?? 0;
    const gain = before ? count - (before[mark]?.count ?? 0) : 0;
    return (
      at !== undefined && (
        <button
          key={mark}
          type="button"
          title="Go to the first"
          onClick={() => onFind({ x: at % set.width, y: Math.floor(at / set.width) })}
        >
          <span className="picture-swatch" data-mark={mark} style={{ color: MARK_COLOURS[mark] }} />
          {formatCount(count)} {markName(mark, set.subject)}
          {gain !== 0 && ` (${formatDelta(gain)})`}
        </button>
      )
    );
  };
  return (
    <>
      {difference?.verdict === 'same' && <span>No pixel differs</span>}
      {difference?.largest && (
        <button type="button" title="Go to the largest difference" onClick={() => onFind(difference.largest!)}>
          <span className="chip" data-change={difference.verdict === 'changed' ? 'changed' : undefined}>
            {plural(difference.differing, 'pixel differs', 'pixels differ')}
            {difference.verdict === 'rounding' && ', by rounding'}
          </span>
        </button>
      )}
      {scale && <Ramp scale={scale} />}
      {(Object.keys(MARK_COLOURS) as Mark[]).map(entryOf)}
    </>
  );
}
